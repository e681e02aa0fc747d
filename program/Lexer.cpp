// Tokens of the `.tile` format, and the phrases that all statements share.

#include "program/Lexer.h"

#include "program/Error.h"
#include "program/Spelling.h"
#include "program/TextFile.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

namespace tilefuzz::program {

/// Web pages and chat programs put these in pasted text.
static constexpr std::string_view noBreakSpace = "\xC2\xA0";

Lexer::Lexer(std::string_view text, std::string_view fileName)
    : text(text), fileName(fileName) {
  current = scan();
  second = scan();
  skipBlankLines();
  comment = validText(llvm::StringRef(comment).trim('\n'));
}

void Lexer::skipSpaceAndComment() {
  while (position < text.size()) {
    if (text.substr(position).starts_with(noBreakSpace))
      position += noBreakSpace.size();
    else if (text[position] == ' ' || text[position] == '\t')
      ++position;
    else
      break;
  }
  if (position == text.size() || text[position] != '#')
    return;
  size_t end = std::min(text.find_first_of("\r\n", position), text.size());
  if (!sawToken) {
    llvm::StringRef body = text.substr(position + 1, end - position - 1);
    body.consume_front(" ");
    comment += body.rtrim().str() + "\n";
  }
  position = end;
}

static bool isWordCharacter(char c) { return llvm::isAlnum(c) || c == '_'; }

Token Lexer::scan() {
  skipSpaceAndComment();
  size_t start = position;
  Token token;
  token.location = {line, static_cast<int>(start - lineStart) + 1};
  if (start == text.size())
    return token;

  char first = text[position++];
  auto consumeWhile = [&](auto belongs) {
    while (position < text.size() && belongs(text[position]))
      ++position;
  };
  if (first == '\n' || first == '\r') {
    if (text.substr(start).starts_with("\r\n"))
      ++position;
    ++line;
    lineStart = position;
    token.kind = Token::Kind::EndOfLine;
    return token;
  }
  if (llvm::isDigit(first) || first == '-' || first == '+' || first == '.') {
    token.kind = Token::Kind::Number;
    consumeWhile([&](char c) {
      bool inExponent = llvm::toLower(text[position - 1]) == 'e';
      return isWordCharacter(c) || c == '.' ||
             (inExponent && (c == '-' || c == '+'));
    });
  } else if (isWordCharacter(first)) {
    token.kind = Token::Kind::Word;
    consumeWhile(isWordCharacter);
  } else if (first == '"') {
    token.kind = Token::Kind::String;
    bool isOpen = true, isEscaped = false;
    consumeWhile([&](char c) {
      if (!isOpen || c == '\n' || c == '\r')
        return false;
      isOpen = isEscaped || c != '"';
      isEscaped = !isEscaped && c == '\\';
      return true;
    });
    if (isOpen)
      fail(token.location, "this '\"' has no closing '\"' on its line");
  } else if (first == '|') {
    token.kind = Token::Kind::Verbatim;
    consumeWhile([](char c) { return c != '\n' && c != '\r'; });
  } else {
    token.kind = Token::Kind::Symbol;
    consumeWhile([&](char c) { return (first & 0x80) && (c & 0xC0) == 0x80; });
  }
  sawToken = true;
  token.text = text.substr(start, position - start);
  return token;
}

Token Lexer::take() {
  return std::exchange(current, std::exchange(second, scan()));
}

void Lexer::skipBlankLines() {
  while (current.kind == Token::Kind::EndOfLine)
    take();
}

bool Lexer::accept(std::string_view wanted) {
  if (current.text != wanted)
    return false;
  take();
  return true;
}

void Lexer::expect(std::string_view wanted) {
  if (!accept(wanted))
    failExpected(fmt::format("'{}'", wanted));
}

Token Lexer::expectWord(std::string_view what) {
  if (current.kind != Token::Kind::Word)
    failExpected(what);
  return take();
}

std::string Lexer::expectString(std::string_view what) {
  if (current.kind != Token::Kind::String)
    failExpected(fmt::format("{} in double quotes", what));
  Token token = take();
  std::string value;
  llvm::StringRef rest = llvm::StringRef(token.text).drop_front().drop_back();
  while (true) {
    size_t plain = std::min(rest.find('\\'), rest.size());
    value += rest.take_front(plain);
    rest = rest.drop_front(plain);
    uint8_t byte = 0;
    if (rest.empty())
      return value;
    if (rest[1] == '"' || rest[1] == '\\') {
      value += rest[1];
      rest = rest.drop_front(2);
    } else if (rest[1] == 'x' && rest.size() >= 4 &&
               llvm::tryGetHexFromNibbles(rest[2], rest[3], byte)) {
      value += static_cast<char>(byte);
      rest = rest.drop_front(4);
    } else {
      fail(token.location, R"(the escapes in quotes are \", \\ and \xHH)");
    }
  }
}

void Lexer::expectEndOfLine() {
  if (current.kind != Token::Kind::EndOfLine &&
      current.kind != Token::Kind::EndOfFile)
    failExpected("the end of the line");
  skipBlankLines();
}

int64_t Lexer::expectInteger(int64_t least, int64_t most) {
  std::optional<Bits> bits = parseElement(DType::I64, current.text);
  int64_t value = decodeInteger(DType::I64, bits.value_or(0));
  if (!bits || value < least || value > most)
    failExpected(fmt::format("a whole number from {} to {}", least, most));
  take();
  return value;
}

Token Lexer::expectLiteral() {
  if (current.kind != Token::Kind::Number &&
      !parseElement(DType::F64, current.text))
    failExpected("a number");
  return take();
}

Bits Lexer::toElement(const Token &literal, DType dtype) const {
  std::optional<Bits> bits = parseElement(dtype, literal.text);
  if (!bits)
    fail(literal.location, fmt::format("'{:.40}' is not a value of type {}",
                                       literal.text, name(dtype)));
  return *bits;
}

DType Lexer::expectDType() {
  std::optional<DType> dtype = dtypeNamed(current.text);
  if (!dtype)
    failExpected("a dtype such as i32 or f16");
  take();
  return *dtype;
}

Type Lexer::expectType() {
  Type type;
  for (Type::Kind kind :
       {Type::Kind::Pointer, Type::Kind::BlockPointer, Type::Kind::Descriptor})
    if (type.isNumber() && accept(name(kind)))
      type.kind = kind;
  if (!type.isNumber())
    expect("<");
  type.dtype = expectDType();
  if (!type.isNumber())
    expect(">");
  if (accept("[")) {
    do
      type.shape.push_back(expectInteger(1, INT32_MAX));
    while (accept(","));
    expect("]");
  }
  return type;
}

void Lexer::expectList(llvm::function_ref<void()> item) {
  expect("(");
  do
    item();
  while (accept(","));
  if (!accept(")"))
    failExpected("',' or ')'");
}

std::string Lexer::expectTextInParentheses() {
  expect("(");
  std::string joined;
  while (!accept(")")) {
    if (current.text.empty() || !llvm::all_of(current.text, llvm::isPrint))
      failExpected("')'");
    joined += take().text;
  }
  return joined;
}

void Lexer::fail(Location location, std::string_view message) const {
  throw InputError(fmt::format("{}:{}:{}: {}", fileName, location.line,
                               location.column, message));
}

static std::string describe(const Token &token) {
  if (token.kind == Token::Kind::EndOfLine)
    return "the end of the line";
  if (token.kind == Token::Kind::EndOfFile)
    return "the end of the file";
  if (token.kind == Token::Kind::String)
    return "text in quotes";
  auto first = static_cast<unsigned char>(token.text.front());
  if (first < 0x80 ? !llvm::isPrint(token.text.front())
                   : !llvm::json::isUTF8(token.text))
    return fmt::format("the byte 0x{:02X}", first);
  return fmt::format("'{:.40}'{}", token.text,
                     first < 0x80 ? "" : ", which is not ASCII");
}

void Lexer::failExpected(std::string_view what) const {
  fail(current.location,
       fmt::format("expected {}, found {}", what, describe(current)));
}

} // namespace tilefuzz::program
