// Keeps the scopes, and lays out registers and variables.

#include "emulator/decode/Symbols.h"

#include "emulator/Stop.h"
#include "emulator/decode/SpecialRegisters.h"
#include "emulator/machine/AddressMap.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>

namespace tilefuzz::emulator {
namespace {

constexpr size_t maxScopes = 256;
constexpr uint64_t maxSpaceBytes = 1 << 26;

/// Appends a variable to a space of `used` bytes, and returns its offset.
uint64_t place(uint64_t &used, uint64_t bytes, uint64_t alignment) {
  uint64_t offset = llvm::alignTo(used, alignment);
  used = offset + bytes;
  if (used > maxSpaceBytes)
    refuse("the variables need more memory than is emulated");
  return offset;
}

} // namespace

Symbols::Symbols(Code &code)
    : code(code), scopes(1), sinkRegister(allocate(true)),
      carryRegister(allocate(false)) {}

void Symbols::openScope(ScopeKind kind) {
  if (scopes.size() == maxScopes)
    refuse("scopes or calls nest too deeply; recursion is not emulated");
  scopes.emplace_back().kind = kind;
  scopes.back().stackBytes = stackBytes;
}

void Symbols::closeScope() {
  Scope scope = std::move(scopes.back());
  scopes.pop_back();
  stackBytes = scope.stackBytes;
  for (const Branch &branch : scope.branches) {
    Instruction &instruction = code.instructions[branch.instruction];
    if (auto label = scope.labels.find(branch.label);
        label != scope.labels.end())
      instruction.target = label->second;
    else if (scope.kind == ScopeKind::Braces)
      scopes.back().branches.push_back(branch);
    else
      refuse("unknown label in {}", instruction.describe());
  }
}

Register Symbols::allocate(bool wide) {
  Register reg{code.slots, wide};
  code.slots += wide ? 2 : 1;
  return reg;
}

Symbol Symbols::newRegister(Type type) {
  Register reg = allocate(type.bits >= 64);
  if (type == b128Type)
    allocate(true);
  return {.reg = reg, .bits = type.bits, .writable = true};
}

Symbol Symbols::newVariable(const Specifiers &specifiers,
                            const Declarator &declarator) {
  uint64_t bytes = declarator.bytes;
  uint64_t alignment = specifiers.alignment;
  if (specifiers.space == Space::Global) {
    place(globalBytes, bytes, 1);
    code.globals.push_back({declarator.name, declarator.initialBytes});
    code.globals.back().bytes.resize(bytes);
    return {Space::Global, bufferAddress(code.globals.size() - 1)};
  }
  if (specifiers.space == Space::Const) {
    uint64_t used = code.constBytes.size();
    uint64_t offset = place(used, bytes, alignment);
    code.constBytes.resize(used);
    llvm::copy(declarator.initialBytes, code.constBytes.data() + offset);
    return {Space::Const, offset};
  }
  if (specifiers.space == Space::Shared) {
    uint64_t offset = bytes ? place(code.sharedBytes, bytes, alignment) : 0;
    return {Space::Shared, sharedBase + offset};
  }
  uint64_t offset = place(stackBytes, bytes, alignment);
  code.localBytes = std::max(code.localBytes, stackBytes);
  return {Space::Local, offset};
}

void Symbols::declare(const Specifiers &specifiers,
                      const Declarator &declarator) {
  if (specifiers.space)
    bind(declarator.name, newVariable(specifiers, declarator));
  else if (specifiers.vectorLength > 1)
    refuse("vector registers such as `{}` are not emulated", declarator.name);
  else if (declarator.range)
    scopes.back().ranges[declarator.name] = {*declarator.range,
                                             specifiers.type};
  else
    bind(declarator.name, newRegister(specifiers.type));
}

void Symbols::declareEntryParameter(const Specifiers &specifiers,
                                    const Declarator &declarator) {
  uint64_t offset =
      place(code.parameterBytes, declarator.bytes, specifiers.alignment);
  code.parameters.push_back({offset, declarator.bytes});
  bind(declarator.name, {Space::Param, offset});
}

void Symbols::bind(std::string_view name, const Symbol &symbol) {
  scopes.back().names[name] = symbol;
}

const Symbol *Symbols::findIn(Scope &scope, llvm::StringRef name) {
  if (auto known = scope.names.find(name); known != scope.names.end())
    return &known->second;
  llvm::StringRef prefix = name;
  while (!prefix.empty() && llvm::isDigit(prefix.back()))
    prefix = prefix.drop_back();
  auto range = scope.ranges.find(prefix);
  uint64_t number = 0;
  if (range == scope.ranges.end() ||
      name.drop_front(prefix.size()).getAsInteger(10, number) ||
      number >= range->second.count)
    return nullptr;
  return &(scope.names[name] = newRegister(range->second.type));
}

Symbol Symbols::find(std::string_view name) {
  for (Scope &scope : llvm::reverse(scopes)) {
    if (const Symbol *symbol = findIn(scope, name))
      return *symbol;
    if (scope.kind == ScopeKind::Function)
      break;
  }
  if (const Symbol *symbol = findIn(scopes.front(), name))
    return *symbol;
  SpecialRegister special = specialRegisterNamed(name);
  if (!special)
    refuse("unknown name `{}`", name);
  Symbol symbol{.reg = allocate(false), .bits = 32};
  code.specials.push_back({symbol.reg.slot, special});
  return scopes.front().names[name] = symbol;
}

void Symbols::defineLabel(std::string_view name) {
  if (!scopes.back().labels.try_emplace(name, code.instructions.size()).second)
    refuse("the label `{}` is defined twice", name);
}

void Symbols::branchTo(std::string_view label) {
  scopes.back().branches.push_back(
      {label, uint32_t(code.instructions.size() - 1)});
}

void Symbols::defineBranchTargets(std::string_view name,
                                  std::vector<std::string_view> labels) {
  tables[name] = std::move(labels);
}

const std::vector<std::string_view> &
Symbols::branchTargets(std::string_view name) {
  auto table = tables.find(name);
  if (table == tables.end())
    refuse("unknown list of branch targets `{}`", name);
  return table->second;
}

Register Symbols::constant(uint64_t value, bool wide) {
  auto [entry, isNew] = constants[wide].try_emplace(value);
  if (isNew) {
    Register reg = entry->second = allocate(wide);
    code.constants.push_back({reg.slot, uint32_t(value)});
    if (wide)
      code.constants.push_back({reg.upperHalf().slot, uint32_t(value >> 32)});
  }
  return entry->second;
}

Register Symbols::sharedAddress(uint32_t address, bool wide) {
  auto [entry, isNew] = sharedAddresses.try_emplace(address);
  if (isNew) {
    entry->second = allocate(true);
    code.sharedAddresses.push_back({entry->second.slot, address});
    code.constants.push_back({entry->second.upperHalf().slot, 0});
  }
  return {entry->second.slot, wide};
}

} // namespace tilefuzz::emulator
