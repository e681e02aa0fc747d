// Inlines, peels, unrolls and shortens loops, and drops what they carry.

#include "harness/triage/minimizer/FreshBuffers.h"
#include "harness/triage/minimizer/Rewrite.h"

namespace tilefuzz::harness::minimizer {

/// Unrolling doubles a body, which pays only if that is small.
static constexpr size_t mostOpsToUnroll = 32;

/// Replaces the loop by its first `trips` trips, whatever its upper bound.
static void replaceByTrips(Program &program, const Op &original, int trips) {
  Renaming results;
  rewriteOps(program.body, [&](Op &op, std::vector<Op> &before) {
    if (op.kind != original.kind || anchorOf(op) != anchorOf(original))
      return true;
    ForOperands loop(op);
    Values arguments = {loop.from};
    llvm::append_range(arguments, loop.initial);
    for (int trip = 1; trip <= trips; ++trip) {
      Renaming renaming;
      for (auto [argument, value] :
           llvm::zip_equal(loop.body.arguments, arguments))
        renaming[argument] = value;
      for (const Op &inner : loop.body.ops)
        before.push_back(cloneOp(program, inner, renaming));
      arguments = {Builder(program, before)
                       .emit(OpKind::Add, {arguments[0], loop.step})};
      for (ValueId yielded : loop.body.yields)
        arguments.push_back(renamed(renaming, yielded));
    }
    for (auto [index, result] : llvm::enumerate(op.results))
      results[result] = arguments[index + 1];
    return false;
  });
  forEachUse(program.body, [&](ValueId &use) { use = renamed(results, use); });
}

/// Starts the loop with the counter and the numbers of its last trip.
static void startAtLastTrip(const Subject &subject, Program &program,
                            const Op &original) {
  changeOp(program, original, [&](Op &op, Builder &builder) {
    for (auto [index, argument] : llvm::enumerate(op.regions[0].arguments)) {
      llvm::ArrayRef<Sample> samples = subject.trace().samples(argument);
      if (samples.empty())
        continue;
      const Sample &last = samples.back();
      if (index == 0)
        op.operands[0] =
            builder.index(static_cast<int32_t>(last.moment.back()));
      else
        op.operands[index + 2] = builder.emit(
            OpKind::Load, {freshAddress(program, builder, last.tile.type,
                                        Recipe::values(last.elements()), {})});
    }
  });
}

void inlineLoops(const Subject &subject, Edits &edits) {
  for (const Op *loop : subject.graph.loops) {
    edits.push_back(
        {fmt::format("first trip {}", anchorOf(*loop)),
         [=](Program &program) { replaceByTrips(program, *loop, 1); }});
    edits.push_back({fmt::format("last trip {}", anchorOf(*loop)),
                     [&subject, loop](Program &program) {
                       startAtLastTrip(subject, program, *loop);
                       replaceByTrips(program, *loop, 1);
                     }});
  }
}

void unrollLoops(const Subject &subject, Edits &edits) {
  for (const Op *loop : subject.graph.loops)
    if (loop->regions[0].ops.size() <= mostOpsToUnroll)
      edits.push_back(
          {fmt::format("two trips {}", anchorOf(*loop)),
           [=](Program &program) { replaceByTrips(program, *loop, 2); }});
}

void dropCarries(const Subject &subject, Edits &edits) {
  for (const Op *op : subject.graph.loops) {
    ForOperands loop(*op);
    for (auto [carried, initial] : llvm::zip_equal(loop.carried, loop.initial))
      edits.push_back({fmt::format("drop carry {}", carried),
                       [from = carried, to = initial](Program &program) {
                         replaceUses(program, from, to);
                       }});
  }
}

static void setBounds(Program &program, const Op &loop,
                      std::array<int64_t, 3> bounds) {
  changeOp(program, loop, [&](Op &op, Builder &builder) {
    for (auto [index, bound] : llvm::enumerate(bounds))
      op.operands[index] = builder.index(static_cast<int32_t>(bound));
  });
}

void shortenLoops(const Subject &subject, Edits &edits) {
  for (const Op *loop : subject.graph.loops) {
    auto propose = [&](int64_t from, int64_t step, int64_t trips) {
      edits.push_back({fmt::format("loop {} from {} step {} trips {}",
                                   anchorOf(*loop), from, step, trips),
                       [=](Program &program) {
                         setBounds(program, *loop,
                                   {from, from + step * trips, step});
                       }});
    };
    for (int64_t trips : {1, 2})
      propose(0, 1, trips);
    llvm::ArrayRef<Sample> samples = subject.trace().samples(anchorOf(*loop));
    if (samples.size() < 2)
      continue;
    int64_t first = samples[0].moment.back();
    for (int64_t trips : {int64_t(2), int64_t(samples.size() + 1) / 2})
      propose(first, samples[1].moment.back() - first, trips);
  }
}

} // namespace tilefuzz::harness::minimizer
