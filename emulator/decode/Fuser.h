// Fuses `mul` with `add` or `sub` while they are decoded, as ptxas may.
//
// The ISA allows it where neither names a rounding. The `mul` stays, since its
// result may have other uses, and its factors are copied first, since they may
// be overwritten before the sum:
//
//     mul.f32 p, a, b;         mov.f32 x, a;  mov.f32 y, b;  mul.f32 p, a, b;
//     mov.f32 a, 0.0;    ->    mov.f32 a, 0.0;
//     sub.f32 s, p, c;         neg.f32 z, c;  fma.rn.f32 s, x, y, z;
//
// A product is followed through `mov` and `neg`, up to the next label.

#pragma once

#include "emulator/decode/Decoder.h"

namespace tilefuzz::emulator {

class Fuser {
public:
  Fuser(Code &code, Decoder &decoder) : code(code), decoder(decoder) {}

  /// Decodes one statement, whose mnemonic has a family.
  void decode(const Instruction &statement, std::string_view opcode,
              std::span<const Operand> operands);

  /// For a label: lanes may arrive there with anything in their registers.
  void forget() { products.clear(); }

private:
  struct Form;

  /// What a register is known to hold.
  struct Product {
    std::array<Symbol, 2> factors;
    Type type;
    bool flushes = false;
    bool negated = false;
    /// Only the lanes that passed it hold the product.
    std::optional<Predicate> guard;
    /// `writes` of the guard's register at the time.
    uint32_t guardWrites = 0;
  };

  static std::optional<Form> formOf(std::string_view opcode);
  std::optional<Product> productIn(const Operand &operand) const;
  Product copyFactors(const Form &form, std::span<const Operand> operands);
  std::optional<Product> follow(const Form &form, const Operand &source) const;
  bool fuseSum(const Form &form, std::span<const Operand> operands);
  void remember(Product product);

  /// Emits `mov` or `neg` into a new register.
  Symbol derive(std::string_view mnemonic, const Form &form,
                const Operand &source);
  Operand named(std::string_view name, const Symbol &symbol);
  void emit(std::string_view opcode, std::span<const Operand> operands);

  Code &code;
  Decoder &decoder;
  /// The guard, line and text of what is being decoded.
  Instruction current;
  /// Both by slot. `writes` counts the instructions so far that write it.
  llvm::DenseMap<uint32_t, Product> products;
  llvm::DenseMap<uint32_t, uint32_t> writes;
};

} // namespace tilefuzz::emulator
