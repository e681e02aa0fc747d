// Turns recorded launches into the files of a folder.

#pragma once

#include "harness/capture/Record.h"
#include "harness/ttir/IrTool.h"
#include "program/Verifier.h"

#include <map>

namespace tilefuzz::harness::capture {

/// What became of one launch.
struct Saved {
  std::string kernel;
  std::string caller;
  /// The case. Empty if the launch could not become one.
  std::filesystem::path tile;
  /// The Triton IR, if there is no case or the launch failed.
  std::filesystem::path ttir;
  /// Why there is no case.
  std::string obstacle;
  /// As in Record.
  std::string failure;
  std::optional<program::Diagnostic> undefined;
  std::vector<std::string> notes;
};

class CaseFolder {
public:
  /// The Triton of `python` reads the IR; by default, that of each launch.
  /// `programs` is as for `fit`.
  CaseFolder(std::filesystem::path root, std::string python,
             std::optional<int64_t> programs)
      : root(std::move(root)), python(std::move(python)), programs(programs) {}

  /// Overwrites nothing. Throws EnvironmentError and Interrupted.
  Saved save(const Record &record);

private:
  std::filesystem::path root;
  std::string python;
  std::optional<int64_t> programs;
  std::map<std::string, ttir::IrTool> readers;
  /// The lines of the user's files.
  std::map<std::string, std::vector<std::string>> sources;

  ttir::ir::Module read(const Record &record);
  program::Program import(const Record &record, Saved &saved);
  void quoteSources(program::Program &program);
  std::filesystem::path stemFor(const std::string &kernel,
                                const std::string &tile,
                                const std::string &ttir) const;
};

} // namespace tilefuzz::harness::capture
