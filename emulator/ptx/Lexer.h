// Splits PTX into tokens, on demand.

#pragma once

#include <cstdint>
#include <string_view>

namespace tilefuzz::emulator {

struct Token {
  enum class Kind {
    /// A name, or an opcode with its modifiers: `%tid.x`, `ld.shared::cta.b32`.
    Word,
    /// One dotted word: `.reg`.
    Directive,
    Number,
    String,
    Punctuation,
    End,
  };
  Kind kind = Kind::End;
  std::string_view text;
  uint32_t line = 1;
};

/// A position in the text. Copy it to come back later.
class Lexer {
public:
  explicit Lexer(std::string_view text);

  const Token &peek() const { return token; }
  bool at(Token::Kind kind) const { return token.kind == kind; }
  bool at(std::string_view text) const { return token.text == text; }

  /// Refuses the end of the text, so that no loop outruns it.
  Token next();
  bool accept(std::string_view text);
  void expect(std::string_view text);
  std::string_view expect(Token::Kind kind, std::string_view what);
  [[noreturn]] void expected(std::string_view what) const;

  /// From the start of `first` up to the current token.
  std::string_view textFrom(const Token &first) const {
    return {first.text.begin(), token.text.begin()};
  }

  /// Drops the current token and the rest of its line.
  void skipLine();
  /// Drops a `{` and everything up to its `}`.
  void skipBraces();

private:
  void advance();
  void skipBlank();
  void skipPast(std::string_view terminator);
  void scanWord(bool dotted);
  char charAt(size_t index) const {
    return index < text.size() ? text[index] : '\0';
  }

  std::string_view text;
  size_t position = 0;
  uint32_t line = 1;
  Token token;
};

} // namespace tilefuzz::emulator
