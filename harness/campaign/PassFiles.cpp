// Counts each line for the step that first reached it.

#include "harness/campaign/PassFiles.h"

namespace tilefuzz::harness {

static const std::string &nameOf(const Place &step) {
  return step.pass.empty() ? step.stage : step.pass;
}

void PassFiles::add(const LinesReached &reached) {
  for (const Place &step : reached.steps)
    names.insert(nameOf(step));
  for (auto [line, step] : reached.hits)
    if (!isCounted[line]) {
      isCounted[line] = true;
      ++linesByPass[table.lines[line].file][nameOf(reached.steps[step])];
    }
}

std::string PassFiles::passOf(size_t file) const {
  int total = 0;
  for (int lines : llvm::make_second_range(linesByPass[file]))
    total += lines;
  for (const auto &[pass, lines] : linesByPass[file])
    if (4 * lines >= 3 * total)
      return pass;
  return "";
}

} // namespace tilefuzz::harness
