// The typing rules of ops that make tiles or rearrange them.

#include "program/TypingRules.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace tilefuzz::program {

Type TypingRules::constant() const {
  arity(0, 0);
  require(stated->isNumber(), "a constant cannot be a pointer");
  require(llvm::isUIntN(bitWidth(stated->dtype), attributes.literal),
          "the literal has more bits than {}", name(stated->dtype));
  return *stated;
}

Type TypingRules::range() const {
  arity(0, 0);
  require(stated->isNumber() && stated->dtype == DType::I32 &&
              stated->rank() == 1,
          "the result must be an i32 tile of rank 1");
  require(attributes.start >= 0 &&
              llvm::isInt<32>(attributes.start + stated->shape[0]),
          "it must start at 0 or more, and end within i32");
  return *stated;
}

Type TypingRules::splat() const {
  arity(1, 1);
  require(operand(0).isScalar(), "the operand must be a scalar, not {}",
          toString(operand(0)));
  require(!stated->isScalar(), "the result must be a tile");
  return operand(0).withShape(stated->shape);
}

Type TypingRules::expand() const {
  Type type = tile();
  axisBelow(type.rank() + 1);
  type.shape.insert(type.shape.begin() + attributes.axis, 1);
  return type;
}

Type TypingRules::broadcast() const {
  const Type &from = tile();
  require(from.rank() == stated->rank(),
          "it keeps the rank; use 'expand' first");
  for (auto [before, after] : llvm::zip_equal(from.shape, stated->shape))
    require(before == after || before == 1,
            "only extents of 1 can grow, not {} to {}", before, after);
  return from.withShape(stated->shape);
}

Type TypingRules::transpose() const {
  const Type &from = tile();
  require(from.rank() >= 2, "the operand must have at least two axes");
  orderOfRank(from.rank());
  Shape shape;
  for (int axis : attributes.order)
    shape.push_back(from.shape[axis]);
  return from.withShape(shape);
}

Type TypingRules::reshape() const {
  require(tile().elements() == stated->elements() && !stated->isScalar(),
          "the result must be a tile of {} elements", tile().elements());
  return numbers(0).withShape(stated->shape);
}

Type TypingRules::alongAxis() const {
  axisBelow(tile().rank());
  return numbers(0);
}

Type TypingRules::join() const {
  Type type = elementwise(2);
  type.shape.push_back(2);
  return type;
}

Type TypingRules::split() const {
  Type type = tile();
  numbers(0);
  require(type.shape.pop_back_val() == 2, "the last extent must be 2");
  return type;
}

Type TypingRules::gather() const {
  arity(2, 2);
  Type type = numbers(0);
  require(!type.isScalar() && operand(1).rank() == type.rank(),
          "the operands must be tiles of one rank");
  axisBelow(type.rank());
  type.shape[attributes.axis] = operand(1).shape[attributes.axis];
  expect(1, type.withDType(DType::I32), "the indices");
  return type;
}

} // namespace tilefuzz::program
