// The ops that compute, either as a random target does or in extended
// precision.

#pragma once

#include "oracle/simulation/RandomTarget.h"
#include "program/Program.h"

namespace tilefuzz::oracle {

using Registers = std::vector<Register>;

class Units {
public:
  /// With no `target`, no float is rounded to its dtype.
  Units(const program::Program &program, RandomTarget *target,
        program::Random &random)
      : program(program), target(target), random(random) {}

  /// One lane of an elementwise op. `operandAt` gives that lane of a value.
  Register
  lane(const program::Op &op,
       llvm::function_ref<const Register &(program::ValueId)> operandAt);
  /// One element of a dot.
  Register dot(const program::Op &op,
               llvm::ArrayRef<std::pair<Real, Real>> pairs,
               const Register &accumulator);
  /// An op of the form Reduce or ArgReduce, on one line.
  Register reduce(const program::Op &op, const Registers &line);
  /// A `reduce` or a `scan`, in place. Each entry of `line` holds one step of
  /// each operand. A `reduce` leaves its result in the last.
  void combine(const program::Op &op, llvm::MutableArrayRef<Registers> line);
  Real atomic(const program::Op &op, Real contents, Real operand);

private:
  const program::Program &program;
  RandomTarget *target;
  program::Random &random;
  /// The values inside a combiner, by ValueId.
  Registers scalars;

  Register apply(program::OpKind kind, program::DType dtype, const Register &x,
                 const Register &y, const Register &z = {});
  Registers applyCombiner(const program::Block &body, const Registers &earlier,
                          const Registers &later);
  void bracket(const program::Op &op, llvm::MutableArrayRef<Registers> line);
};

/// Into a random order.
template <typename T>
void shuffle(llvm::MutableArrayRef<T> items, program::Random &random) {
  for (size_t count = items.size(); count > 1; --count)
    std::swap(items[count - 1], items[random.below(count)]);
}

} // namespace tilefuzz::oracle
