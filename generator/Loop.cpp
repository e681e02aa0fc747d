// Draws trip counts for each input set, and the bounds that give them.

#include "generator/Loop.h"

#include "generator/Emit.h"
#include "generator/Inputs.h"
#include "generator/Outputs.h"

#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::generator {

using PerSet = llvm::SmallVector<int64_t, 3>;

/// One count, for constant bounds, or one for each input set. A negative count
/// stands for reversed bounds.
static PerSet drawTrips(Draft &draft, bool mayBeEmpty) {
  require(draft.depth() < 2 &&
          (draft.depth() == 0 || draft.style.allows("for.nested")));
  int64_t most = draft.repeats() > 2 ? 3 : draft.dice.pick({3, 3, 4, 5});
  PerSet trips = {draft.dice.between(2, most)};
  if (draft.dice.chance(0.25)) {
    if (draft.wants(Theme::OddBounds, 0.2))
      trips[0] = 1;
    return trips;
  }
  while (trips.size() < draft.style.inputSets.size())
    trips.push_back(draft.dice.between(1, trips[0]));
  if (mayBeEmpty && draft.wants(Theme::OddBounds, 0.6))
    trips.back() = draft.dice.pick({0, 0, -1, -3});
  return trips;
}

static Amount amountOf(Draft &draft, std::string_view name,
                       const PerSet &values) {
  return values.size() == 1 ? Amount{values[0]}
                            : addAmount(draft, name, values);
}

static ValueId open(Draft &draft, std::string_view counter, const Amount &to,
                    const Sweep &sweep) {
  return draft.openLoop(counter,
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
  open(draft, draft.depth() == 0 ? "i" : "j", amountOf(draft, "end", ends),
       sweep);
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
  axis.position.runTime =
      open(draft, "k", to, {axis.position, {0}, {step}, most});
  return axis;
}

Values closeLoop(Draft &draft, llvm::ArrayRef<ValueId> arguments) {
  storeLeftovers(draft);
  return draft.closeLoop(arguments);
}

} // namespace tilefuzz::generator
