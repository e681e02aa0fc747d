// The rule for each op, and the fixed point over loops.

#include "compiler/analysis/Regularity.h"

#include "compiler/analysis/Flow.h"

#include <llvm/ADT/TypeSwitch.h>
#include <mlir/IR/Matchers.h>

#include <bit>
#include <numeric>

using namespace mlir;

namespace tilefuzz::compiler {
namespace {

int64_t divisorOf(uint64_t number) {
  return int64_t(1) << std::countr_zero(number | Regularity::largestDivisor);
}

size_t indexBits(Value value) {
  auto tile = dyn_cast<RankedTensorType>(value.getType());
  return tile ? llvm::Log2_64(tile.getNumElements()) : 0;
}

bool isTracked(Value value) {
  return isa<IntegerType, PointerType>(getElementTypeOrSelf(value));
}

/// The modulus of steps, in bits.
unsigned widthOf(Value value) {
  auto integer = dyn_cast<IntegerType>(getElementTypeOrSelf(value));
  return integer ? integer.getWidth() : 32;
}

Regularity unknown(Value value) {
  Regularity x;
  x.steps.resize(indexBits(value));
  return x;
}

Regularity filled(Value tile, Regularity scalar) {
  scalar.steps.assign(indexBits(tile), 0);
  return scalar;
}

/// Keeps the steps for which `keeps` holds, and moves the others to the rest.
Regularity keepSteps(Regularity x,
                     function_ref<bool(uint32_t bit, int64_t step)> keeps) {
  for (auto [position, step] : llvm::enumerate(x.steps))
    if (step && !keeps(1U << position, *step)) {
      x.divisor = std::min(x.divisor, divisorOf(*step));
      step.reset();
    }
  return x;
}

Regularity wrapped(Regularity x, unsigned width) {
  for (std::optional<int64_t> &step : x.steps)
    if (step)
      step = llvm::SignExtend64(*step, width);
  if (x.value)
    x.value = llvm::SignExtend64(*x.value, width);
  return x;
}

/// What holds of a value that is either.
Regularity join(const Regularity &x, const Regularity &y) {
  auto agree = [&](uint32_t bit, int64_t) {
    return x.stepOf(bit) == y.stepOf(bit);
  };
  Regularity either = keepSteps(x, agree);
  either.divisor = std::min(either.divisor, keepSteps(y, agree).divisor);
  if (x.value != y.value)
    either.value.reset();
  return either;
}

Regularity sum(const Regularity &x, const Regularity &y) {
  auto bothHave = [&](uint32_t bit, int64_t) {
    return x.stepOf(bit) && y.stepOf(bit);
  };
  Regularity total = keepSteps(x, bothHave);
  total.divisor = std::min(total.divisor, keepSteps(y, bothHave).divisor);
  for (auto [step, other] : llvm::zip_equal(total.steps, y.steps))
    if (step && other)
      step = uint64_t(*step) + *other;
  total.value.reset();
  return total;
}

Regularity scaled(Regularity x, uint64_t factor) {
  for (std::optional<int64_t> &step : x.steps)
    if (step)
      step = *step * factor;
  x.divisor = divisorOf(x.divisor * factor);
  x.value.reset();
  return x;
}

/// Of any elementwise op: it is constant wherever all its operands are.
Regularity function(Value result, ArrayRef<Regularity> operands) {
  Regularity x = unknown(result);
  for (auto [position, step] : llvm::enumerate(x.steps))
    if (llvm::all_of(operands, [at = position](const Regularity &operand) {
          return operand.steps.empty() || operand.steps[at] == 0;
        }))
      step = 0;
  return x;
}

Regularity product(Value result, const Regularity &x, const Regularity &y) {
  if (x.value || y.value)
    return x.value ? scaled(y, *x.value) : scaled(x, *y.value);
  Regularity z = function(result, {x, y});
  z.divisor = divisorOf(x.alignment() * y.alignment());
  return z;
}

uint32_t maskOfFirst(ArrayRef<uint32_t> bits, size_t count) {
  return std::accumulate(bits.begin(), bits.begin() + count, 0U);
}

/// A step that wrapped is another in a wider type. None wraps within an aligned
/// run.
Regularity widened(const Regularity &x) {
  SmallVector<uint32_t, 8> run = x.run();
  uint32_t safe = maskOfFirst(run, x.alignedRun(run));
  Regularity wide = keepSteps(
      x, [&](uint32_t bit, int64_t step) { return step == 0 || (bit & safe); });
  // Only here do both ways to extend agree.
  if (wide.value < 0)
    wide.value.reset();
  return wide;
}

Regularity converted(CastOp op, const Regularity &x) {
  unsigned from = widthOf(op.getSource()), to = widthOf(op);
  if (!isTracked(op.getSource()) || to == 1)
    return function(op, x);
  return from < to ? widened(x) : x;
}

/// `x < bound` and its negation are the same all along an aligned run of `x`,
/// if the bound is a multiple of the run's length.
Regularity compared(arith::CmpIOp op, Regularity x, Regularity bound) {
  using enum arith::CmpIPredicate;
  Regularity mask = function(op, {x, bound});
  if (llvm::is_contained({sgt, sle, ugt, ule}, op.getPredicate()))
    std::swap(x, bound);
  else if (llvm::is_contained({eq, ne}, op.getPredicate()))
    return mask;
  SmallVector<uint32_t, 8> run = x.run();
  run.truncate(x.alignedRun(run));
  for (uint32_t bit : run) {
    if (!bound.isConstantAlong(bit) || bound.alignment() <= x.stepOf(bit))
      break;
    mask.steps[std::countr_zero(bit)] = 0;
  }
  return mask;
}

Regularity chosen(const Regularity &condition, const Regularity &x,
                  const Regularity &y) {
  return keepSteps(join(x, y), [&](uint32_t bit, int64_t) {
    return condition.steps.empty() || condition.isConstantAlong(bit);
  });
}

Regularity hinted(HintOp op, const Regularity &x) {
  uint32_t inRun = (op.getContiguous() - 1) & ((1U << x.steps.size()) - 1);
  auto isPromised = [&](uint32_t bit) { return x.stepOf(bit) == bit; };
  if (llvm::all_of(bitsOf(inRun), isPromised) &&
      x.alignment(inRun) >= op.getMultiple())
    return x;
  Regularity promised = function(op, x);
  for (uint32_t bit : bitsOf(inRun))
    promised.steps[std::countr_zero(bit)] = bit;
  promised.divisor = std::max(x.alignment(inRun), divisorOf(op.getMultiple()));
  return promised;
}

Regularity viewed(ViewOpInterface op, const Regularity &x) {
  Regularity view = filled(op->getResult(0), x);
  LinearMap source = op.getSourceMap();
  for (auto [position, step] : llvm::enumerate(view.steps))
    if (uint32_t bit = source(1U << position))
      step = x.stepOf(bit);
  return view;
}

Regularity counting(RangeOp op) {
  Regularity x = unknown(op);
  for (auto [position, step] : llvm::enumerate(x.steps))
    step = int64_t(1) << position;
  x.divisor = divisorOf(op.getStart());
  return x;
}

} // namespace

std::optional<int64_t> Regularity::stepOf(uint32_t bit) const {
  return steps[std::countr_zero(bit)];
}

bool Regularity::isConstantAlong(uint32_t bits) const {
  return llvm::all_of(bitsOf(bits),
                      [&](uint32_t bit) { return stepOf(bit) == 0; });
}

SmallVector<uint32_t, 8> Regularity::run() const {
  SmallVector<uint32_t, 8> bits;
  while (true) {
    const auto *next = llvm::find(steps, int64_t(1) << bits.size());
    if (next == steps.end())
      return bits;
    bits.push_back(1U << (next - steps.begin()));
  }
}

int64_t Regularity::alignment(uint32_t bits) const {
  return keepSteps(*this, [&](uint32_t bit, int64_t) { return bit & bits; })
      .divisor;
}

size_t Regularity::alignedRun(ArrayRef<uint32_t> bits) const {
  size_t count = 0;
  while (count < bits.size() && stepOf(bits[count]) == int64_t(1) << count &&
         alignment(maskOfFirst(bits, count + 1)) >= int64_t(2) << count)
    ++count;
  return count;
}

RegularityAnalysis::RegularityAnalysis(KernelOp kernel) {
  std::optional<ArrayRef<int32_t>> divisors = kernel.getDivisors();
  for (BlockArgument argument : kernel.getBody()->getArguments()) {
    Regularity x = unknown(argument);
    if (divisors)
      x.divisor = divisorOf((*divisors)[argument.getArgNumber()]);
    known[argument] = x;
  }
  visit(*kernel.getBody());
}

Regularity RegularityAnalysis::of(Value value) const {
  auto found = known.find(value);
  return found == known.end() ? unknown(value) : found->second;
}

unsigned RegularityAnalysis::vectorWidth(Value pointers, Value mask,
                                         ArrayRef<uint32_t> bits) const {
  unsigned most = widestAccess / elementBytes(pointeesOf(pointers.getType()));
  bits = bits.take_front(llvm::Log2_32(most));
  if (mask)
    bits = bits.take_while([uniform = of(mask)](uint32_t bit) {
      return uniform.isConstantAlong(bit);
    });
  return 1U << of(pointers).alignedRun(bits);
}

void RegularityAnalysis::visit(Block &block) {
  for (Operation &op : block) {
    if (isControlFlow(&op))
      visitControlFlow(&op);
    else
      for (Value result : llvm::make_filter_range(op.getResults(), isTracked)) {
        Regularity x = wrapped(infer(result), widthOf(result));
        known[result] = std::move(x);
      }
  }
}

/// A loop is first taken to carry only its initial values, and is visited again
/// until what it yields tells nothing new.
void RegularityAnalysis::visitControlFlow(Operation *op) {
  if (auto loop = dyn_cast<scf::ForOp>(op)) {
    int64_t divisor =
        std::min(of(loop.getLowerBound()).divisor, of(loop.getStep()).divisor);
    known[loop.getInductionVar()].divisor = divisor;
  }
  for (bool isFirst = true, changed = true; changed; isFirst = false) {
    changed = false;
    for (Region &region : op->getRegions())
      for (Block &block : region) {
        bool isStale = isFirst;
        for (Value argument : carriedArguments(block))
          isStale |= joinSources(argument);
        if (isStale)
          visit(block);
        changed |= isStale;
      }
  }
  for (Value result : op->getResults())
    joinSources(result);
}

bool RegularityAnalysis::joinSources(Value value) {
  if (!isTracked(value))
    return false;
  std::optional<Regularity> before, joined;
  if (known.contains(value))
    before = joined = of(value);
  for (Value source : sourcesOf(value))
    // The others are yielded by a block that has not been visited yet.
    if (known.contains(source))
      joined = joined ? join(*joined, of(source)) : of(source);
  known[value] = joined.value_or(unknown(value));
  return joined != before;
}

Regularity RegularityAnalysis::infer(Value result) const {
  Operation *op = result.getDefiningOp();
  if (APInt number; matchPattern(result, m_ConstantInt(&number)))
    return filled(result, {.divisor = divisorOf(number.getSExtValue()),
                           .value = number.getSExtValue()});
  auto in = llvm::map_to_vector<3>(op->getOperands(),
                                   [&](Value value) { return of(value); });
  return TypeSwitch<Operation *, Regularity>(op)
      .Case([](RangeOp range) { return counting(range); })
      .Case([&](SplatOp) { return filled(result, in[0]); })
      .Case([&](ViewOpInterface view) { return viewed(view, in[0]); })
      .Case([&](ConvertLayoutOp) { return in[0]; })
      .Case([&](HintOp hint) { return hinted(hint, in[0]); })
      .Case([&](CastOp cast) { return converted(cast, in[0]); })
      .Case<arith::AddIOp, AddPtrOp>([&](auto) { return sum(in[0], in[1]); })
      .Case([&](arith::SubIOp) { return sum(in[0], scaled(in[1], -1)); })
      .Case([&](arith::MulIOp) { return product(result, in[0], in[1]); })
      .Case([&](arith::ShLIOp) {
        std::optional<int64_t> count = in[1].value;
        return count ? scaled(in[0], uint64_t(1) << (*count & 63))
                     : function(result, in);
      })
      .Case([&](arith::CmpIOp less) { return compared(less, in[0], in[1]); })
      .Case([&](arith::SelectOp) { return chosen(in[0], in[1], in[2]); })
      .Default([&](Operation *) {
        return op->hasTrait<OpTrait::Elementwise>() ? function(result, in)
                                                    : unknown(result);
      });
}

} // namespace tilefuzz::compiler
