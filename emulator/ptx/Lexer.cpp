// Scans tokens, and skips comments and debug information quickly.

#include "emulator/ptx/Lexer.h"

#include "emulator/Stop.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace tilefuzz::emulator {
namespace {

bool isWordChar(char c) {
  return llvm::isAlnum(c) || c == '_' || c == '$' || c == '%';
}

} // namespace

Lexer::Lexer(std::string_view text) : text(text) { advance(); }

Token Lexer::next() {
  if (at(Token::Kind::End))
    expected("more text");
  Token current = token;
  advance();
  return current;
}

bool Lexer::accept(std::string_view wanted) {
  if (!at(wanted))
    return false;
  advance();
  return true;
}

void Lexer::expect(std::string_view wanted) {
  if (!accept(wanted))
    expected(fmt::format("`{}`", wanted));
}

std::string_view Lexer::expect(Token::Kind kind, std::string_view what) {
  if (!at(kind))
    expected(what);
  return next().text;
}

void Lexer::expected(std::string_view what) const {
  if (at(Token::Kind::End))
    refuse("expected {}, but the text ends", what);
  refuse("expected {}, found `{}`", what, token.text);
}

void Lexer::skipLine() {
  position = std::min(text.find('\n', position), text.size());
  advance();
}

void Lexer::skipBraces() {
  if (!at("{"))
    expected("`{`");
  for (size_t depth = 1; depth > 0;) {
    skipBlank();
    if (position == text.size())
      refuse("a `{{` is never closed");
    char c = text[position++];
    depth += (c == '{') - (c == '}');
    if (c == '"')
      skipPast("\"");
    while (isWordChar(charAt(position)))
      ++position;
  }
  advance();
}

void Lexer::skipPast(std::string_view terminator) {
  size_t found = text.find(terminator, position);
  size_t end = found == text.npos ? text.size() : found + terminator.size();
  line += std::count(text.begin() + position, text.begin() + end, '\n');
  position = end;
}

void Lexer::skipBlank() {
  while (position < text.size()) {
    char c = text[position];
    if (uint8_t(c) <= ' ') {
      line += c == '\n';
      ++position;
    } else if (c == '/' && charAt(position + 1) == '/') {
      position = std::min(text.find('\n', position), text.size());
    } else if (c == '/' && charAt(position + 1) == '*') {
      position += 2;
      skipPast("*/");
    } else {
      return;
    }
  }
}

void Lexer::scanWord(bool dotted) {
  while (true) {
    char c = charAt(position);
    if (isWordChar(c) || (dotted && c == '.'))
      ++position;
    else if (c == ':' && charAt(position + 1) == ':')
      position += 2;
    else
      return;
  }
}

void Lexer::advance() {
  skipBlank();
  size_t start = position;
  token = {Token::Kind::End, text.substr(start, 0), line};
  if (position == text.size())
    return;
  char first = text[position++];
  if (isWordChar(first)) {
    token.kind = llvm::isDigit(first) ? Token::Kind::Number : Token::Kind::Word;
    scanWord(/*dotted=*/true);
  } else if (first == '.') {
    token.kind = Token::Kind::Directive;
    scanWord(/*dotted=*/false);
  } else if (first == '"') {
    token.kind = Token::Kind::String;
    skipPast("\"");
  } else {
    token.kind = Token::Kind::Punctuation;
  }
  token.text = text.substr(start, position - start);
}

} // namespace tilefuzz::emulator
