// Legalises for Gluon, and orders the accesses that layouts would set racing.

#include "harness/targets/gluon/Prepare.h"

#include "harness/emit/Contention.h"
#include "harness/emit/Legalize.h"
#include "harness/targets/gluon/Dots.h"
#include "program/Advice.h"
#include "program/edit/Rewrite.h"

#include <deque>

namespace tilefuzz::harness::gluon {

using namespace program;

/// Each access through a window becomes one through pointers, which keeps its
/// advice.
static Program legalize(const Program &source) {
  std::deque<Advice> ofAccesses;
  walk(source.body, [&](const Op &op) {
    if (emit::accessesMemory(op))
      ofAccesses.push_back(op.attributes.advice);
  });
  Program program = emit::legalize(source, {.blockPointers = false,
                                            .descriptors = false,
                                            .flip = false,
                                            .argReduce = false,
                                            .scalarJoin = false,
                                            .loopStages = false,
                                            .loopUnroll = false,
                                            .loopFlatten = false,
                                            .loopSpecialize = false});
  walk(program.body, [&](Op &op) {
    if (!emit::accessesMemory(op))
      return;
    op.attributes.advice = std::move(ofAccesses.front());
    ofAccesses.pop_front();
  });
  return program;
}

/// A dot of rank 3, as dots of rank 2.
static ValueId splitBatch(Program &program, std::vector<Op> &ops,
                          const Values &operands, Precision precision) {
  Builder builder(program, ops);
  auto reshape = [&](ValueId x, const Shape &shape) {
    return builder.emit(OpKind::Reshape, {x}, {},
                        program.typeOf(x).withShape(shape));
  };
  const Shape shape = program.typeOf(operands[2]).shape;
  std::array<Values, 2> parts;
  for (ValueId operand : operands) {
    const Shape own = program.typeOf(operand).shape;
    if (shape[0] == 1) {
      parts[0].push_back(reshape(operand, {own[1], own[2]}));
      continue;
    }
    ValueId pairs = builder.emit(
        OpKind::Transpose, {reshape(operand, {2, own[0] / 2, own[1], own[2]})},
        {.order = {1, 2, 3, 0}});
    const Op &split = ops.emplace_back(makeOp(program, OpKind::Split, {pairs}));
    for (int half : {0, 1})
      parts[half].push_back(split.results[half]);
  }
  if (shape[0] == 1)
    return reshape(
        builder.emit(OpKind::Dot, parts[0], {.precision = precision}), shape);
  ValueId joined = builder.emit(
      OpKind::Join, {splitBatch(program, ops, parts[0], precision),
                     splitBatch(program, ops, parts[1], precision)});
  return reshape(
      builder.emit(OpKind::Transpose, {joined}, {.order = {3, 0, 1, 2}}),
      shape);
}

static void splitBatches(Program &program, Arch arch) {
  rewriteOps(program.body, [&](Op &op, std::vector<Op> &before) {
    if (op.kind != OpKind::Dot || program.typeOf(op.result()).rank() != 3 ||
        planDot(program, op, planOf(op), arch).accumulator.kind !=
            Layout::Kind::Blocked)
      return true;
    splitBatch(program, before, op.operands, op.attributes.precision);
    before.back().results = op.results;
    before.back().attributes.advice = op.attributes.advice;
    return false;
  });
}

/// The language orders two accesses by one lane. But two ops may give that lane
/// to different threads, and one op to several, so a barrier must part them.
static void orderAccesses(Program &program) {
  std::set<ValueId> contended = emit::contendedPointers(program);
  rewriteOps(program.body, [&](Op &op, std::vector<Op> &before) {
    if (emit::accessesMemory(op) && contended.contains(op.operands[0]))
      before.push_back(makeOp(program, OpKind::Barrier, {}));
    return true;
  });
}

Program prepare(Program program, Arch arch, const Dialect &dialect) {
  program.launch.ctas = 1;
  std::erase_if(program.launch.advice, [](const auto &piece) {
    return piece.first != AdviceKind::Reparse;
  });
  walk(program.body, [](Op &op) {
    Plan plan = planOf(op);
    op.attributes.advice.clear();
    setPlan(op, plan);
  });
  program = legalize(program);
  if (!dialect.batchedFma)
    splitBatches(program, arch);
  orderAccesses(program);
  return program;
}

} // namespace tilefuzz::harness::gluon
