// Draws trip counts for each input set, and the bounds that give them.

#include "generator/Loop.h"

#include "generator/Access.h"
#include "generator/Branch.h"
#include "generator/Emit.h"
#include "generator/Frames.h"
#include "generator/Outputs.h"
#include "program/Limits.h"

#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::generator {

using PerSet = llvm::SmallVector<int64_t, 3>;

/// One count, for constant bounds, or one for each input set. A negative count
/// stands for reversed bounds.
static PerSet drawTrips(Draft &draft, bool mayBeEmpty) {
  int64_t most = draft.repeats() > 2 || draft.style.has(Theme::LargeDots)
                     ? 3
                     : draft.dice.pick({3, 3, 4, 5});
  PerSet trips = {draft.dice.between(2, draft.loops() < 2 ? most : 2)};
  if (draft.dice.chance(0.25)) {
    if (draft.wants(Theme::OddBounds, 0.2))
      trips[0] = 1;
    return trips;
  }
  while (trips.size() < draft.style.inputSets.size())
    trips.push_back(draft.dice.between(1, trips[0]));
  if (mayBeEmpty && draft.wants(Theme::OddBounds, draft.loops() > 0 ? 1 : 0.6))
    trips.back() = draft.dice.pick({0, 0, -1, -3});
  return trips;
}

static Amount amountOf(Draft &draft, std::string_view name,
                       const PerSet &values) {
  return values.size() == 1 ? Amount{values[0]}
                            : addAmount(draft, name, values);
}

/// Usually `to`. Else a constant that allows no trip, a bound that grows with
/// an outer position, as in a triangle, or one that each instance and outer
/// trip reads for itself, as in a sparse matrix.
static Amount perhapsShortened(Draft &draft, const Amount &to,
                               const Sweep &sweep, bool mayBeEmpty) {
  if (mayBeEmpty && !to.runTime && !sweep.first.runTime &&
      draft.wants(Theme::OddBounds, 0.2))
    return {sweep.first.value - sweep.step.value * draft.dice.pick({0, 0, 2})};
  std::vector<Sweep> outer = sweepsOf(draft);
  bool isRead = draft.wants(Theme::FromMemory, 0.6);
  if (sweep.step.value < 0 ||
      (!isRead && (outer.empty() || !draft.wants(Theme::OddBounds, 0.15))))
    return to;
  // A label is -1 at the least.
  Amount trips =
      isRead ? plus(draft, {2, load(draft, Type(), {"length", Role::Label})},
                    {mayBeEmpty ? draft.dice.pick({1, 2}) : 2})
             : plus(draft, outer.back().position, {1});
  Amount end = plus(draft, sweep.first, times(draft, trips, sweep.step));
  return {to.value, draft.emit("end", OpKind::Min,
                               {filledWith(draft, to), *end.runTime})};
}

static OpKind drawKind(Draft &draft, double chanceOfWhile) {
  return draft.wants(Theme::Branches, chanceOfWhile) &&
                 draft.style.allows("while")
             ? OpKind::While
             : OpKind::For;
}

static ValueId open(Draft &draft, OpKind kind, std::string_view counter,
                    const Amount &to, const Sweep &sweep) {
  require(draft.loops() < (draft.style.has(Theme::DeepNests) ? 4U : 2U) &&
          (draft.loops() == 0 || draft.style.allows("for.nested")));
  return draft.openLoop(kind, counter,
                        {asNumber(draft, sweep.first), asNumber(draft, to),
                         asNumber(draft, sweep.step)},
                        sweep);
}

void openCountedLoop(Draft &draft) {
  PerSet trips = drawTrips(draft, true);
  int64_t most = *llvm::max_element(trips);
  int64_t step = 1;
  if (draft.wants(Theme::OddBounds))
    step = draft.dice.pick({1, 1, 2, 3, -1, -1, -2});
  int64_t lowest = draft.dice.pick({0, 1, 1, 2});
  int64_t highest = lowest + (most - 1) * std::abs(step);
  int64_t from = step > 0 ? lowest : highest;
  // The end need not be a whole number of steps away.
  int64_t slack = draft.dice.between(0, std::abs(step) - 1);
  PerSet ends;
  for (int64_t count : trips)
    ends.push_back(from + count * step - (step > 0 ? slack : -slack));

  Sweep sweep{{highest}, {from}, {step}, most};
  if (from != 0)
    sweep.first = drawAmount(draft, "first", from);
  if (step > 1)
    sweep.step = drawAmount(draft, "step", step);
  Amount to =
      perhapsShortened(draft, amountOf(draft, "end", ends), sweep, true);
  open(draft, drawKind(draft, 0.8), draft.loops() == 0 ? "i" : "j", to, sweep);
}

Axis openTiledLoop(Draft &draft, const Tiling &tiling) {
  auto [extent, granule, mayBeEmpty] = tiling;
  PerSet trips = drawTrips(draft, mayBeEmpty);
  int64_t most = *llvm::max_element(trips);
  Axis axis{.extent = extent, .isRagged = draft.wants(Theme::Masks)};
  PerSet sizes;
  for (int64_t count : trips) {
    int64_t mostCut = axis.isRagged ? (extent - 1) / granule : 0;
    sizes.push_back(count * extent - granule * draft.dice.between(0, mostCut));
  }
  axis.size = amountOf(draft, "depth", sizes);
  axis.mayBeEmpty = sizes.back() <= 0;
  axis.pace = extent;
  axis.sizeGranule = axis.isRagged ? std::gcd(extent, granule) : extent;

  // The counter counts either elements or tiles.
  bool countsTiles = draft.dice.chance(0.3);
  axis.scale = countsTiles ? extent : 1;
  Amount to = axis.size;
  if (countsTiles && to.runTime) {
    ValueId rounded =
        applyConstant(draft, OpKind::Add, *to.runTime, extent - 1);
    to = {most, named(draft, "tiles",
                      applyConstant(draft, OpKind::Div, rounded, extent))};
  } else if (countsTiles) {
    to = {most};
  }
  int64_t step = extent / axis.scale;
  axis.position = {(most - 1) * step};
  Sweep sweep{axis.position, {0}, {step}, most};
  to = perhapsShortened(draft, to, sweep, mayBeEmpty);
  if (to.runTime == axis.size.runTime && to.runTime && !axis.mayBeEmpty &&
      draft.style.allows("assume") &&
      (draft.wants(Theme::Hints) ||
       (draft.style.specializes && draft.dice.chance(0.3))))
    draft.store(OpKind::Assume,
                {applyConstant(draft, OpKind::Gt, *to.runTime, 0)});
  axis.position.runTime = open(draft, drawKind(draft, 0.3), "k", to, sweep);
  return axis;
}

Frame openPersistentLoop(Draft &draft, const Shape &shape, int64_t granule) {
  const auto &grid = draft.style.launch.grid;
  bool isLarge = elementCount(shape) >= limits::largeDotElements;
  int64_t rows = draft.dice.pick({2, 2, 3});
  int64_t columns = isLarge && (rows == 3 || draft.dice.chance(0.6)) ? 1 : 2;
  Sweep numbers{{rows * columns - 1}, {0}, {1}, rows * columns};
  std::optional<ValueId> sharedAmong;
  if (draft.style.launch.instances() > 1) {
    int axis = static_cast<int>(
        llvm::find_if(grid, [](uint32_t extent) { return extent > 1; }) -
        grid.begin());
    numbers.first = {grid[axis] - 1,
                     draft.emit("pid", OpKind::ProgramId, {}, {.axis = axis})};
    numbers.step = drawAmount(draft, "workers", grid[axis]);
    sharedAmong = draft.scopes[0].sweeps[0].position.runTime;
  }
  ValueId number = open(draft, OpKind::For, "tile",
                        drawAmount(draft, "tiles", numbers.trips), numbers);
  ValueId width = filledWith(draft, drawAmount(draft, "across", columns));
  auto coordinate = [&](std::string_view name, OpKind kind, int64_t count) {
    return Sweep{
        {count - 1, draft.emit(name, kind, {number, width})}, {0}, {1}, count};
  };
  std::vector sweeps = {coordinate("tile_row", OpKind::Div, rows),
                        coordinate("tile_col", OpKind::Rem, columns)};
  Frame frame = {drawAxis(draft, shape[0], &sweeps.front(), granule),
                 drawAxis(draft, shape[1], &sweeps.back(), granule)};
  Scope &scope = draft.scopes.back();
  scope.sweeps = std::move(sweeps);
  scope.sharedAmong = sharedAmong;
  scope.frames.push_back(frame);
  return frame;
}

static LoopOptions drawOptions(Draft &draft) {
  const Style &style = draft.style;
  // Only a loop that is directly around another can be flattened.
  bool hasInner = llvm::any_of(draft.scopes.back().ops, [](const Op &op) {
    return op.kind == OpKind::For;
  });
  LoopOptions options;
  if (draft.wants(Theme::LoopOptions, 0.6) && style.allows("for.stages"))
    options.stages = draft.dice.pick({1, 2, 2, 3, 3, 4, 5});
  if (draft.wants(Theme::LoopOptions, 0.25) && style.allows("for.unroll"))
    options.unroll = draft.dice.pick({2, 2, 3, 4});
  options.flatten = (hasInner ? draft.dice.chance(0.6)
                              : draft.wants(Theme::LoopOptions, 0.05)) &&
                    style.allows("for.flatten");
  options.specialize =
      style.specializes && (draft.loops() == 1 || draft.dice.chance(0.1));
  return options;
}

/// The counter bounds the trips, and a flag or the data may end them sooner.
static Values closeWhile(Draft &draft, llvm::ArrayRef<ValueId> arguments) {
  const Scope &scope = draft.scopes.back();
  Values bounds = scope.bounds;
  OpKind test = scope.sweeps[0].step.value > 0 ? OpKind::Lt : OpKind::Gt;
  ValueId go = draft.emit("go", test, {bounds[0], bounds[1]});
  ValueId next = draft.emit("next", OpKind::Add, {scope.counter, bounds[2]});
  ValueId again = draft.emit("again", test, {next, bounds[1]});
  std::optional<ValueId> more;
  if (draft.wants(Theme::FromMemory))
    more = testData(draft);
  if (!more && draft.dice.chance(0.25))
    more = load(draft, Type::number(DType::I1), {.name = "more"});
  if (more)
    again = draft.emit("again", OpKind::And, {again, *more});
  return draft.closeWhile(go, again, next, arguments);
}

Values closeLoop(Draft &draft, llvm::ArrayRef<ValueId> arguments) {
  storeLeftovers(draft);
  if (draft.scopes.back().owner == OpKind::While)
    return closeWhile(draft, arguments);
  return draft.closeFor(drawOptions(draft), arguments);
}

} // namespace tilefuzz::generator
