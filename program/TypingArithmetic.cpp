// The typing rules of elementwise ops, products and reductions.

#include "program/TypingRules.h"

#include <llvm/Support/MathExtras.h>

namespace tilefuzz::program {

Type TypingRules::hint() const {
  Type type = elementwise(1);
  require(type.rank() <= 1, "the operand must be a scalar or of rank 1");
  require(llvm::isPowerOf2_32(attributes.multiple) &&
              llvm::isPowerOf2_32(attributes.contiguous),
          "its numbers must be powers of two");
  require(attributes.contiguous <= type.elements(),
          "a run cannot be longer than the tile");
  return type;
}

Type TypingRules::elementwise(size_t operands) const {
  arity(operands, operands);
  expect(1, numbers(0), "the second operand, like the first,");
  expect(2, operand(0), "the third operand, like the first,");
  return operand(0);
}

Type TypingRules::where() const {
  arity(3, 3);
  expect(0, numbers(1).withDType(DType::I1), "the condition");
  expect(2, operand(1), "the second choice, like the first,");
  return operand(1);
}

Type TypingRules::cast() const {
  arity(1, 1);
  const Type &from = numbers(0);
  require(from.dtype != stated->dtype, "the operand is {} already",
          name(from.dtype));
  require(attributes.rounding == Rounding::Unstated ||
              (isFloat(from.dtype) && isFloat(stated->dtype)),
          "only a cast between floats takes a rounding mode");
  return from.withDType(stated->dtype);
}

Type TypingRules::bitcast() const {
  require(bitWidth(cast().dtype) == bitWidth(operand(0).dtype),
          "both dtypes must have the same width");
  return cast();
}

Type TypingRules::dot() const {
  arity(3, 3);
  const Type &left = numbers(0);
  const Type &right = numbers(1);
  require((left.rank() == 2 || left.rank() == 3) && right.rank() == left.rank(),
          "the operands must have rank 2, or both rank 3");
  Shape result = left.shape;
  result.back() = right.shape.back();
  Shape wanted = result;
  wanted[left.rank() - 2] = left.shape.back();
  expect(1, left.withShape(wanted), "the right operand");
  require(attributes.precision == Precision::Ieee || left.dtype == DType::F32,
          "only f32 operands take a precision");
  expect(2, Type::number(accumulatorOf(left.dtype), result), "the accumulator");
  return operand(2);
}

Type TypingRules::scaledDot() const {
  const auto &formats = attributes.factors;
  size_t count = 3 + formats[0].hasScales + formats[1].hasScales;
  arity(count, count);
  for (int side : {0, 1}) {
    require(numbers(side).rank() == 2, "the operands must have rank 2");
    require(!formats[side].packsAcross || operand(side).dtype == DType::U8,
            "only an operand of u8 is packed");
    require(!formats[side].hasScales || bitWidth(operand(side).dtype) == 8,
            "an operand of 16 bits has no scales");
  }
  Shape left = unpackedShape(program, op, 0),
        right = unpackedShape(program, op, 1);
  int64_t depth = left[1];
  require(right[0] == depth,
          "the left operand has a depth of {}, and the right one of {}", depth,
          right[0]);
  Shape result = {left[0], right[1]};
  expect(2, Type::number(DType::F32, result), "the accumulator");
  if (count == 3)
    return operand(2);

  DType scale = operand(3).dtype;
  require(scale == DType::U8 || scale == DType::F8E4M3,
          "scales are u8 or f8e4m3, not {}", name(scale));
  int64_t group = scaleGroup(scale);
  require(depth >= group, "scales of {} need a depth of at least {}",
          name(scale), group);
  for (size_t index = 3; int side : {0, 1})
    if (formats[side].hasScales)
      expect(index++, Type::number(scale, {result[side], depth / group}),
             side == 0 ? "'scale_a'" : "'scale_b'");
  return operand(2);
}

Type TypingRules::reduce() const {
  Type type = alongAxis();
  type.shape.erase(type.shape.begin() + attributes.axis);
  return type;
}

Type TypingRules::histogram() const {
  arity(1, 2);
  require(numbers(0).rank() == 1 && stated->rank() == 1,
          "the operand and the result must have rank 1");
  expect(1, operand(0).withDType(DType::I1), "the mask");
  return operand(0).withShape(stated->shape);
}

Type TypingRules::sort() const {
  Type type = alongAxis();
  if (op.kind == OpKind::Sort)
    return type;
  require(!attributes.reverse, "it has no attribute 'reverse'");
  require(stated->rank() == type.rank() &&
              stated->shape.back() <= type.shape.back(),
          "it keeps the rank, and at most {} of the last axis",
          type.shape.back());
  type.shape.back() = stated->shape.back();
  return type;
}

Type TypingRules::random() const {
  arity(2, 2);
  require(numbers(0).isScalar(), "the seed must be a scalar");
  Type type = Type::number(DType::I32, operand(1).shape);
  expect(1, type, "the offsets");
  return type.withDType(op.kind == OpKind::Rand ? DType::F32 : DType::U32);
}

} // namespace tilefuzz::program
