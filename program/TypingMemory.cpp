// The typing rules of pointers, block pointers and descriptors.

#include "program/Limits.h"
#include "program/TypingRules.h"

namespace tilefuzz::program {

const Type &TypingRules::pointers() const {
  return operandOf(Type::Kind::Pointer, 0, "pointers");
}

Type TypingRules::pointee() const {
  return Type::number(pointers().dtype, pointers().shape);
}

Type TypingRules::addPtr() const {
  arity(2, 2);
  DType width = operand(1).dtype == DType::I64 ? DType::I64 : DType::I32;
  expect(1, Type::number(width, pointers().shape), "the offsets");
  return operand(0);
}

Type TypingRules::load() const {
  arity(1, 3);
  expect(1, pointee().withDType(DType::I1), "the mask");
  expect(2, pointee(), "'other'");
  return pointee();
}

void TypingRules::store() const {
  arity(2, 3);
  expect(1, pointee(), "the value");
  numbers(1);
  expect(2, pointee().withDType(DType::I1), "the mask");
}

std::vector<Type> TypingRules::atomic() const {
  if (op.kind == OpKind::AtomicCas) {
    arity(3, 3);
    expect(1, pointee(), "the value");
    expect(2, numbers(1), "the expected value");
  } else {
    store();
  }
  return attributes.fetches ? std::vector{pointee()} : std::vector<Type>();
}

const Type &TypingRules::window() const {
  return operandOf(Type::Kind::BlockPointer, 0, "a block pointer");
}

Type TypingRules::blockPtr() const {
  require(stated->isBlockPointer() && !stated->isScalar(),
          "the result must be a block pointer, as in 'block<f16>[32, 64]'");
  require(op.operands.size() == 1 + 3 * stated->shape.size(),
          "shape, strides and offsets must each have {} entries",
          stated->rank());
  expect(0, Type::pointer(stated->dtype), "the base");
  indicesFrom(1, op.operands.size(), "each extent, stride and offset");
  orderOfRank(stated->rank());
  return *stated;
}

Type TypingRules::advance() const {
  arity(1, 1 + limits::rank);
  require(op.operands.size() == 1 + window().shape.size(),
          "it needs {} offsets", window().rank());
  indicesFrom(1, op.operands.size(), "each offset");
  return window();
}

Type TypingRules::checkedWindow() const {
  int previous = -1;
  for (int axis : attributes.checkedAxes) {
    require(axis > previous && axis < window().rank(),
            "checked axes must be distinct, and from 0 to {}",
            window().rank() - 1);
    previous = axis;
  }
  return Type::number(window().dtype, window().shape);
}

Type TypingRules::loadBlock() const {
  arity(1, 1);
  require(attributes.padding != Padding::NaN || isFloat(window().dtype),
          "only floats can be padded with NaN");
  return checkedWindow();
}

Type TypingRules::descriptor() const {
  require(stated->isDescriptor() && !stated->isScalar(),
          "the result must be a descriptor, as in 'desc<f16>[32, 64]'");
  require(stated->rank() <= 5, "a tensor map has at most 5 axes");
  require(op.operands.size() == 1 + 2 * stated->shape.size(),
          "shape and strides must each have {} entries", stated->rank());
  require(info(op.kind).dtypes.contains(stated->dtype),
          "it is not defined on {}", name(stated->dtype));
  require(stated->shape.back() * byteSize(stated->dtype) >= 16,
          "the window's last axis must span at least 16 bytes");
  expect(0, Type::pointer(stated->dtype), "the base");
  indicesFrom(1, op.operands.size(), "each extent and stride");
  return *stated;
}

Type TypingRules::described(size_t firstOffset) const {
  arity(firstOffset, SIZE_MAX);
  const Type &type = operandOf(Type::Kind::Descriptor, 0, "a descriptor");
  require(op.operands.size() == firstOffset + type.shape.size(),
          "it needs {} offsets", type.rank());
  require(info(op.kind).dtypes.contains(type.dtype), "it is not defined on {}",
          name(type.dtype));
  if (picksRows(op.kind))
    return pickedRows(firstOffset);
  indicesFrom(firstOffset, op.operands.size(), "each offset");
  return Type::number(type.dtype, type.shape);
}

Type TypingRules::pickedRows(size_t firstOffset) const {
  const Type &window = operand(0), &rows = operand(firstOffset);
  require(window.rank() == 2 && window.shape[0] == 1 &&
              window.shape[1] * byteSize(window.dtype) >=
                  limits::leastPickedBytes,
          "the descriptor's window must be one row of at least {} bytes",
          limits::leastPickedBytes);
  require(rows.rank() == 1 && rows == Type::number(DType::I32, rows.shape) &&
              rows.shape[0] >= limits::leastPickedRows,
          "the first offset must be an i32 tile of rank 1 and at least {} "
          "rows, not {}",
          limits::leastPickedRows, toString(rows));
  expect(firstOffset + 1, Type(), "the last offset");
  return Type::number(window.dtype, {rows.shape[0], window.shape[1]});
}

} // namespace tilefuzz::program
