// Shrinks a launch's grid, and maps its program ids back.

#include "harness/capture/GridCut.h"

#include "program/Builder.h"

namespace tilefuzz::harness::capture {

using namespace program;

Grid shrink(const Grid &grid, int64_t programs) {
  Launch kept;
  for (bool grew = true; std::exchange(grew, false);)
    for (auto [extent, most] : llvm::zip_equal(kept.grid, grid))
      if (extent < most &&
          kept.instances() / extent * (extent + 1) <= programs) {
        ++extent;
        grew = true;
      }
  return kept.grid;
}

static void mapIds(Program &program, Block &block, const Grid &kept) {
  std::vector<Op> ops;
  Builder builder(program, ops);
  for (Op &op : block.ops) {
    for (Block &region : op.regions)
      mapIds(program, region, kept);
    int axis = op.attributes.axis;
    if (op.kind != OpKind::ProgramId || kept[axis] == 1 ||
        kept[axis] == program.launch.grid[axis]) {
      ops.push_back(std::move(op));
      continue;
    }
    size_t first = ops.size();
    auto lastOf = [&](const Grid &grid) {
      return builder.index(static_cast<int32_t>(grid[axis] - 1));
    };
    ValueId id = builder.emit(OpKind::ProgramId, {}, op.attributes);
    ValueId isLast = builder.emit(OpKind::Eq, {id, lastOf(kept)});
    program.values[isLast].name = "is_last";
    builder.emit(OpKind::Where, {isLast, lastOf(program.launch.grid), id});
    ops.back().results = op.results;
    for (Op &made : llvm::drop_begin(ops, first))
      made.location = op.location;
  }
  block.ops = std::move(ops);
}

void cutGrid(Program &program, const GridCut &cut) {
  if (cut.keepsEnds)
    mapIds(program, program.body, cut.kept);
  program.launch.grid = cut.kept;
}

} // namespace tilefuzz::harness::capture
