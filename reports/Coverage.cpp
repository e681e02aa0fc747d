// Counts lines, and stores each file's as a string of bits.

#include "reports/Coverage.h"

#include "reports/Json.h"
#include "reports/Text.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace json = llvm::json;

namespace tilefuzz::reports {

LineCount countOf(const LineCoverage::File &file) {
  return {file.path, std::ssize(file.isReached),
          llvm::count(file.isReached, true)};
}

static void add(LineCount &sum, const LineCoverage::File &file) {
  LineCount count = countOf(file);
  sum.lines += count.lines;
  sum.reached += count.reached;
}

LineCount totalOf(const LineCoverage &coverage) {
  LineCount total;
  for (const LineCoverage::File &file : coverage.files)
    add(total, file);
  return total;
}

std::vector<LineCount> byPass(const LineCoverage &coverage) {
  std::map<std::string, LineCount> sums;
  for (const LineCoverage::File &file : coverage.files)
    add(sums.try_emplace(file.pass, file.pass).first->second, file);
  auto counts = llvm::make_second_range(sums);
  std::vector<LineCount> sorted(counts.begin(), counts.end());
  std::ranges::stable_sort(sorted, {}, [](const LineCount &count) {
    return count.reached - count.lines;
  });
  return sorted;
}

void addLines(LineCoverage &coverage, const LineCoverage &more) {
  if (coverage.build != more.build)
    return;
  for (auto [file, other] : llvm::zip(coverage.files, more.files)) {
    if (countOf(other).reached > countOf(file).reached)
      file.pass = other.pass;
    for (size_t line = 0;
         line < std::min(file.isReached.size(), other.isReached.size()); ++line)
      file.isReached[line] = file.isReached[line] || other.isReached[line];
  }
  coverage.reachedEver = std::max(
      {coverage.reachedEver, more.reachedEver, totalOf(coverage).reached});
}

std::string describe(const LineCount &count) {
  return fmt::format("{} of {} lines ({:.1f}%)", grouped(count.reached),
                     grouped(count.lines), 100 * count.share());
}

std::string describe(const LineCoverage::Focus &focus) {
  return fmt::format("{}: {}, by {}", oneLine(focus.name),
                     describe(LineCount{"", focus.lines, focus.reached}),
                     counted(focus.programs, "passing program"));
}

std::string summary(const LineCoverage &coverage) {
  std::string text;
  if (LineCount total = totalOf(coverage); total.lines > 0)
    text = fmt::format("  coverage  {}{}\n", describe(total),
                       coverage.reachedEver > total.reached
                           ? fmt::format(", and {} with earlier runs",
                                         grouped(coverage.reachedEver))
                           : "");
  for (const LineCoverage::Focus &focus : coverage.foci)
    text += fmt::format("  focus     {}\n", describe(focus));
  return text;
}

/// Four lines to a hexadecimal digit, the first in its lowest bit.
static json::Value toJSON(const LineCoverage::File &file) {
  LineCount count = countOf(file);
  std::string bits((count.lines + 3) / 4, 0);
  for (int64_t line = 0; line < count.lines; ++line)
    bits[line / 4] = char(bits[line / 4] | file.isReached[line] << line % 4);
  for (char &digit : bits)
    digit = llvm::hexdigit(digit, /*LowerCase=*/true);
  return json::Object{{"file", textToJSON(file.path)},
                      {"pass", textToJSON(file.pass)},
                      {"lines", count.lines},
                      {"reached", count.reached},
                      {"bits", bits}};
}

static bool fromJSON(const json::Value &value, LineCoverage::File &file,
                     json::Path path) {
  json::ObjectMapper mapper(value, path);
  int64_t lines = 0;
  std::string bits;
  if (!mapper || !mapper.map("file", file.path) ||
      !mapper.map("pass", file.pass) || !mapper.map("lines", lines) ||
      !mapper.map("bits", bits))
    return false;
  if (lines > 4 * std::ssize(bits)) {
    path.report("expected a bit for each line");
    return false;
  }
  for (int64_t line = 0; line < lines; ++line)
    file.isReached.push_back(
        (llvm::hexDigitValue(bits[line / 4]) >> line % 4 & 1) != 0);
  return true;
}

static json::Value toJSON(const LineCoverage::Moment &moment) {
  return json::Object{{"seconds", moment.seconds}, {"reached", moment.reached}};
}

static bool fromJSON(const json::Value &value, LineCoverage::Moment &moment,
                     json::Path path) {
  json::ObjectMapper mapper(value, path);
  return mapper && mapper.map("seconds", moment.seconds) &&
         mapper.map("reached", moment.reached);
}

static json::Value toJSON(const LineCoverage::Focus &focus) {
  return json::Object{
      {"name", textToJSON(focus.name)},
      {"lines", focus.lines},
      {"reached", focus.reached},
      {"programs", focus.programs},
      {"missed", json::Array(llvm::map_range(focus.missed, textToJSON))}};
}

static bool fromJSON(const json::Value &value, LineCoverage::Focus &focus,
                     json::Path path) {
  json::ObjectMapper mapper(value, path);
  return mapper && mapper.map("name", focus.name) &&
         mapper.map("lines", focus.lines) &&
         mapper.map("reached", focus.reached) &&
         mapper.map("programs", focus.programs) &&
         mapper.map("missed", focus.missed);
}

json::Value toJSON(const LineCoverage &coverage) {
  if (coverage.files.empty() && coverage.foci.empty())
    return nullptr;
  auto each = [](const auto &records) {
    return json::Array(llvm::map_range(
        records, [](const auto &record) { return toJSON(record); }));
  };
  LineCount total = totalOf(coverage);
  return json::Object{{"build", coverage.build},
                      {"lines", total.lines},
                      {"reached", total.reached},
                      {"reached_ever", coverage.reachedEver},
                      {"timeline", each(coverage.timeline)},
                      {"focus", each(coverage.foci)},
                      {"files", each(coverage.files)}};
}

bool fromJSON(const json::Value &value, LineCoverage &coverage,
              json::Path path) {
  if (value.getAsNull())
    return true;
  json::ObjectMapper mapper(value, path);
  return mapper && mapper.map("build", coverage.build) &&
         mapper.map("reached_ever", coverage.reachedEver) &&
         mapper.map("timeline", coverage.timeline) &&
         mapper.map("focus", coverage.foci) &&
         mapper.map("files", coverage.files);
}

} // namespace tilefuzz::reports
