// Tracks which registers hold products, and rewrites the sums that use them.

#include "emulator/decode/Fuser.h"

#include "emulator/instructions/Families.h"

#include <llvm/ADT/StringExtras.h>

namespace tilefuzz::emulator {

/// An opcode with one type, and no other modifier than `.ftz` and `.sat`.
struct Fuser::Form {
  std::string_view mnemonic;
  /// All that follows the mnemonic.
  std::string_view modifiers;
  std::string_view typeName;
  Type type;
  bool flushes = false;
  bool clamps = false;
};

std::optional<Fuser::Form> Fuser::formOf(std::string_view opcode) {
  auto [mnemonic, modifiers] = llvm::StringRef(opcode).split('.');
  Form form{mnemonic, modifiers};
  for (llvm::StringRef modifier : llvm::split(modifiers, '.')) {
    std::optional<Type> type = typeNamed(modifier);
    if (modifier == "ftz") {
      form.flushes = true;
    } else if (modifier == "sat") {
      form.clamps = true;
    } else if (type && form.typeName.empty()) {
      form.typeName = modifier;
      form.type = *type;
    } else {
      return std::nullopt;
    }
  }
  return form.typeName.empty() ? std::nullopt : std::optional(form);
}

void Fuser::decode(const Instruction &statement, std::string_view opcode,
                   std::span<const Operand> operands) {
  current = statement;
  std::optional<Form> form = formOf(opcode);
  std::optional<Product> product;
  if (form && form->type.isFloat() && operands.size() == 3) {
    if (form->mnemonic == "mul" && !form->clamps)
      product = copyFactors(*form, operands);
    else if (fuseSum(*form, operands))
      return;
  } else if (form && operands.size() == 2 &&
             operands[0].kind == Operand::Kind::Name) {
    product = follow(*form, operands[1]);
  }
  emit(opcode, operands);
  if (product)
    remember(*product);
}

/// Only if every lane that runs the current statement holds it.
std::optional<Fuser::Product> Fuser::productIn(const Operand &operand) const {
  if (operand.kind != Operand::Kind::Name)
    return std::nullopt;
  Symbol symbol = decoder.symbols.find(operand.name);
  auto found = products.find(symbol.reg.slot);
  if (!symbol.writable || found == products.end())
    return std::nullopt;
  const Product &product = found->second;
  if (!product.guard)
    return product;
  uint32_t slot = product.guard->value.slot;
  bool hasSameGuard = current.guard && current.guard->value.slot == slot &&
                      current.guard->negated == product.guard->negated &&
                      writes.lookup(slot) == product.guardWrites;
  return hasSameGuard ? std::optional(product) : std::nullopt;
}

Fuser::Product Fuser::copyFactors(const Form &form,
                                  std::span<const Operand> operands) {
  return {{derive("mov", form, operands[1]), derive("mov", form, operands[2])},
          form.type,
          form.flushes};
}

std::optional<Fuser::Product> Fuser::follow(const Form &form,
                                            const Operand &source) const {
  if (form.mnemonic != "mov" && form.mnemonic != "neg")
    return std::nullopt;
  std::optional<Product> product = productIn(source);
  if (!product || form.type.bits != product->type.bits)
    return std::nullopt;
  if (form.mnemonic == "mov")
    return product;
  if (form.type != product->type || (form.flushes && !product->flushes))
    return std::nullopt;
  product->negated = !product->negated;
  return product;
}

bool Fuser::fuseSum(const Form &form, std::span<const Operand> operands) {
  bool subtracts = form.mnemonic == "sub";
  if (!subtracts && form.mnemonic != "add")
    return false;
  for (size_t side : {1, 2}) {
    std::optional<Product> product = productIn(operands[side]);
    if (!product || product->type != form.type ||
        product->flushes != form.flushes)
      continue;
    Operand left = named("<left>", product->factors[0]);
    Operand right = named("<right>", product->factors[1]);
    Operand addend = operands[3 - side];
    if (product->negated != (subtracts && side == 2))
      left = named("<left>", derive("neg", form, left));
    if (subtracts && side == 1)
      addend = named("<addend>", derive("neg", form, addend));
    emit(fmt::format("fma.rn.{}", form.modifiers),
         std::array{operands[0], left, right, addend});
    return true;
  }
  return false;
}

/// For the result of the last instruction.
void Fuser::remember(Product product) {
  product.guard = current.guard;
  if (current.guard)
    product.guardWrites = writes.lookup(current.guard->value.slot);
  for (Register result : code.instructions.back().results)
    products[result.slot] = product;
}

Symbol Fuser::derive(std::string_view mnemonic, const Form &form,
                     const Operand &source) {
  constexpr std::string_view name = "<derived>";
  decoder.symbols.declare({.type = form.type}, {name});
  emit(fmt::format("{}.{}", mnemonic, form.typeName),
       std::array{Operand{.name = name}, source});
  return decoder.symbols.find(name);
}

/// No PTX name can clash with one in angle brackets.
Operand Fuser::named(std::string_view name, const Symbol &symbol) {
  decoder.symbols.bind(name, symbol);
  return {.name = name};
}

void Fuser::emit(std::string_view opcode, std::span<const Operand> operands) {
  size_t first = code.instructions.size();
  decoder.start(current, opcode, operands);
  familyNamed(decoder.mnemonic())(decoder);
  decoder.finish();
  for (const Instruction &added : std::span(code.instructions).subspan(first))
    for (Register result : added.results) {
      products.erase(result.slot);
      ++writes[result.slot];
    }
}

} // namespace tilefuzz::emulator
