// Reductions and scans, one bit of the axis at a time.
//
// The totals start as the elements. Each step pairs the totals whose indices
// differ only in one bit, and combines each pair into one. Its halves are two
// registers, or a shuffle apart, or else they first meet in shared memory. When
// no bit is left, the totals are the reduction.
//
// A scan takes the bits from the lowest up, so each total covers a run of
// neighbours. It also keeps each element's prefix within its run. When two runs
// join, the total of the earlier goes in front of the prefixes of the later:
//
//              totals                prefixes
//   at first   a   b   c   d         a   b    c     d
//   bit 1      ab      cd            a   ab   c     cd
//   bit 2      abcd                  a   ab   abc   abcd
//
// Every thread that holds a total combines the same halves in the same order.
// So the copies of a result agree bit for bit, whatever the combiner.

#include "compiler/lowering/Lowering.h"

using namespace mlir;

namespace tilefuzz::compiler {
namespace {

/// An element of each operand.
using Tuple = SmallVector<Value, 2>;
/// A tuple for each register.
using Tuples = std::vector<Tuple>;

/// The two sides of a step, for each register of the totals that it gives.
struct Halves {
  Tuples earlier, later;
};

class Combination {
public:
  Combination(Emitter &emit, CombiningOpInterface op)
      : emit(emit), op(op), layout(layoutOf(op->getOperand(0).getType())),
        isReversed(isa<ScanOp>(op) && cast<ScanOp>(op).getReverse()) {}

  Registers run() {
    Tuples totals(layout.registers.size());
    for (Value operand : op->getOperands())
      appendColumn(totals, emit.registersOf(operand));
    Tuples prefixes = totals;
    for (const CombiningStep &step : planSteps(op)) {
      const Layout &held = step.gathering.to;
      Halves halves = halve(gather(step.gathering, totals), held, step.bit);
      if (isa<ScanOp>(op))
        extend(prefixes, halves.earlier, held.without(step.bit), step.bit);
      totals.clear();
      for (auto [earlier, later] :
           llvm::zip_equal(halves.earlier, halves.later))
        totals.push_back(combine(earlier, later));
    }
    Registers results;
    for (size_t operand = 0; operand < op->getNumOperands(); ++operand)
      results.append(column(isa<ScanOp>(op) ? prefixes : totals, operand));
    return results;
  }

private:
  Emitter &emit;
  CombiningOpInterface op;
  Layout layout;
  bool isReversed;
  bool hasUsedScratch = false;

  static Registers column(const Tuples &tuples, size_t operand) {
    Registers values;
    for (const Tuple &tuple : tuples)
      values.push_back(tuple[operand]);
    return values;
  }

  static void appendColumn(Tuples &tuples, const Registers &values) {
    for (auto [tuple, value] : llvm::zip_equal(tuples, values))
      tuple.push_back(value);
  }

  Tuple combine(const Tuple &earlier, const Tuple &later) {
    Registers arguments(earlier.begin(), earlier.end());
    arguments.append(later);
    return lowerBlock(emit, op.getCombiner().front(), arguments);
  }

  Tuple choose(Value condition, Tuple ifTrue, const Tuple &ifFalse) {
    for (auto [value, other] : llvm::zip_equal(ifTrue, ifFalse))
      value = emit.make<LLVM::SelectOp>(condition, value, other);
    return ifTrue;
  }

  /// Whether this thread is on the later side of a bit that tells threads
  /// apart.
  Value isLater(uint32_t bit) {
    return emit.make<LLVM::ICmpOp>(
        isReversed ? LLVM::ICmpPredicate::eq : LLVM::ICmpPredicate::ne,
        emit.threadImage(layout.threads().then(LinearMap::packing(bit))),
        emit.i32(0));
  }

  Tuples gather(const Exchange &plan, const Tuples &totals) {
    Tuples gathered(plan.to.registers.size());
    for (size_t operand = 0; operand < op->getNumOperands(); ++operand) {
      if (plan.staging && std::exchange(hasUsedScratch, true))
        emit.barrier();
      appendColumn(gathered, exchange(emit, op, plan, column(totals, operand)));
    }
    return gathered;
  }

  Halves halve(const Tuples &totals, const Layout &held, uint32_t bit) {
    Halves halves;
    if (uint32_t partner = held.registers.preimage(bit)) {
      for (auto [number, total] : llvm::enumerate(totals))
        (bool(number & partner) != isReversed ? halves.later : halves.earlier)
            .push_back(total);
      return halves;
    }
    Value mineIsLater = isLater(bit);
    for (const Tuple &mine : totals) {
      Tuple theirs = mine;
      for (Value &value : theirs)
        value = emit.shuffle(value, held.lanes.preimage(bit));
      halves.earlier.push_back(choose(mineIsLater, theirs, mine));
      halves.later.push_back(choose(mineIsLater, mine, theirs));
    }
    return halves;
  }

  /// Puts `earlier`, which has the layout `held`, in front of the prefixes on
  /// the later side of `bit`.
  void extend(Tuples &prefixes, const Tuples &earlier, const Layout &held,
              uint32_t bit) {
    Value threadIsLater =
        bit & layout.registers.reach() ? Value() : isLater(bit);
    for (auto [number, prefix] : llvm::enumerate(prefixes)) {
      uint32_t index = layout.registers(number);
      const Tuple &front = earlier[held.registers.preimage(index)];
      if (threadIsLater)
        prefix = choose(threadIsLater, combine(front, prefix), prefix);
      else if (bool(index & bit) != isReversed)
        prefix = combine(front, prefix);
    }
  }
};

} // namespace

Registers lower(Emitter &emit, CombiningOpInterface op) {
  return Combination(emit, op).run();
}

} // namespace tilefuzz::compiler
