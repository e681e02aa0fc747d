// Draws shapes, and ties their axes to the grid and to loops.

#include "generator/Frames.h"

#include "generator/Emit.h"
#include "generator/Inputs.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace tilefuzz::generator {

int64_t drawExtent(Draft &draft, int64_t least, int64_t most) {
  return int64_t(1) << draft.dice.between(llvm::Log2_64(least),
                                          llvm::Log2_64(std::max(least, most)));
}

int64_t roomForTile(const Draft &draft) {
  return std::max<int64_t>(1, draft.style.tileElements >> draft.loops());
}

static int drawRank(Draft &draft, int leastRank) {
  int rank = draft.wants(Theme::HighRanks) ? draft.dice.pick({3, 3, 4})
                                           : draft.dice.pick({1, 2, 2, 2});
  rank = std::max(rank, leastRank);
  while (rank > leastRank && !draft.style.allows(fmt::format("rank.{}", rank)))
    --rank;
  return rank;
}

Shape drawShape(Draft &draft, int leastRank) {
  int64_t room = roomForTile(draft);
  if (draft.style.has(Theme::HugeTiles))
    return drawShapeOf(draft, room, leastRank);
  int64_t elements = draft.wants(Theme::TinyTiles)
                         ? drawExtent(draft, 1, std::min<int64_t>(room, 32))
                         : drawExtent(draft, (room + 7) / 8, room);
  return drawShapeOf(draft, elements, leastRank);
}

Shape drawShapeOf(Draft &draft, int64_t elements, int leastRank) {
  Shape shape(drawRank(draft, leastRank), 1);
  // Doubling in runs gives lopsided tiles as well as square ones.
  for (size_t axis = 0; elements > 1; elements /= 2) {
    if (elementCount(shape) == 1 || draft.dice.chance(0.7))
      axis = draft.dice.below(shape.size());
    shape[axis] *= 2;
  }
  return shape;
}

Shape shapeOf(const Frame &frame) {
  Shape shape;
  for (const Axis &axis : frame)
    shape.push_back(axis.extent);
  return shape;
}

void sweepGrid(Draft &draft) {
  for (auto [axis, extent] : llvm::enumerate(draft.style.launch.grid)) {
    if (extent == 1)
      continue;
    Amount position = {extent - 1,
                       draft.emit(std::string("pid_") + "xyz" [axis],
                                  OpKind::ProgramId, {},
                                  {.axis = static_cast<int>(axis)})};
    // Blocks may be taken in reverse, and then no instance is at position 0.
    if (draft.dice.chance(0.5) && draft.style.allows(OpKind::Sub, DType::I32))
      position = {extent,
                  draft.emit("block", OpKind::Sub,
                             {filledWith(draft, {extent}), *position.runTime})};
    draft.scopes[0].sweeps.push_back({position, {0}, {1}, extent});
  }
}

std::vector<Sweep> sweepsOf(const Draft &draft) {
  std::vector<Sweep> sweeps;
  for (const Scope &scope : draft.scopes)
    llvm::append_range(sweeps, scope.sweeps);
  return sweeps;
}

int64_t scaleFor(const Sweep &sweep, int64_t distance) {
  return llvm::divideCeilSigned(distance, std::abs(sweep.step.value));
}

Axis drawAxis(Draft &draft, int64_t extent, const Sweep *sweep,
              int64_t granule) {
  Axis axis{.extent = extent};
  if (sweep) {
    axis.position = sweep->position;
    axis.scale = scaleFor(*sweep, extent);
    axis.pace = axis.scale * std::gcd(sweep->first.value, sweep->step.value);
  }
  // An index of 0 hides an error in its stride, which matters on short axes.
  if (granule == 1 && draft.dice.chance(extent <= 8 ? 0.75 : 0.25))
    axis.offset = std::min(extent, draft.dice.pick<int64_t>({1, 2, 3, 4, 16}));
  axis.size = {axis.span()};
  axis.sizeGranule = axis.span();
  axis.isRagged = extent > 1 && draft.wants(Theme::Masks, 0.8);
  if (!axis.isRagged)
    return axis;

  // A tile that stands alone keeps at least half of its elements.
  int64_t mostCut = (sweep ? extent - 1 : extent / 2) / granule;
  llvm::SmallVector<int64_t, 3> sizes;
  for (size_t set = 0; set < draft.style.inputSets.size(); ++set) {
    int64_t leastCut = set == 0 ? std::min<int64_t>(1, mostCut) : 0;
    sizes.push_back(axis.span() -
                    granule * draft.dice.between(leastCut, mostCut));
  }
  axis.size = draft.wants(Theme::RunTimeValues) ? addAmount(draft, "n", sizes)
                                                : Amount{sizes[0]};
  axis.sizeGranule = std::gcd(axis.span(), granule);
  return axis;
}

Frame unbounded(Frame frame) {
  for (Axis &axis : frame) {
    axis.size = {axis.span()};
    axis.sizeGranule = axis.span();
    axis.isRagged = axis.mayBeEmpty = false;
  }
  return frame;
}

Frame frameFor(Draft &draft, const Shape &shape, int64_t granule) {
  if (granule == 1 && draft.dice.chance(0.85))
    for (const Scope &scope : llvm::reverse(draft.scopes))
      for (const Frame &frame : llvm::reverse(scope.frames))
        if (shapeOf(frame) == shape &&
            (&scope == &draft.scopes.back() || draft.dice.chance(0.4)))
          return frame;

  std::vector<Sweep> sweeps = sweepsOf(draft);
  llvm::SmallVector<const Sweep *, 3> followed(shape.size());
  for (const Sweep &sweep : sweeps)
    if (!shape.empty() &&
        draft.dice.chance(draft.style.has(Theme::Invariants) ? 0.6 : 0.85))
      followed[draft.dice.below(shape.size())] = &sweep;
  Frame frame;
  for (auto [extent, sweep] : llvm::zip_equal(shape, followed)) {
    // A descriptor moves along its last axis in steps of 16 bytes.
    if (frame.size() + 1 == shape.size() && granule == 1 &&
        draft.wants(Theme::Descriptors, 0.7))
      granule = draft.dice.pick({4, 8, 16});
    frame.push_back(drawAxis(draft, extent, sweep, granule));
  }
  draft.scopes.back().frames.push_back(frame);
  return frame;
}

} // namespace tilefuzz::generator
