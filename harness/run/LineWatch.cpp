// The supervisor's end of a file of breakpoints.

#include "harness/run/LineWatch.h"

#include "harness/workers/BreakpointFile.h"
#include "harness/workers/Process.h"
#include "program/Error.h"

#include <fmt/format.h>

#include <fcntl.h>

namespace tilefuzz::harness {

LineWatch::LineWatch(const LineTable &table) : table(table) {
  size_t bytes = BreakpointFile::bytesFor(table.sites.size());
  // Written, and not just sized, so that a full disk is an error here.
  writeFile(path(), std::string(bytes, '\0'));
  Descriptor opened(open(path().c_str(), O_RDWR | O_CLOEXEC));
  std::error_code error;
  mapping = {opened.get(), llvm::sys::fs::mapped_file_region::readwrite, bytes,
             0, error};
  if (error)
    throw EnvironmentError(
        fmt::format("cannot map {}: {}", path().string(), error.message()));
  file().sites = table.sites.size();
  for (auto [offset, site] : llvm::zip_equal(file().offsets(), table.sites))
    offset = site.offset;
}

BreakpointFile &LineWatch::file() {
  return *reinterpret_cast<BreakpointFile *>(mapping.data());
}

llvm::json::Value LineWatch::begin(const std::vector<bool> &isWatched) {
  if (table.sites.empty())
    return llvm::json::Object();
  file().steps = 0;
  std::span<BreakpointFile::Mark> marks = file().marks();
  for (auto [mark, site] : llvm::zip_equal(marks, table.sites))
    mark = isWatched[site.line] ? BreakpointFile::watched
                                : BreakpointFile::ignored;
  return llvm::json::Object{
      {"file", path().string()},
      {"planter", absolute(binaryDirectory() / "../lib/tilefuzz/breakpoints.so")
                      .string()}};
}

LinesReached LineWatch::end() {
  LinesReached reached;
  if (file().error != 0)
    reached.obstacle = std::generic_category().message(file().error);
  for (const auto &name :
       llvm::ArrayRef(file().stepNames).take_front(file().steps)) {
    auto [stage, pass] =
        llvm::StringRef(name.data(), strnlen(name.data(), name.size()))
            .split('/');
    reached.steps.push_back({stage.str(), pass.str()});
  }
  std::map<uint32_t, uint32_t> stepsByLine;
  std::span<BreakpointFile::Mark> marks = file().marks();
  for (auto [mark, site] : llvm::zip_equal(marks, table.sites))
    if (uint32_t step = mark - BreakpointFile::firstStep;
        step < reached.steps.size()) {
      uint32_t &first = stepsByLine.try_emplace(site.line, step).first->second;
      first = std::min(first, step);
    }
  for (auto [line, step] : stepsByLine)
    reached.hits.push_back({line, step});
  return reached;
}

} // namespace tilefuzz::harness
