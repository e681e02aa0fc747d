// Reduces the grid, the warps, the stages and the CTAs.

#include "harness/reduce/Reducer.h"
#include "program/edit/Rewrite.h"

namespace tilefuzz::harness::minimizer {

/// The instances that are each tried alone, beside the last.
static constexpr int64_t firstInstances = 3;

static void keepInstance(Program &program, int64_t instance) {
  std::array<Bits, gridAxes> ids;
  for (auto [id, extent] : llvm::zip_equal(ids, program.launch.grid)) {
    id = instance % extent;
    instance /= std::exchange(extent, 1);
  }
  walk(program.body, [&](Op &op) {
    if (op.form() == OpForm::ProgramId)
      makeConstant(op, ids[op.attributes.axis]);
  });
}

void shrinkGrid(const Subject &subject, Edits &edits) {
  const Launch &launch = subject.program.launch;
  int64_t last = launch.instances() - 1;
  auto keep = [&](int64_t instance) {
    edits.push_back(
        {fmt::format("instance {}", instance),
         [=](Program &program) { keepInstance(program, instance); }});
  };
  keep(0);
  keep(last);
  for (auto [axis, extent] : llvm::enumerate(launch.grid))
    for (uint32_t fewer : {1U, 2U, extent / 2})
      if (fewer > 0 && fewer < extent)
        edits.push_back(
            {fmt::format("grid axis {} to {}", axis, fewer),
             [=](Program &program) { program.launch.grid[axis] = fewer; }});
  for (int64_t instance = 1; instance < std::min(last, firstInstances);
       ++instance)
    keep(instance);
}

void simplifyLaunch(const Subject &subject, Edits &edits) {
  const Launch &launch = subject.program.launch;
  edits.push_back({"least launch", [](Program &program) {
                     program.launch = {program.launch.grid, 1, 1, 1};
                   }});
  auto propose = [&](std::string_view what, int Launch::*field, int fewer) {
    for (int count : {1, fewer})
      edits.push_back(
          {fmt::format("{} {}", what, count),
           [=](Program &program) { program.launch.*field = count; }});
  };
  propose("ctas", &Launch::ctas, 2);
  propose("stages", &Launch::stages, 2);
  propose("warps", &Launch::warps, launch.warps / 2);
}

} // namespace tilefuzz::harness::minimizer
