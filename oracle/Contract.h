// What a target may do to floats beyond the letter of the language.
//
// Every entry but `propagatesNaN` only adds to what is allowed. docs/oracle.md
// gives the JSON form and examples.

#pragma once

#include "program/DType.h"

#include <llvm/Support/JSON.h>

#include <map>

namespace tilefuzz::program {
struct Program;
} // namespace tilefuzz::program

namespace tilefuzz::oracle {

/// How far a function may be from its correctly rounded result.
struct Approximation {
  double ulps = 0;
  /// Further ulps for each unit of the first operand's magnitude.
  double ulpsPerUnit = 0;
  /// A further error that does not scale with the result.
  double absolute = 0;
  /// Subnormal operands and results may count as zeros of their sign.
  bool flushesSubnormals = false;
  /// A divisor whose reciprocal is subnormal may count as an infinity.
  bool flushesReciprocal = false;

  bool operator==(const Approximation &) const = default;
};

/// How a tensor core sums. It aligns a block of exact products and the
/// accumulator to their largest exponent, truncates each, adds them, and
/// truncates the sum.
struct BlockSum {
  /// The fewest products in a full block.
  int products = 1;
  /// The fraction bits that each aligned term keeps.
  int alignedBits = 23;
  /// The fraction bits that the sum keeps.
  int keptBits = 23;

  bool operator==(const BlockSum &) const = default;
};

/// Liberties in casts to a float. All that match a cast apply together.
struct CastLiberty {
  /// An absent one matches any dtype.
  std::optional<program::DType> from, to;
  /// The value may be rounded to this float first, if it is wider than `to`.
  std::optional<program::DType> via;
  /// That first rounding may also be toward zero.
  bool viaTruncates = false;
  bool tiesAway = false;
  /// What would saturate may become infinite, or NaN in f8e4m3.
  bool overflows = false;
  /// A value that is subnormal in either type may become a zero of its sign.
  bool flushesSubnormals = false;
  /// Such a value may become any of its sign up to the least number that is
  /// normal in both types.
  bool manglesSubnormals = false;
  /// An infinity or a NaN may become anything.
  bool manglesNonFinite = false;

  bool operator==(const CastLiberty &) const = default;
};

/// A numerics contract. A default one allows nothing but any order of
/// summation, and the narrowing that a tf32 dot asks for.
struct Contract {
  /// Each add that uses a product may see it unrounded.
  bool fusesMultiplyAdd = false;
  /// But not in a program whose launch has the advice `fusion(off)`.
  bool takesFusionAdvice = false;
  /// Dots, `reduce_sum`s and the adds that use them may be regrouped as one
  /// sum, across the trips of a loop too.
  bool regroupsSums = false;
  /// The operands of a tf32 dot may be rounded to nearest, not only truncated.
  bool roundsToTf32 = false;
  /// The partial sums of an integer dot may saturate, not only wrap.
  bool saturatesDots = false;
  /// A `dot_scaled` may round each number times its scale to bf16.
  bool narrowsScaledFactors = false;
  /// `min`, `max`, their reductions and `clamp` must return a NaN operand,
  /// where the language ignores it.
  bool propagatesNaN = false;
  /// By op and dtype, f32 or f64, as in `exp.f32`. The f32 entries serve f16
  /// and bf16, which then round.
  std::map<std::string, Approximation> functions;
  /// By the operands' dtype, or `tf32`.
  std::map<std::string, BlockSum> dots;
  std::vector<CastLiberty> casts;

  /// For a target that states none. It allows only what the PTX ISA leaves
  /// open: fusion, the order of sums, approximations and tensor cores.
  static Contract unstated();

  /// Allows whatever any known target does, its bugs too. Programs are
  /// generated under it.
  static Contract weakest();

  /// This contract where nobody has measured how the tensor cores sum and how
  /// they narrow to tf32, which the PTX ISA leaves open. All else stays.
  Contract onUnknownTensorCores() const;

  /// This contract, less what the program's advice takes from it.
  Contract advisedBy(const program::Program &program) const;

  bool operator==(const Contract &) const = default;
};

llvm::json::Value toJSON(const Contract &contract);
/// Absent fields keep the value that they have in the weakest contract.
bool fromJSON(const llvm::json::Value &value, Contract &contract,
              llvm::json::Path path);

} // namespace tilefuzz::oracle
