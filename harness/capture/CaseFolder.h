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
  /// As in Record.
  std::string label;
  /// The case, with inputs. Empty if the launch could not become one.
  std::filesystem::path tile;
  /// The IR, if there is an obstacle or the launch failed.
  std::filesystem::path ttir;
  /// A script, if the launch failed before it had any IR.
  std::filesystem::path script;
  /// Why its results cannot be judged.
  std::string obstacle;
  /// These three are as in Record.
  std::string failure;
  bool isRefused = false;
  std::string incident;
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

  ttir::IrTool &readerFor(const Record &record);
  program::Program import(const Record &record, const ttir::ir::Module &module,
                          program::Source source, Saved &saved);
  std::optional<program::Program> caseOf(const Record &record, Saved &saved);
  void quoteSources(program::Program &program);
};

/// Writes files that differ only in their extension, which is each one's key,
/// and gives their path without it. It is the first like `name` under which
/// `folder` has nothing else. Throws EnvironmentError.
std::filesystem::path
saveUnderFreeName(const std::filesystem::path &folder, std::string name,
                  const std::map<std::string, std::string> &files);

} // namespace tilefuzz::harness::capture
