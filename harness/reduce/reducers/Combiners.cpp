// Turns combiners into plain sums, and drops their tiles.

#include "harness/reduce/FreshBuffers.h"
#include "harness/reduce/Size.h"
#include "program/edit/Rewrite.h"

namespace tilefuzz::harness::minimizer {

/// Makes the combiner add up each tile by itself.
static void sumEachTile(Program &program, Op &op) {
  Block &combiner = op.regions[0];
  combiner.ops.clear();
  for (auto [index, yielded] : llvm::enumerate(combiner.yields)) {
    ValueId left = combiner.arguments[index];
    ValueId right = combiner.arguments[index + op.results.size()];
    yielded = Builder(program, combiner.ops)
                  .emit(plainSum(program.typeOf(left).dtype), {left, right});
  }
}

static Values reduceBySum(Program &program, const Op &op,
                          std::vector<Op> &before) {
  Values sums;
  for (ValueId tile : op.operands)
    sums.push_back(
        Builder(program, before)
            .emit(OpKind::ReduceSum, {tile}, {.axis = op.attributes.axis}));
  return sums;
}

/// What is left is valid only if no other yield needs this tile.
static void dropTile(const Subject &subject, Program &program,
                     const Op &original, size_t index) {
  replaceByLoad(subject, program, original.results[index]);
  changeOp(program, original, [&](Op &op, Builder &) {
    Block &combiner = op.regions[0];
    combiner.arguments.erase(combiner.arguments.begin() + op.results.size() +
                             index);
    for (Values *values :
         {&op.operands, &op.results, &combiner.arguments, &combiner.yields})
      values->erase(values->begin() + index);
  });
}

void simplifyCombiners(const Subject &subject, Edits &edits) {
  for (const Op *original : subject.graph.combines) {
    auto propose = [&](std::string_view what,
                       std::function<void(Program &)> apply) {
      edits.push_back({fmt::format("{} of {}", what, anchorOf(*original)),
                       std::move(apply)});
    };
    if (original->kind == OpKind::Reduce)
      propose("reduce_sum instead", [=](Program &program) {
        replaceOp(program, *original, [&](Op &op, std::vector<Op> &before) {
          return reduceBySum(program, op, before);
        });
      });
    propose("plain combiner", [=](Program &program) {
      changeOp(program, *original,
               [&](Op &op, Builder &) { sumEachTile(program, op); });
    });
    if (original->results.size() > 1)
      for (size_t index = original->results.size(); index-- > 0;)
        propose(fmt::format("drop tile {}", index),
                [=, &subject](Program &program) {
                  dropTile(subject, program, *original, index);
                });
  }
}

} // namespace tilefuzz::harness::minimizer
