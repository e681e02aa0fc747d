// Replaces single ops whose Triton namesakes are missing or mean another thing.

#include "harness/targets/triton/Legalize.h"

#include "program/Analysis.h"

namespace tilefuzz::harness::triton {

using namespace program;

namespace {

class Legalizer {
public:
  Legalizer(Program &program, Route route, const Dialect &dialect)
      : program(program), route(route), dialect(dialect) {}

  void rewrite(Block &block) {
    std::vector<Op> ops;
    for (Op &op : block.ops) {
      Builder builder(program, ops);
      if (op.kind == OpKind::Const && program.typeOf(op.result()) == Type())
        indices[op.result()] = decodeInteger(DType::I32, op.attributes.literal);
      if (op.kind == OpKind::For && route == Route::Ir)
        countUpward(builder, op);
      for (Block &region : op.regions)
        rewrite(region);
      // The last op of a replacement takes over the result, and so its uses.
      if (replace(builder, op))
        ops.back().results = op.results;
      else
        ops.push_back(std::move(op));
    }
    block.ops = std::move(ops);
  }

private:
  Program &program;
  Route route;
  const Dialect &dialect;
  /// The scalar i32 constants seen so far.
  std::map<ValueId, int64_t> indices;

  std::optional<ValueId> replace(Builder &builder, const Op &op) {
    if (op.results.size() != 1)
      return std::nullopt;
    const Type type = program.typeOf(op.result());
    if (op.kind == OpKind::Cast)
      return emitCast(program, builder, route, op.operands[0], type.dtype,
                      op.attributes.rounding);
    if (op.kind == OpKind::Neg && isFloat(type.dtype) && !dialect.floatNegation)
      return builder.emit(OpKind::Mul,
                          {op.operands[0], builder.constant(type, -1)});
    bool isFunction = op.form() == OpForm::Unary && op.kind != OpKind::Neg;
    bool isHalf = isFloat(type.dtype) && bitWidth(type.dtype) == 16;
    if (isHalf && (op.kind == OpKind::Div || isFunction))
      return computeAsF32(builder, op, type.dtype);
    return std::nullopt;
  }

  /// Triton has no division or math functions on 16-bit floats.
  static ValueId computeAsF32(Builder &builder, const Op &op, DType half) {
    Values wide;
    for (ValueId operand : op.operands)
      wide.push_back(builder.cast(operand, DType::F32));
    return builder.cast(builder.emit(op.kind, wide), half);
  }

  /// `scf.for` needs a positive step. The body mirrors the new counter.
  void countUpward(Builder &builder, Op &loop) {
    const ForOperands old(loop);
    auto step = indices.find(old.step);
    if (step == indices.end() || step->second >= 0)
      return;
    loop.operands[0] = old.to;
    loop.operands[1] = old.from;
    loop.operands[2] = builder.index(
        static_cast<int32_t>(std::min<int64_t>(-step->second, INT32_MAX)));

    Block &body = loop.regions[0];
    body.arguments[0] = program.addValue(Type());
    std::vector<Op> mirror;
    Builder inside(program, mirror);
    ValueId done = inside.emit(OpKind::Sub, {body.arguments[0], old.to});
    inside.emit(OpKind::Sub, {old.from, done});
    mirror.back().results = {old.counter};
    body.ops.insert(body.ops.begin(), mirror.begin(), mirror.end());
  }
};

} // namespace

Program legalize(Program program, Route route, const Dialect &dialect) {
  if (!dialect.blockPointers)
    lowerBlockPointers(program);
  Legalizer(program, route, dialect).rewrite(program.body);
  return program;
}

} // namespace tilefuzz::harness::triton
