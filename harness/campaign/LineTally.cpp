// Adds up the hits of compiles, by line, by file and by focus.

#include "harness/campaign/LineTally.h"

#include "harness/campaign/Pool.h"

#include <fmt/format.h>

namespace tilefuzz::harness {

LineTally::LineTally(const LineTable &table, std::vector<Focus> given)
    : table(table), foci(std::move(given)), programsByLine(table.lines.size()),
      programsByFocus(foci.size()), passes(table) {}

Watchlist LineTally::watchlist() const {
  Watchlist list{table};
  std::unique_lock lock(mutex);
  for (int64_t programs : programsByLine)
    list.isWatched.push_back(programs < Pool::common);
  for (const Focus &focus : foci)
    for (uint32_t line : focus.lines)
      list.isWatched[line] = true;
  return list;
}

void LineTally::add(const LinesReached &reached, double seconds, bool passed) {
  std::unique_lock lock(mutex);
  int64_t fresh = 0;
  for (LinesReached::Hit hit : reached.hits)
    fresh += programsByLine[hit.line]++ == 0;
  latest = std::max(latest, seconds);
  if (fresh > 0)
    gains.push_back(
        {latest, fresh + (gains.empty() ? 0 : gains.back().reached)});
  for (auto [focus, programs] : llvm::zip_equal(foci, programsByFocus))
    programs +=
        passed && llvm::any_of(reached.hits, [&](LinesReached::Hit hit) {
          return llvm::binary_search(focus.lines, hit.line);
        });
  passes.add(reached);
}

/// A range passes over the lines that have no code.
std::vector<std::string> LineTally::missedIn(const Focus &focus) const {
  std::map<uint32_t, std::vector<std::pair<uint32_t, uint32_t>>> runsByFile;
  for (uint32_t line : focus.lines) {
    if (programsByLine[line] > 0)
      continue;
    auto &runs = runsByFile[table.lines[line].file];
    if (runs.empty() || runs.back().second + 1 != line)
      runs.emplace_back(line, line);
    runs.back().second = line;
  }
  std::vector<std::string> missed;
  for (const auto &[file, runs] : runsByFile) {
    std::string &text = missed.emplace_back(table.files[file]);
    for (auto [first, last] : runs) {
      text += fmt::format("{}{}", first == runs.front().first ? ':' : ',',
                          table.lines[first].number);
      if (last != first)
        text += fmt::format("-{}", table.lines[last].number);
    }
  }
  return missed;
}

void LineTally::copyTo(reports::LineCoverage &coverage) const {
  static constexpr int moments = 40;
  std::unique_lock lock(mutex);
  for (auto [index, path] : llvm::enumerate(table.files))
    coverage.files.push_back({path, passes.passOf(index)});
  for (auto [line, programs] : llvm::zip_equal(table.lines, programsByLine))
    coverage.files[line.file].isReached.push_back(programs > 0);

  auto gain = gains.begin();
  int64_t reached = 0;
  for (int moment = 1; moment <= moments && !gains.empty(); ++moment) {
    double seconds = latest * (double(moment) / moments);
    for (; gain != gains.end() && gain->seconds <= seconds; ++gain)
      reached = gain->reached;
    coverage.timeline.push_back({seconds, reached});
  }

  for (auto [focus, programs] : llvm::zip_equal(foci, programsByFocus))
    coverage.foci.push_back({focus.name, std::ssize(focus.lines),
                             llvm::count_if(focus.lines,
                                            [&](uint32_t line) {
                                              return programsByLine[line] > 0;
                                            }),
                             programs, missedIn(focus)});
}

} // namespace tilefuzz::harness
