// Reads a `.tile` file token by token, and reports errors with their place.

#pragma once

#include "program/Op.h"
#include "program/Type.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace tilefuzz::program {

struct Token {
  /// `Verbatim` runs from a `|` to the end of its line.
  enum class Kind {
    Word,
    Number,
    String,
    Symbol,
    Verbatim,
    EndOfLine,
    EndOfFile
  };
  Kind kind = Kind::EndOfFile;
  std::string_view text;
  Location location;
};

/// Every `expect...` consumes what it names, or throws InputError.
class Lexer {
public:
  Lexer(std::string_view text, std::string_view fileName);

  /// The comment lines before the first token, without their marks.
  const std::string &openingComment() const { return comment; }

  const Token &peek() const { return current; }
  /// The token after `peek()`.
  const Token &peekSecond() const { return second; }
  Token take();
  /// Consumes the next token if it is the word or symbol `text`.
  bool accept(std::string_view text);

  void expect(std::string_view text);
  Token expectWord(std::string_view what);
  /// The text between quotes, with `\"`, `\\` and `\xHH` replaced.
  std::string expectString(std::string_view what);
  /// Also skips the blank lines that follow.
  void expectEndOfLine();
  int64_t expectInteger(int64_t least, int64_t most);
  /// A number, `inf` or `nan`, to be read by `toElement`.
  Token expectLiteral();
  DType expectDType();
  Type expectType();
  /// Reads `(item, item, ...)`.
  void expectList(llvm::function_ref<void()> item);
  /// Reads `(text)`, where the text is anything on the line but `)`.
  std::string expectTextInParentheses();

  Bits toElement(const Token &literal, DType dtype) const;

  [[noreturn]] void fail(Location location, std::string_view message) const;
  [[noreturn]] void failExpected(std::string_view what) const;

private:
  std::string_view text;
  std::string_view fileName;
  size_t position = 0;
  size_t lineStart = 0;
  int line = 1;
  std::string comment;
  bool sawToken = false;
  Token current, second;

  Token scan();
  void skipSpaceAndComment();
  void skipBlankLines();
};

} // namespace tilefuzz::program
