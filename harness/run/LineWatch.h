// Learns which source lines a worker's compile reaches, with no rebuild.
//
// The worker plants a breakpoint on each watched line, and marks its hits in a
// file. So they are known even if it dies.

#pragma once

#include "harness/run/LineTable.h"
#include "harness/workers/Files.h"

#include <llvm/Support/FileSystem.h>

namespace tilefuzz::harness {

struct BreakpointFile;

struct Watchlist {
  const LineTable &table;
  /// For each of its lines.
  std::vector<bool> isWatched;
};

/// Serves one worker at a time.
class LineWatch {
public:
  /// `table` must outlive it. Throws EnvironmentError.
  explicit LineWatch(const LineTable &table);

  /// Gives the `coverage` field of the request that is to be watched.
  llvm::json::Value begin(const std::vector<bool> &isWatched);
  LinesReached end();

private:
  const LineTable &table;
  ScratchDirectory folder;
  llvm::sys::fs::mapped_file_region mapping;

  std::filesystem::path path() const { return folder.path() / "breakpoints"; }
  BreakpointFile &file();
};

} // namespace tilefuzz::harness
