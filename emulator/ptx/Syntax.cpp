// Parses literals, operands and declarations.

#include "emulator/ptx/Syntax.h"

#include "emulator/Stop.h"

#include <llvm/ADT/StringRef.h>

#include <bit>
#include <charconv>

namespace tilefuzz::emulator {
namespace {

constexpr uint64_t maxVariableBytes = 1 << 24;
constexpr int maxNesting = 4;

std::optional<Literal> readNumber(llvm::StringRef text) {
  Literal literal;
  if (text.contains('.')) {
    double value = 0;
    if (std::from_chars(text.begin(), text.end(), value).ptr != text.end())
      return std::nullopt;
    return Literal{std::bit_cast<uint64_t>(value), &f64};
  }
  if (text.consume_front("0f") || text.consume_front("0F"))
    literal.format = &f32;
  else if (text.consume_front("0d") || text.consume_front("0D"))
    literal.format = &f64;
  else
    text.consume_back("U");
  if (text.getAsInteger(literal.format ? 16 : 0, literal.bits))
    return std::nullopt;
  return literal;
}

Literal parseLiteral(Lexer &lexer) {
  bool negative = lexer.accept("-");
  std::string_view text = lexer.expect(Token::Kind::Number, "a number");
  std::optional<Literal> literal = readNumber(text);
  if (!literal)
    refuse("`{}` is not a number", text);
  if (negative)
    literal->bits = literal->format ? literal->bits ^ literal->format->signBit()
                                    : -literal->bits;
  return *literal;
}

Operand parseScalar(Lexer &lexer) {
  Operand operand;
  operand.negated = lexer.accept("!");
  if (!operand.negated && !lexer.at(Token::Kind::Word)) {
    operand.kind = Operand::Kind::Literal;
    operand.literal = parseLiteral(lexer);
  } else {
    operand.name = lexer.expect(Token::Kind::Word, "a name");
  }
  while (lexer.accept("+") || lexer.at("-"))
    operand.literal.bits += parseInteger(lexer);
  return operand;
}

Operand parseList(Lexer &lexer, std::string_view closer) {
  Operand list{Operand::Kind::List};
  while (!lexer.accept(closer)) {
    if (!list.items.empty())
      lexer.expect(",");
    list.items.push_back(parseScalar(lexer));
  }
  return list;
}

Operand parseAddress(Lexer &lexer) {
  Operand address = parseScalar(lexer);
  address.kind = Operand::Kind::Address;
  if (lexer.accept(",")) {
    lexer.expect("{");
    address.items = parseList(lexer, "}").items;
  }
  lexer.expect("]");
  return address;
}

Operand parseOperand(Lexer &lexer) {
  if (lexer.accept("["))
    return parseAddress(lexer);
  if (lexer.accept("{"))
    return parseList(lexer, "}");
  if (lexer.accept("("))
    return parseList(lexer, ")");
  Operand first = parseScalar(lexer);
  if (!lexer.accept("|"))
    return first;
  return {.kind = Operand::Kind::Pair, .items = {first, parseScalar(lexer)}};
}

void parseInitializer(Lexer &lexer, Type type, std::vector<uint8_t> &bytes,
                      int depth = 0) {
  if (depth < maxNesting && lexer.accept("{")) {
    do
      parseInitializer(lexer, type, bytes, depth + 1);
    while (lexer.accept(","));
    lexer.expect("}");
    return;
  }
  uint64_t value = parseLiteral(lexer).as(type);
  for (unsigned i = 0; i < type.bytes(); ++i)
    bytes.push_back(i < sizeof value ? value >> 8 * i : 0);
}

uint64_t parseSize(Lexer &lexer) {
  uint64_t size = parseInteger(lexer);
  if (size > maxVariableBytes)
    refuse("the size {} is too large", size);
  return size;
}

uint64_t parseAlignment(Lexer &lexer) {
  uint64_t alignment = parseSize(lexer);
  if (!std::has_single_bit(alignment))
    refuse("the alignment {} is not a power of two", alignment);
  return alignment;
}

/// `.ptr .global .align 1` describes what a parameter points to.
void skipPointee(Lexer &lexer) {
  if (!lexer.accept(".ptr"))
    return;
  if (atDeclaration(lexer))
    lexer.next();
  if (lexer.accept(".align"))
    parseAlignment(lexer);
}

} // namespace

uint64_t Literal::as(Type type) const {
  if (type == predicateType)
    return bits != 0;
  if (format && type.isFloat() && format != type.format)
    return type.format->encode(format->decode(bits));
  return bits & lowBits(type.bits);
}

uint64_t parseInteger(Lexer &lexer) {
  Literal literal = parseLiteral(lexer);
  if (literal.format)
    refuse("expected an integer, found a float");
  return literal.bits;
}

void parseOperands(Lexer &lexer, std::vector<Operand> &operands) {
  operands.clear();
  while (!lexer.accept(";")) {
    if (!operands.empty() && !lexer.accept(","))
      lexer.expected("`,` or `;`");
    operands.push_back(parseOperand(lexer));
  }
}

bool atDeclaration(const Lexer &lexer) {
  return lexer.at(Token::Kind::Directive) &&
         (lexer.at(".reg") || spaceNamed(lexer.peek().text.substr(1)));
}

Specifiers parseSpecifiers(Lexer &lexer) {
  if (!atDeclaration(lexer))
    lexer.expected("a state space");
  Specifiers specifiers{spaceNamed(lexer.next().text.substr(1))};
  if (lexer.accept(".align"))
    specifiers.alignment = parseAlignment(lexer);
  if (lexer.accept(".v2"))
    specifiers.vectorLength = 2;
  else if (lexer.accept(".v4"))
    specifiers.vectorLength = 4;

  std::string_view name = lexer.expect(Token::Kind::Directive, "a type");
  std::optional<Type> type = typeNamed(name.substr(1));
  if (!type)
    refuse("unknown type `{}`", name);
  specifiers.type = *type;
  specifiers.alignment =
      std::max(specifiers.alignment, type->bytes() * specifiers.vectorLength);
  skipPointee(lexer);
  return specifiers;
}

Declarator parseDeclarator(Lexer &lexer, const Specifiers &specifiers) {
  Declarator result{lexer.expect(Token::Kind::Word, "a name")};
  result.bytes = specifiers.type.bytes() * specifiers.vectorLength;
  if (lexer.accept("<")) {
    result.range = parseInteger(lexer);
    lexer.expect(">");
  }
  while (lexer.accept("[")) {
    result.bytes *= lexer.at("]") ? 0 : parseSize(lexer);
    if (result.bytes > maxVariableBytes)
      refuse("`{}` is too large", result.name);
    lexer.expect("]");
  }
  if (lexer.accept("=")) {
    parseInitializer(lexer, specifiers.type, result.initialBytes);
    if (result.bytes == 0)
      result.bytes = result.initialBytes.size();
    if (result.initialBytes.size() > result.bytes)
      refuse("`{}` has too many initial values", result.name);
  }
  return result;
}

} // namespace tilefuzz::emulator
