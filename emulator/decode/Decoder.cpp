// Hands out a statement's modifiers and operands, and checks their types.

#include "emulator/decode/Decoder.h"

#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::emulator {
namespace {

/// Keeps every handler inside the slots of the registers that it was given.
void checkHolds(const Symbol &symbol, std::string_view name, Type type) {
  if (symbol.bits < type.bits || (symbol.bits == 1) != (type.bits == 1))
    refuse("`{}` is not a register for {} bits", name, type.bits);
}

} // namespace

void Decoder::start(const Instruction &statement, std::string_view text,
                    std::span<const Operand> all) {
  instruction = statement;
  opcode = text;
  operands = all;
  read.clear();
  written.clear();
  modifiers.clear();
  size_t dot = text.find('.');
  name = text.substr(0, dot);
  while (dot != text.npos) {
    text.remove_prefix(dot + 1);
    dot = text.find('.');
    modifiers.push_back(text.substr(0, dot));
  }
}

void Decoder::finish() const {
  if (!modifiers.empty())
    refuse("unknown modifier `.{}` in `{}`", modifiers.front(), opcode);
  if (!operands.empty())
    refuse("`{}` has too many operands", opcode);
}

void Decoder::lacks(std::string_view what) const {
  if (modifiers.empty())
    refuse("`{}` lacks {}", opcode, what);
  refuse("`{}` has `.{}` in place of {}", opcode, fmt::join(modifiers, "."),
         what);
}

void Decoder::check(bool supported) const {
  if (!supported)
    refuse("unknown instruction `{}`", opcode);
}

bool Decoder::take(std::string_view modifier) {
  auto *found = llvm::find(modifiers, modifier);
  if (found == modifiers.end())
    return false;
  modifiers.erase(found);
  return true;
}

bool Decoder::takeAny(std::initializer_list<std::string_view> names) {
  size_t before = modifiers.size();
  for (std::string_view modifier : names)
    take(modifier);
  return modifiers.size() < before;
}

void Decoder::require(std::string_view modifier) {
  if (!take(modifier))
    lacks(fmt::format("`.{}`", modifier));
}

Type Decoder::anyType() {
  Type type = need(takeParsed(typeNamed), "a type");
  check(type != b128Type);
  return type;
}

Type Decoder::type() {
  Type type = anyType();
  check(type.isFloat() ? type.elementBits() >= 16 && !type.is(tf32)
                       : type.count == 1);
  return type;
}

bool Decoder::hasFloatType() const {
  for (std::string_view modifier : llvm::reverse(modifiers))
    if (std::optional<Type> type = typeNamed(modifier))
      return type->isFloat();
  return false;
}

Space Decoder::space() {
  return takeParsed(spaceNamed).value_or(Space::Generic);
}

unsigned Decoder::vectorLength() {
  return choose<unsigned>({{"v2", 2}, {"v4", 4}, {"v8", 8}}).value_or(1);
}

std::optional<Rounding> Decoder::rounding() {
  return choose<Rounding>({{"rn", Rounding::NearestEven},
                           {"rz", Rounding::TowardZero},
                           {"rm", Rounding::Down},
                           {"rp", Rounding::Up}});
}

const Operand &Decoder::peek() const {
  if (operands.empty())
    refuse("`{}` has too few operands", opcode);
  return operands.front();
}

const Operand &Decoder::next() {
  const Operand &operand = peek();
  operands = operands.subspan(1);
  return operand;
}

Register Decoder::result(const Operand &operand, Type type) {
  if (operand.kind != Operand::Kind::Name || operand.negated ||
      operand.literal.bits)
    refuse("a result of `{}` is not a register", opcode);
  if (operand.name == "_" && type != b128Type)
    return symbols.sink();
  Symbol symbol = symbols.find(operand.name);
  if (!symbol.writable)
    refuse("`{}` cannot be written", operand.name);
  checkHolds(symbol, operand.name, type);
  return written.emplace_back(symbol.reg);
}

Register Decoder::source(const Operand &operand, Type type) {
  if (type == b128Type)
    checkHolds(symbols.find(operand.name), operand.name, type);
  if (operand.kind == Operand::Kind::Literal)
    return symbols.constant(operand.literal.as(type), type.isWide());
  if (operand.kind != Operand::Kind::Name || operand.negated)
    refuse("an operand of `{}` is not a register or a number", opcode);
  Symbol symbol = symbols.find(operand.name);
  if (symbol.space == Space::Shared)
    return symbols.sharedAddress(symbol.address + operand.literal.bits,
                                 type.isWide());
  if (symbol.space)
    return symbols.constant(symbol.address + operand.literal.bits,
                            type.isWide());
  if (operand.literal.bits)
    refuse("the register `{}` cannot take an offset here", operand.name);
  checkHolds(symbol, operand.name, type);
  return read.emplace_back(symbol.reg);
}

std::pair<Register, Register> Decoder::resultAndPredicate(Type type) {
  const Operand &operand = next();
  if (operand.kind != Operand::Kind::Pair)
    return {result(operand, type), symbols.sink()};
  return {result(operand.items[0], type),
          result(operand.items[1], predicateType)};
}

std::span<const Operand> Decoder::list(size_t count) {
  const Operand &operand = next();
  std::span<const Operand> items(&operand, 1);
  if (operand.kind == Operand::Kind::List)
    items = operand.items;
  if (items.size() != count)
    refuse("`{}` needs a list of {} operands, not {}", opcode, count,
           items.size());
  return items;
}

Registers Decoder::keep(Registers registers) {
  if (registers.empty())
    return {};
  auto *kept = code.arena.Allocate<Register>(registers.size());
  std::ranges::uninitialized_copy(registers, std::span(kept, registers.size()));
  return {kept, registers.size()};
}

Registers Decoder::results(Type type, size_t count) {
  llvm::SmallVector<Register, 8> registers;
  for (const Operand &item : list(count))
    registers.push_back(result(item, type));
  return keep(registers);
}

Registers Decoder::sources(Type type, size_t count) {
  llvm::SmallVector<Register, 8> registers;
  for (const Operand &item : list(count))
    registers.push_back(source(item, type));
  return keep(registers);
}

Predicate Decoder::predicate() {
  Operand operand = next();
  bool negated = std::exchange(operand.negated, false);
  return {source(operand, predicateType), negated};
}

Address Decoder::address(Space space) {
  if (!peek().items.empty())
    refuse("`{}` needs an address in brackets", opcode);
  return address(next(), space);
}

std::pair<Address, Registers> Decoder::tensorAddress(size_t rank) {
  const Operand &operand = next();
  if (operand.items.size() != rank)
    refuse("`{}` needs a tensor map and {} coordinates", opcode, rank);
  llvm::SmallVector<Register, 8> coordinates;
  for (const Operand &item : operand.items)
    coordinates.push_back(source(item, b32Type));
  return {address(operand, Space::Generic), keep(coordinates)};
}

Address Decoder::address(const Operand &operand, Space space) {
  if (operand.kind != Operand::Kind::Address || operand.negated)
    refuse("`{}` needs an address in brackets", opcode);
  uint64_t offset = operand.literal.bits;
  if (operand.name.empty())
    return {symbols.constant(0, false), offset, space};
  Symbol symbol = symbols.find(operand.name);
  if (!symbol.space) {
    checkHolds(symbol, operand.name, b32Type);
    return {read.emplace_back(symbol.reg), offset, space};
  }
  bool callParameter = space == Space::Param && symbol.space == Space::Local;
  bool ownShared = space == Space::Cluster && symbol.space == Space::Shared;
  if (space != Space::Generic && space != symbol.space && !callParameter &&
      !ownShared)
    refuse("`{}` is not in the state space of `{}`", operand.name, opcode);
  return {symbols.constant(0, false), symbol.address + offset, *symbol.space};
}

uint64_t Decoder::immediate() {
  const Operand &operand = next();
  if (operand.kind != Operand::Kind::Literal || operand.literal.format)
    refuse("`{}` needs a constant integer", opcode);
  return operand.literal.bits;
}

std::string_view Decoder::label() {
  const Operand &operand = next();
  if (operand.kind != Operand::Kind::Name)
    refuse("`{}` needs a label", opcode);
  return operand.name;
}

void Decoder::append(decltype(Instruction::handler) handler,
                     const void *captured) {
  instruction.handler = handler;
  instruction.operands = captured;
  instruction.sources = keep(read);
  instruction.results = keep(written);
  code.instructions.push_back(instruction);
}

} // namespace tilefuzz::emulator
