// Scalar arithmetic that takes the liberties of a contract at random. It shares
// no code with the oracle.

#pragma once

#include "oracle/Contract.h"
#include "program/Op.h"
#include "program/Random.h"

namespace tilefuzz::oracle {

/// One value in a register, and what a compiler knows of how it was made.
struct Register {
  double value = 0;
  /// Set for a product.
  std::optional<std::pair<double, double>> factors;
  /// Set for a product that a tensor core sums, with its operands' least normal
  /// exponent.
  const BlockSum *core = nullptr;
  int leastExponent = 0;
  /// Set for a sum that may be regrouped.
  std::vector<Register> terms;
};

class RandomTarget {
public:
  RandomTarget(const Contract &contract, uint64_t seed)
      : contract(contract), random(seed) {}

  /// A unary op ignores `y`. A comparison gives 0 or 1.
  Register apply(program::OpKind kind, program::DType dtype, const Register &x,
                 const Register &y);
  Register cast(double value, program::DType to);
  /// `terms` in a random order and grouping.
  Register sum(std::vector<Register> terms, program::DType dtype);
  Register dot(const std::vector<std::pair<double, double>> &pairs,
               const Register &accumulator, program::DType dtype, bool isTf32);

private:
  const Contract &contract;
  program::Random random;

  bool takes(bool liberty) { return liberty && random.chance(0.5); }
  Register add(const Register &x, const Register &y, program::DType dtype);
  double addOnce(const Register &x, const Register &y, program::DType dtype);
  double function(program::OpKind kind, program::DType dtype, double x,
                  double y);
};

} // namespace tilefuzz::oracle
