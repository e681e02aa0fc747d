// Dispatches each op to its rule, and runs loops and branches.

#include "oracle/Instance.h"

#include "oracle/Breaches.h"
#include "oracle/Ops.h"
#include "oracle/Philox.h"
#include "oracle/ZeroFactors.h"
#include "program/Error.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/MathExtras.h>

namespace tilefuzz::oracle {

using namespace program;

/// What the smallest op costs, and so does each trip and each instance.
static constexpr int64_t leastWork = 128;
static constexpr int64_t productsPerWork = 16;

static int64_t workOf(const Program &program, const Op &op) {
  int64_t work = leastWork;
  if (isLoop(op) || op.kind == OpKind::If)
    return work + int64_t(std::max(op.operands.size(), op.results.size()));
  if (!op.regions.empty())
    return work + workToCombine(program, op);
  for (ValueId value : llvm::concat<const ValueId>(op.operands, op.results))
    work = std::max(work, program.typeOf(value).elements());
  if (isDot(op.kind))
    work += program.typeOf(op.result()).elements() * depthOfDot(program, op) /
            productsPerWork;
  return work;
}

void Grid::charge(llvm::ArrayRef<Op> ops, int64_t times) {
  if (times == 0)
    return;
  int64_t once = leastWork;
  for (const Op &op : ops)
    once += workOf(program, op);
  if (once > (workLimit - work) / times)
    throw InputError(fmt::format(
        "the program is too long for the oracle, which computes at most {} "
        "elements; use a smaller grid, fewer trips or smaller tiles",
        workLimit));
  work += once * times;
}

static Tile indexTile(int64_t value) {
  return {.integers = Lanes<Range>::uniform(Range::exactly(value))};
}

static Tile constant(const Type &type, Bits bits) {
  Tile tile = Tile::exactly(type, bits);
  tile.filler = Lanes<bool>::uniform(true);
  return tile;
}

static Tile range(const Type &type, int64_t start) {
  return {.type = type,
          .integers =
              Lanes<Range>::generate(type.elements(), [&](int64_t lane) {
                return Range::exactly(start + lane);
              })};
}

Instance::Instance(Grid &grid, int64_t index, std::vector<Tile> &values)
    : grid(grid), index(index), values(values) {
  values.resize(grid.program.values.size());
  grid.isConstant.resize(values.size());
  for (auto [position, parameter] : llvm::enumerate(grid.program.parameters)) {
    // Between the ops of a program that is being built, few change.
    const Tile &argument = grid.buffers.argument(position);
    Tile &known = values[parameter.value];
    if (known.integers.begin() != argument.integers.begin() ||
        known.floats.begin() != argument.floats.begin())
      known = argument;
    grid.isConstant[parameter.value] = false;
  }
}

void Instance::define(const Op &op, ValueId value, Tile tile) {
  if (!isLoop(op) && op.kind != OpKind::If)
    traceBreach(op, tile);
  if (grid.observer)
    grid.observer({op, value, index}, tile);
  assert(tile.type == grid.program.typeOf(value));
  grid.isConstant[value] = op.kind == OpKind::Const;
  values[value] = std::move(tile);
}

void Instance::defineAll(const Op &op, llvm::ArrayRef<ValueId> ids,
                         std::vector<Tile> tiles) {
  for (auto [id, tile] : llvm::zip_equal(ids, tiles))
    define(op, id, std::move(tile));
}

std::vector<Tile> Instance::tilesOf(llvm::ArrayRef<ValueId> ids) const {
  std::vector<Tile> tiles;
  for (ValueId id : ids)
    tiles.push_back(values[id]);
  return tiles;
}

Shape Instance::indicesOf(llvm::ArrayRef<ValueId> ids,
                          std::string_view role) const {
  Shape indices;
  for (ValueId id : ids)
    indices.push_back(steeringValue(values[id].integers[0], role));
  return indices;
}

Tile Instance::programId(int axis) const {
  const std::array<uint32_t, 3> &extents = grid.program.launch.grid;
  int64_t rest = index;
  for (int faster = 0; faster < axis; ++faster)
    rest /= extents[faster];
  return indexTile(rest % extents[axis]);
}

Tile Instance::makeWindow(const Op &op) const {
  BlockPtrOperands operands(op);
  auto *make = op.kind == OpKind::Descriptor ? descriptor : blockPointer;
  return make(grid.program.typeOf(op.result()), values[operands.base].buffer,
              {indicesOf(operands.base, "an address")[0],
               indicesOf(operands.shape, "an extent"),
               indicesOf(operands.strides, "a stride"),
               indicesOf(operands.offsets, "an offset")});
}

/// Gives what a load or an atomic found.
Tile Instance::accessMemory(const Op &op, const Access &access) {
  Visit visit{op,           access,
              index,        grid.buffers.clockOf(index),
              grid.reading, grid.synchronizes};
  Buffer &buffer = grid.buffers.change(access.buffer);
  Tile found;
  if (isAtomic(op.kind))
    found = buffer.update(visit, values[op.operands[1]],
                          op.kind == OpKind::AtomicCas ? &values[op.operands[2]]
                                                       : nullptr);
  else if (writesMemory(op))
    buffer.store(visit, values[op.operands[1]]);
  else
    found = buffer.load(visit);
  if (!visit.warning.empty())
    warn(op, UndefinedOp(visit.warning), Diagnostic::Concern::MissingBarrier);
  if (!visit.race.empty())
    found.breach =
        std::make_shared<Diagnostic>(diagnose(op, UndefinedOp(visit.race)));
  return found;
}

/// Targets let the warps meet where data moves between lanes. A barrier holds
/// only the threads of one CTA.
void Instance::tick(const Op &op) {
  using enum OpForm;
  if (!llvm::is_contained({Barrier, Dot, DotScaled, Reduce, ArgReduce, Combine,
                           Scan, Histogram, Sort, Reshape, Transpose, Gather},
                          op.form()) &&
      !op.attributes.fetches)
    return;
  Clock &clock = grid.buffers.clockOf(index);
  ++clock.meetings;
  clock.barriers += op.form() == Barrier && grid.program.launch.ctas == 1;
}

Tile Instance::load(const Op &op) {
  Access access = accessOf(op, values);
  Tile loaded = accessMemory(op, access);
  auto paddedWith = [&](const Tile &padding) {
    Tile padded = select({.integers = access.mask}, loaded, padding);
    padded.breach = loaded.breach;
    return padded;
  };
  if (op.kind == OpKind::Load && otherOf(op))
    return paddedWith(values[*otherOf(op)]);
  if (op.form() != OpForm::LoadDesc && op.attributes.padding == Padding::None)
    return loaded;
  double padding = op.attributes.padding == Padding::NaN ? NAN : 0;
  return paddedWith(
      constant(loaded.type, encodeNumber(loaded.type.dtype, padding)));
}

/// Runs a `mul` or a `dot` in which zeros hide undefined lanes, if `op` is one.
bool Instance::multiplyByZeros(const Op &op) {
  if ((op.kind != OpKind::Mul && op.kind != OpKind::Dot) ||
      !values[op.operands[0]].floats)
    return false;
  Tile left = values[op.operands[0]], right = values[op.operands[1]];
  if (!hideBehindZeros(op.kind, left, right))
    return false;
  warn(op,
       UndefinedOp(
           "multiplies 0 by an undefined lane, such as one loaded with "
           "no 'other'; that is 0 only if the lane happens to be finite"),
       Diagnostic::Concern::ZeroTimesUndefined);
  define(op, op.result(),
         op.kind == OpKind::Mul
             ? elementwise(op.kind, left, right, grid.contract)
             : dot(left, right, values[op.operands[2]], op.attributes.precision,
                   grid.contract));
  return true;
}

void Instance::execute(const Op &op) {
  const Attributes &attributes = op.attributes;
  const Contract &contract = grid.contract;
  auto operand = [&](size_t at) -> const Tile & {
    return values[op.operands[at]];
  };
  auto type = [&]() -> const Type & {
    return grid.program.typeOf(op.result());
  };
  auto give = [&](Tile tile) { define(op, op.result(), std::move(tile)); };
  switch (op.form()) {
  case OpForm::Const:
    return give(constant(type(), attributes.literal));
  case OpForm::ProgramId:
    return give(programId(attributes.axis));
  case OpForm::Range:
    return give(range(type(), attributes.start));
  case OpForm::Splat:
  case OpForm::Expand:
  case OpForm::Reshape:
    return give(reshape(operand(0), type().shape));
  case OpForm::Broadcast:
    return give(broadcast(operand(0), type().shape));
  case OpForm::Transpose:
    return give(transpose(operand(0), attributes.order));
  case OpForm::Flip:
    return give(flip(operand(0), attributes.axis));
  case OpForm::Join:
    return give(join(operand(0), operand(1)));
  case OpForm::Split:
    return defineAll(op, op.results,
                     {half(operand(0), 0), half(operand(0), 1)});
  case OpForm::Gather:
    return give(gather(operand(0), operand(1), attributes.axis));
  case OpForm::Hint:
    warn(op,
         findFalseHint(operand(0), attributes.multiple, attributes.contiguous),
         Diagnostic::Concern::FalseHint);
    return give(operand(0));
  case OpForm::Assume:
    return warn(op, findFalseAssumption(operand(0).integers[0]),
                Diagnostic::Concern::FalseAssumption);
  case OpForm::Unary:
  case OpForm::Binary:
  case OpForm::Ternary:
  case OpForm::Compare:
  case OpForm::Where:
  case OpForm::Cast:
  case OpForm::Bitcast:
    return give(lanewise(op, values, type().dtype, contract));
  case OpForm::AddPtr:
    return give(movePointers(operand(0), operand(1)));
  case OpForm::Load:
  case OpForm::LoadBlock:
  case OpForm::LoadDesc:
    return give(load(op));
  case OpForm::Store:
  case OpForm::StoreBlock:
  case OpForm::StoreDesc:
  case OpForm::Atomic:
    if (Tile found = accessMemory(op, accessOf(op, values)); attributes.fetches)
      give(std::move(found));
    return;
  case OpForm::Barrier:
    return;
  case OpForm::BlockPtr:
  case OpForm::Descriptor:
    return give(makeWindow(op));
  case OpForm::Advance:
    return give(
        advance(operand(0), indicesOf(llvm::ArrayRef(op.operands).drop_front(),
                                      "an offset")));
  case OpForm::Dot:
    return give(dot(operand(0), operand(1), operand(2), attributes.precision,
                    contract));
  case OpForm::DotScaled:
    return give(scaledDot(op, values, contract));
  case OpForm::Reduce:
  case OpForm::ArgReduce:
    return give(reduce(op.kind, operand(0), attributes.axis, contract));
  case OpForm::Combine:
  case OpForm::Scan:
    return defineAll(op, op.results,
                     combine(grid.program, op, tilesOf(op.operands), contract));
  case OpForm::Histogram:
    return give(histogram(operand(0), maskOf(op) ? &operand(1) : nullptr,
                          type().shape[0]));
  case OpForm::Sort:
    return give(sort(operand(0), type(),
                     attributes.reverse || op.kind == OpKind::TopK));
  case OpForm::Random:
    return give(randomNumbers(op.kind, operand(0), operand(1), contract));
  case OpForm::For:
  case OpForm::While:
  case OpForm::If:
    llvm_unreachable("runOp runs loops and branches");
  }
}

void Instance::enterLoop(const Op &loop) {
  llvm::ArrayRef<ValueId> arguments = loop.regions.front().arguments;
  if (loop.kind == OpKind::For) {
    define(loop, arguments.front(),
           {.integers = values[loop.operands.front()].integers});
    arguments = arguments.drop_front();
  }
  defineAll(loop, arguments,
            tilesOf(llvm::ArrayRef(loop.operands).take_back(arguments.size())));
}

static int64_t countTrips(int64_t from, int64_t to, int64_t step,
                          bool isStepConstant) {
  if (step == 0)
    throw UndefinedOp("has a step of zero");
  if (step < 0 && !isStepConstant)
    throw UndefinedOp("has a step that is negative but no constant");
  int64_t distance = std::max<int64_t>(step > 0 ? to - from : from - to, 0);
  int64_t trips = (distance + std::abs(step) - 1) / std::abs(step);
  if (!llvm::isInt<32>(from + trips * step))
    throw UndefinedOp("has a counter that overflows");
  return trips;
}

Undefinedness Instance::runFor(const Op &op) {
  ForOperands loop(op);
  Shape bounds = indicesOf({loop.from, loop.to, loop.step}, "a bound");
  int64_t from = bounds[0], step = bounds[2];
  int64_t trips = countTrips(from, bounds[1], step, grid.isConstant[loop.step]);
  grid.charge(loop.body.ops, trips);
  std::vector<Tile> carried = tilesOf(loop.initial);
  for (int64_t trip = 0; trip < trips; ++trip) {
    define(op, loop.counter, indexTile(from + trip * step));
    defineAll(op, loop.carried, std::move(carried));
    if (Undefinedness undefined = run(loop.body.ops))
      return undefined;
    carried = tilesOf(loop.body.yields);
  }
  defineAll(op, op.results, std::move(carried));
  return std::nullopt;
}

bool Instance::holds(ValueId condition) const {
  return steeringValue(values[condition].integers[0], "a condition");
}

Undefinedness Instance::runWhile(const Op &op) {
  const Block &body = op.regions.front();
  llvm::ArrayRef<ValueId> next = op.operands;
  for (; holds(next.front()); next = body.yields) {
    grid.charge(body.ops, 1);
    defineAll(op, body.arguments, tilesOf(next.drop_front()));
    if (Undefinedness undefined = run(body.ops))
      return undefined;
  }
  defineAll(op, op.results, tilesOf(next.drop_front()));
  return std::nullopt;
}

Undefinedness Instance::runIf(const Op &op) {
  const Block &branch = op.regions[holds(op.operands.front()) ? 0 : 1];
  grid.charge(branch.ops, 1);
  if (Undefinedness undefined = run(branch.ops))
    return undefined;
  defineAll(op, op.results, tilesOf(branch.yields));
  return std::nullopt;
}

Undefinedness Instance::runOp(const Op &op) {
  if (op.kind == OpKind::For)
    return runFor(op);
  if (op.kind == OpKind::While)
    return runWhile(op);
  if (op.kind == OpKind::If)
    return runIf(op);
  if (!grid.zerosHideLanes || !multiplyByZeros(op))
    execute(op);
  tick(op);
  return std::nullopt;
}

Undefinedness Instance::run(llvm::ArrayRef<Op> ops) {
  for (const Op &op : ops) {
    try {
      if (Undefinedness undefined = runOp(op))
        return undefined;
    } catch (const UndefinedOp &cause) {
      grid.metUndefinedLane = cause.meetsUndefinedLane;
      return blame(op, cause);
    }
  }
  return std::nullopt;
}

} // namespace tilefuzz::oracle
