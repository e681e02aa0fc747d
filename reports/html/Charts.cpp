// Scales bars, and shades the coverage map.

#include "reports/html/Charts.h"

#include "program/Op.h"
#include "reports/Coverage.h"
#include "reports/Template.h"
#include "reports/Text.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

namespace json = llvm::json;

namespace tilefuzz::reports {

static std::string percent(double share) {
  return fmt::format("{:.2f}%", 100 * share);
}

/// A rectangle in a plot whose sides are 100%, as one of `slots` side by side.
/// What is not zero stays visible.
static json::Object bar(size_t slot, size_t slots, double share,
                        std::string_view style, std::string_view tip) {
  double height = share > 0 ? std::max(share, 0.02) : 0;
  return json::Object{{"x", percent((double(slot) + 0.1) / double(slots))},
                      {"width", percent(0.8 / double(slots))},
                      {"y", percent(1 - height)},
                      {"height", percent(height)},
                      {"style", shown(style)},
                      {"tip", shown(tip)}};
}

/// An end for an axis: a round number, whose half is whole.
static int64_t axisEnd(double largest) {
  static constexpr int64_t limit = 1'000'000'000;
  for (int64_t power = 1; power < limit; power *= 10)
    for (int64_t step : {2, 4, 6, 10})
      if (double(step * power) >= largest)
        return step * power;
  return limit;
}

namespace {

struct Series {
  std::string_view label;
  std::string_view style;
  double (*valueOf)(const Night &);
};

} // namespace

/// Later series are drawn over earlier ones.
static json::Value nightChart(std::string_view title,
                              llvm::ArrayRef<Night> nights,
                              llvm::ArrayRef<Series> series,
                              std::string (*describe)(const Night &)) {
  static constexpr size_t fewestSlots = 7;
  static constexpr size_t mostSlots = 90;
  nights = nights.take_back(mostSlots);
  size_t slots = std::max(nights.size(), fewestSlots);
  double largest = 0;
  for (const Night &night : nights)
    largest = std::max(largest, series.front().valueOf(night));
  int64_t end = axisEnd(largest);
  auto dayOf = [](const Night &night) { return night.started.substr(0, 10); };

  json::Array bars;
  json::Array legend;
  for (const Series &each : series) {
    size_t slot = slots - nights.size();
    for (const Night &night : nights)
      bars.push_back(bar(slot++, slots, each.valueOf(night) / double(end),
                         each.style, dayOf(night) + " " + describe(night)));
    legend.push_back(json::Object{{"label", shown(each.label)},
                                  {"style", shown(each.style)}});
  }
  return json::Object{
      {"title", shown(title)},
      {"top", grouped(end)},
      {"middle", grouped(end / 2)},
      {"indent", percent(1 - double(nights.size()) / double(slots))},
      {"first", shown(nights.size() > 1 ? dayOf(nights.front()) : "")},
      {"last", shown(dayOf(nights.back()))},
      {"legend", series.size() > 1 ? std::move(legend) : json::Array()},
      {"bars", std::move(bars)}};
}

json::Value findingsChart(llvm::ArrayRef<Night> nights) {
  return nightChart(
      "Findings seen", nights,
      {{"known", "muted",
        [](const Night &night) { return double(night.findings); }},
       {"new or back", "wrong",
        [](const Night &night) { return double(night.news); }}},
      [](const Night &night) {
        return fmt::format("{}, {} new or back",
                           counted(night.findings, "finding"), night.news);
      });
}

json::Value throughputChart(llvm::ArrayRef<Night> nights) {
  return nightChart(
      "Programs a second", nights,
      {{"", "plain", [](const Night &night) { return night.rate(); }}},
      [](const Night &night) {
        return fmt::format("{} programs in {}", grouped(night.programs),
                           duration(night.seconds));
      });
}

static json::Value timelineChart(const LineCoverage &coverage, int64_t lines) {
  json::Array bars;
  for (auto [slot, moment] : llvm::enumerate(coverage.timeline)) {
    LineCount count{"", lines, moment.reached};
    bars.push_back(bar(slot, coverage.timeline.size(), count.share(), "plain",
                       duration(moment.seconds) + ": " + describe(count)));
  }
  return json::Object{
      {"title", "During the last run"},
      {"top", "100%"},
      {"middle", "50%"},
      {"indent", "0"},
      {"first", "start"},
      {"last",
       shown(bars.empty() ? "" : duration(coverage.timeline.back().seconds))},
      {"legend", json::Array()},
      {"bars", std::move(bars)}};
}

static json::Object rowOf(const LineCount &count, std::string_view pass = {}) {
  return json::Object{{"name", shown(count.name)},
                      {"pass", shown(pass)},
                      {"reached", grouped(count.reached)},
                      {"missed", grouped(count.lines - count.reached)},
                      {"share", fmt::format("{:.0f}%", 100 * count.share())}};
}

json::Value lineCoverage(llvm::ArrayRef<Night> nights) {
  LineCoverage coverage = nights.back().coverage;
  LineCount total = totalOf(coverage);
  if (total.lines == 0)
    return nullptr;
  json::Array passes;
  for (const LineCount &count : byPass(coverage))
    passes.push_back(rowOf(count));
  std::ranges::stable_sort(coverage.files, std::ranges::greater(),
                           [](const LineCoverage::File &file) {
                             return llvm::count(file.isReached, false);
                           });
  json::Array files;
  for (const LineCoverage::File &file : coverage.files)
    files.push_back(rowOf(countOf(file), file.pass));
  json::Array foci;
  for (const LineCoverage::Focus &focus : coverage.foci)
    foci.push_back(json::Object{{"focus", shown(describe(focus))},
                                {"missedLines", shown(focus.missed)}});
  json::Value byNight = nightChart(
      "Lines reached by each run", nights,
      {{"", "plain",
        [](const Night &night) {
          return double(totalOf(night.coverage).reached);
        }}},
      [](const Night &night) { return describe(totalOf(night.coverage)); });
  return json::Object{
      {"total", describe(total)},
      {"ever", shown(coverage.reachedEver > total.reached
                         ? grouped(coverage.reachedEver)
                         : "")},
      {"foci", std::move(foci)},
      {"charts",
       json::Array{timelineChart(coverage, total.lines), std::move(byNight)}},
      {"passes", std::move(passes)},
      {"files", std::move(files)}};
}

static std::string binName(size_t bin) {
  static constexpr size_t over = ErrorHistogram().bins.size() - 1;
  if (bin == over)
    return "over 1";
  return bin == over - 1 ? "up to 1"
                         : fmt::format("up to 1/{}", 1 << (over - 1 - bin));
}

json::Value errorCharts(const std::map<std::string, ErrorHistogram> &errors) {
  json::Array charts;
  for (const program::DTypeInfo &dtype : program::dtypeTable) {
    auto found = errors.find(std::string(dtype.name));
    if (found == errors.end())
      continue;
    const auto &bins = found->second.bins;
    int64_t tallest = std::ranges::max(bins);
    if (tallest <= 0)
      continue;
    json::Array bars;
    size_t worst = 0;
    for (auto [bin, count] : llvm::enumerate(bins)) {
      worst = count > 0 ? bin : worst;
      bars.push_back(bar(bin, bins.size(), double(count) / double(tallest),
                         bin + 1 == bins.size() ? "wrong" : "plain",
                         fmt::format("{}: {}", binName(bin), grouped(count))));
    }
    charts.push_back(json::Object{
        {"dtype", shown(dtype.name)},
        {"elements",
         grouped(std::accumulate(bins.begin(), bins.end(), int64_t(0)))},
        {"worst", binName(worst)},
        {"bars", std::move(bars)}});
  }
  return charts;
}

/// At most four characters.
static std::string abbreviated(int64_t count) {
  if (count < 1000)
    return std::to_string(count);
  auto [unit, suffix] =
      count < 1'000'000 ? std::pair(1000, 'k') : std::pair(1'000'000, 'M');
  return count < 10 * unit ? fmt::format("{}.{}{}", count / unit,
                                         count * 10 / unit % 10, suffix)
                           : fmt::format("{}{}", count / unit, suffix);
}

json::Value coverageMap(const std::map<std::string, int64_t> &features) {
  static constexpr int shades = 4;
  // Integers before floats.
  auto dtypes = program::dtypeTable;
  std::ranges::sort(dtypes, {}, [](const program::DTypeInfo &row) {
    return std::pair(isFloat(row.dtype), row.dtype);
  });
  int64_t most = 1;
  for (int64_t count : llvm::make_second_range(features))
    most = std::max(most, count);

  int64_t legal = 0;
  int64_t reached = 0;
  auto cellOf = [&](const program::OpInfo &op,
                    const program::DTypeInfo &dtype) {
    if (!op.dtypes.contains(dtype.dtype))
      return json::Object{{"style", "illegal"}, {"count", ""}, {"tip", ""}};
    std::string feature = fmt::format("{}.{}", op.keyword, dtype.name);
    auto found = features.find(feature);
    int64_t count =
        found == features.end() ? 0 : std::max<int64_t>(found->second, 0);
    ++legal;
    reached += count > 0;
    double shade = std::ceil(shades * std::log1p(count) / std::log1p(most));
    return json::Object{
        {"style", fmt::format("shade{}", std::min(int(shade), shades))},
        {"count", abbreviated(count)},
        {"tip", fmt::format("{}: {}", feature, counted(count, "program"))}};
  };

  json::Array names;
  for (const program::DTypeInfo &dtype : dtypes)
    names.push_back(shown(dtype.name));
  // Two tables, side by side where there is room.
  std::array<json::Array, 2> halves;
  for (auto [index, op] : llvm::enumerate(program::opTable)) {
    json::Array cells;
    for (const program::DTypeInfo &dtype : dtypes)
      cells.push_back(cellOf(op, dtype));
    halves[2 * index / program::opTable.size()].push_back(
        json::Object{{"op", shown(op.keyword)}, {"cells", std::move(cells)}});
  }
  json::Array tables;
  for (json::Array &half : halves)
    tables.push_back(json::Object{{"ops", std::move(half)}});
  return json::Object{{"reached", grouped(reached)},
                      {"legal", grouped(legal)},
                      {"dtypes", std::move(names)},
                      {"tables", std::move(tables)}};
}

} // namespace tilefuzz::reports
