// Inlines, peels, unrolls and shortens loops, and drops what they carry.

#include "harness/reduce/FreshBuffers.h"
#include "program/edit/Rewrite.h"

namespace tilefuzz::harness::minimizer {

/// Unrolling doubles a body, which pays only if that is small.
static constexpr size_t mostOpsToUnroll = 32;

/// Replaces the loop by its first `trips` trips, whatever its upper bound or
/// its conditions.
static void replaceByTrips(Program &program, const Op &original, int trips) {
  replaceOp(program, original, [&](Op &op, std::vector<Op> &before) {
    Carries loop(op);
    Values carried(loop.initial);
    ValueId counter = op.operands[0];
    for (int trip = 1; trip <= trips; ++trip) {
      Renaming renaming;
      if (op.kind == OpKind::For) {
        ForOperands bounds(op);
        renaming[bounds.counter] = counter;
        counter =
            Builder(program, before).emit(OpKind::Add, {counter, bounds.step});
      }
      for (auto [argument, value] : llvm::zip_equal(loop.carried, carried))
        renaming[argument] = value;
      for (const Op &inner : op.regions[0].ops)
        before.push_back(cloneOp(program, inner, renaming));
      for (auto [value, next] : llvm::zip_equal(carried, loop.next))
        value = renamed(renaming, next);
    }
    return carried;
  });
}

/// Starts the loop with the counter and the numbers of its last trip.
static void startAtLastTrip(const Subject &subject, Program &program,
                            const Op &original) {
  changeOp(program, original, [&](Op &op, Builder &builder) {
    Values &arguments = op.regions[0].arguments;
    for (auto [index, argument] : llvm::enumerate(arguments)) {
      llvm::ArrayRef<Sample> samples = subject.trace().samples(argument);
      if (samples.empty())
        continue;
      const Sample &last = samples.back();
      if (op.kind == OpKind::For && index == 0)
        op.operands[0] =
            builder.index(static_cast<int32_t>(last.moment.back()));
      else
        op.operands[op.operands.size() - arguments.size() + index] =
            builder.emit(OpKind::Load,
                         {freshAddress(program, builder, last.tile.type,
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
    if (loop->kind == OpKind::While)
      edits.push_back(
          {fmt::format("no trip {}", anchorOf(*loop)),
           [=](Program &program) { replaceByTrips(program, *loop, 0); }});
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
    Carries loop(*op);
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

static void shortenFor(const Subject &subject, const Op *loop, Edits &edits) {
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
    return;
  int64_t first = samples[0].moment.back();
  for (int64_t trips : {int64_t(2), int64_t(samples.size() + 1) / 2})
    propose(first, samples[1].moment.back() - first, trips);
}

static void shortenWhile(const Op *loop, Edits &edits) {
  for (int trips : {1, 0})
    edits.push_back({fmt::format("while {} trips {}", anchorOf(*loop), trips),
                     [=](Program &program) {
                       changeOp(program, *loop, [&](Op &op, Builder &builder) {
                         Type flag = Type::number(DType::I1);
                         op.operands[0] = builder.constant(flag, trips);
                         op.regions[0].yields[0] = builder.constant(flag, 0);
                       });
                     }});
}

void shortenLoops(const Subject &subject, Edits &edits) {
  for (const Op *loop : subject.graph.loops)
    if (loop->kind == OpKind::For)
      shortenFor(subject, loop, edits);
    else
      shortenWhile(loop, edits);
}

} // namespace tilefuzz::harness::minimizer
