// Replaces loops with steps, combiners, reverse scans and narrow `fma`s.

#include "harness/targets/pallas/Prepare.h"

#include "program/Builder.h"
#include "program/edit/Rewrite.h"

#include <map>

namespace tilefuzz::harness::pallas {

using namespace program;

std::optional<OpKind> plainReduction(const Op &op) {
  const Block &combiner = op.regions[0];
  if (op.operands.size() != 1 || combiner.ops.size() != 1)
    return std::nullopt;
  const Op &only = combiner.ops[0];
  if (only.results != combiner.yields ||
      !std::ranges::is_permutation(only.operands, combiner.arguments))
    return std::nullopt;
  for (auto [kind, reduction] : {std::pair{OpKind::Add, OpKind::ReduceSum},
                                 {OpKind::Min, OpKind::ReduceMin},
                                 {OpKind::Max, OpKind::ReduceMax}})
    if (only.kind == kind)
      return reduction;
  return std::nullopt;
}

namespace {

class Preparer {
public:
  explicit Preparer(Program &program) : program(program) {}

  void rewrite(Block &block) {
    std::vector<Op> ops;
    Builder builder(program, ops);
    for (Op &op : block.ops) {
      if (op.kind == OpKind::Const && program.typeOf(op.result()) == Type())
        indices[op.result()] = decodeInteger(DType::I32, op.attributes.literal);
      for (Block &region : op.regions)
        rewrite(region);
      Values results = op.results;
      if (op.kind == OpKind::For)
        countTrips(builder, op);
      if (op.kind == OpKind::Fma)
        fuseOnWideTiles(builder, op);
      else if (op.kind == OpKind::Reduce)
        builder.emit(plainReduction(op).value(), op.operands,
                     {.axis = op.attributes.axis});
      else if (op.kind == OpKind::Scan && op.attributes.reverse)
        scanFlipped(builder, ops, std::move(op));
      else
        ops.push_back(std::move(op));
      // The last op of a replacement takes over the results, and so their uses.
      ops.back().results = results;
    }
    block.ops = std::move(ops);
  }

private:
  Program &program;
  /// The scalar i32 constants seen so far.
  std::map<ValueId, int64_t> indices;

  /// JAX has no such op, and its inline assembly takes no scalars.
  void fuseOnWideTiles(Builder &builder, const Op &op) {
    const Type type = program.typeOf(op.result());
    Values wide;
    for (ValueId operand : op.operands)
      wide.push_back(builder.spread(
          builder.cast(operand,
                       bitWidth(type.dtype) < 32 ? DType::F32 : type.dtype),
          type.isScalar() ? Shape{1} : type.shape));
    ValueId result = builder.emit(OpKind::Fma, wide);
    if (type.isScalar())
      result = builder.emit(OpKind::ReduceMax, {result});
    builder.cast(result, type.dtype);
  }

  void scanFlipped(Builder &builder, std::vector<Op> &ops, Op scan) {
    const Attributes along = {.axis = scan.attributes.axis};
    scan.operands[0] = builder.emit(OpKind::Flip, scan.operands, along);
    scan.attributes.reverse = false;
    scan.results = {program.addValue(Type(program.typeOf(scan.result())))};
    ValueId sums = ops.emplace_back(std::move(scan)).result();
    builder.emit(OpKind::Flip, {sums}, along);
  }

  /// In 64 bits, since the distance between the bounds may not fit in 32.
  ValueId tripsOf(Builder &builder, const ForOperands &loop, bool isDownward) {
    if (indices.contains(loop.from) && indices.contains(loop.to) &&
        indices.contains(loop.step)) {
      int64_t step = indices[loop.step];
      int64_t distance =
          indices[loop.to] - indices[loop.from] + step + (isDownward ? 1 : -1);
      // A loop with a step of zero is defined if it is never reached.
      return builder.index(static_cast<int32_t>(
          step == 0 ? 0 : std::clamp<int64_t>(distance / step, 0, INT32_MAX)));
    }
    auto wide = [&](ValueId value) { return builder.cast(value, DType::I64); };
    auto constant = [&](double value) {
      return builder.constant(Type::number(DType::I64), value);
    };
    ValueId step = wide(loop.step);
    ValueId to = wide(loop.to);
    ValueId distance = builder.emit(OpKind::Sub, {to, wide(loop.from)});
    distance = builder.emit(OpKind::Add, {distance, step});
    distance =
        builder.emit(OpKind::Add, {distance, constant(isDownward ? 1 : -1)});
    ValueId trips = builder.emit(OpKind::Div, {distance, step});
    return builder.cast(builder.emit(OpKind::Max, {trips, constant(0)}),
                        DType::I32);
  }

  /// `lax.fori_loop` has no step. The body works out the old counter.
  void countTrips(Builder &builder, Op &loop) {
    const ForOperands old(loop);
    auto step = indices.find(old.step);
    if (step != indices.end() && step->second == 1)
      return;
    ValueId trips =
        tripsOf(builder, old, step != indices.end() && step->second < 0);
    loop.operands[0] = builder.index(0);
    loop.operands[1] = trips;
    loop.operands[2] = builder.index(1);

    Block &body = loop.regions[0];
    body.arguments[0] = program.addValue(Type(), "trip");
    std::vector<Op> counting;
    Builder inside(program, counting);
    inside.emit(
        OpKind::Add,
        {old.from, inside.emit(OpKind::Mul, {body.arguments[0], old.step})});
    counting.back().results = {old.counter};
    body.ops.insert(body.ops.begin(), counting.begin(), counting.end());
  }
};

} // namespace

Program prepare(Program program) {
  // Pallas has no assumptions, and a defined program means the same without.
  rewriteOps(program.body,
             [](Op &op, auto &) { return op.kind != OpKind::Assume; });
  Preparer(program).rewrite(program.body);
  return program;
}

} // namespace tilefuzz::harness::pallas
