// Makes ops, typed by the rules of Typing.h.

#include "program/Builder.h"

#include "program/Typing.h"

namespace tilefuzz::program {

/// The order that a `transpose` or `block_ptr` has when none is given.
static void fillDefaultOrder(const Program &program, Op &op,
                             const std::optional<Type> &stated) {
  if (!op.attributes.order.empty())
    return;
  if (op.kind == OpKind::Transpose && !op.operands.empty())
    op.attributes.order =
        defaultOrder(op.kind, program.typeOf(op.operands[0]).rank());
  if (op.kind == OpKind::BlockPtr && stated)
    op.attributes.order = defaultOrder(op.kind, stated->rank());
}

static Op withResults(Program &program, Op op,
                      const std::optional<Type> &stated) {
  for (Type &type : inferTypes(program, op, stated))
    op.results.push_back(program.addValue(std::move(type)));
  return op;
}

Op makeIf(Program &program, ValueId condition, Block thenBlock,
          Block elseBlock) {
  Op op{OpKind::If, {condition}};
  op.regions.push_back(std::move(thenBlock));
  op.regions.push_back(std::move(elseBlock));
  return withResults(program, std::move(op), {});
}

Op makeOp(Program &program, OpKind kind, Values operands, Attributes attributes,
          const std::optional<Type> &stated) {
  Op op{kind, std::move(operands), std::move(attributes)};
  fillDefaultOrder(program, op, stated);
  return withResults(program, std::move(op), stated);
}

ValueId Builder::emit(OpKind kind, Values operands, Attributes attributes,
                      const std::optional<Type> &stated) {
  ops.push_back(makeOp(program, kind, std::move(operands),
                       std::move(attributes), stated));
  return ops.back().result();
}

void Builder::store(OpKind kind, Values operands, Attributes attributes) {
  ops.push_back(
      makeOp(program, kind, std::move(operands), std::move(attributes)));
}

ValueId Builder::constant(const Type &type, double value) {
  return emit(OpKind::Const, {}, {.literal = encodeNumber(type.dtype, value)},
              type);
}

ValueId Builder::range(int64_t extent, int32_t start) {
  return emit(OpKind::Range, {}, {.start = start},
              Type::number(DType::I32, {extent}));
}

ValueId Builder::cast(ValueId value, DType dtype) {
  const Type &type = program.typeOf(value);
  if (type.dtype == dtype)
    return value;
  return emit(OpKind::Cast, {value}, {}, type.withDType(dtype));
}

ValueId Builder::spread(ValueId value, const Shape &shape) {
  const Type &type = program.typeOf(value);
  if (type.shape == shape)
    return value;
  return emit(type.isScalar() ? OpKind::Splat : OpKind::Broadcast, {value}, {},
              type.withShape(shape));
}

ValueId Builder::spreadAlong(ValueId vector, int axis, const Shape &shape) {
  // `shape` may belong to a type that the expansions move.
  const Shape wanted(shape.begin(), shape.end());
  for (int other = 0; other < static_cast<int>(wanted.size()); ++other)
    if (other != axis)
      vector = emit(OpKind::Expand, {vector}, {.axis = other});
  return spread(vector, wanted);
}

} // namespace tilefuzz::program
