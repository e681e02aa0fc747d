// What the emulated GPU saw. hook/tilefuzz_gpu/reports.py writes these.

#pragma once

#include <llvm/Support/JSON.h>

#include <filesystem>

namespace tilefuzz::harness::capture {

/// The launches that went wrong in one way, at the same lines of one kernel.
struct Incident {
  /// `fault`, `race`, `deadlock`, `unwritten`, `unemulated`, or `uncaught` for
  /// an assertion that ended a thread.
  std::string status;
  std::string kernel;
  /// As `file:line: text`.
  std::vector<std::string> lines;
  /// These three are of the first: the emulator's words, those with the rest
  /// for the user, and the test of pytest's that was running, if any.
  std::string message, text, test;
  int64_t launches = 1;

  bool isUnemulated() const { return status == "unemulated"; }
  /// `text` on one line.
  std::string sentence() const;
  bool isLike(const Incident &other) const;
};

struct Events {
  /// Launches with nothing to report, and those of them that had CPU tensors.
  int64_t finished = 0;
  int64_t onHost = 0;
  /// The user's program was told of these as a GPU would tell it.
  int64_t assertions = 0;
  /// Whether a process died of something that is not emulated.
  bool gaveUp = false;
  std::vector<Incident> incidents;
};

/// A path or a `file:line`, without the folder of the Python that it is
/// installed in.
llvm::StringRef inAnyPython(llvm::StringRef place);

/// Throws InputError.
Events eventsIn(const std::filesystem::path &spool);

llvm::json::Value toJSON(const Incident &incident);

} // namespace tilefuzz::harness::capture
