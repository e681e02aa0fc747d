// Float arithmetic on single numbers that takes the liberties of a contract at
// random.

#pragma once

#include "oracle/Contract.h"
#include "oracle/simulation/RealArithmetic.h"
#include "program/Random.h"

namespace tilefuzz::oracle {

/// A number that a sum may use.
struct Addend {
  Real value = 0;
  /// Set for a product.
  std::optional<std::pair<double, double>> factors;
  /// Set for a product that a tensor core sums, with its operands' least normal
  /// exponent.
  const BlockSum *core = nullptr;
  int leastExponent = 0;
};

/// One value in a register, and what a compiler knows of how it was made.
struct Register : Addend {
  /// Set for a sum that may be regrouped.
  std::shared_ptr<const std::vector<Addend>> terms;

  static Register of(Real value) { return {{value}}; }
};

class RandomTarget {
public:
  RandomTarget(const Contract &contract, program::Random &random)
      : contract(contract), random(random) {}

  /// An op of the form Unary, Binary or Ternary. It ignores the operands that
  /// it lacks.
  Register apply(program::OpKind kind, program::DType dtype, const Register &x,
                 const Register &y, const Register &z);
  /// To a float.
  Real cast(Real value, program::DType from, program::DType to,
            program::Rounding rounding);
  /// `terms` in a random order and grouping.
  Register sum(std::vector<Addend> terms, program::DType dtype);
  Register dot(llvm::ArrayRef<std::pair<Real, Real>> pairs,
               const Register &accumulator, program::DType dtype,
               program::Precision precision);
  /// What a `dot_scaled` uses for a number times its scale.
  Real scaledFactor(Real product);
  Real atomicAdd(Real x, Real y, program::DType dtype);

private:
  const Contract &contract;
  program::Random &random;

  bool takes(bool liberty) { return liberty && random.chance(0.5); }
  Register add(const Register &x, const Register &y, program::DType dtype);
  double addOnce(const Addend &x, const Addend &y, program::DType dtype);
  double extreme(bool isMin, double x, double y);
  double function(program::OpKind kind, program::DType dtype, double x,
                  double y);
};

} // namespace tilefuzz::oracle
