// The FILE|FINDING argument of a command.

#pragma once

#include "harness/cli/Arguments.h"
#include "harness/store/FindingFolder.h"

namespace tilefuzz::harness {

struct Case {
  /// The `.tile` file, or the file of IR.
  std::string path;
  program::Program program;
  /// A finding brings what the command line leaves open. Its planted faults and
  /// skipped passes go with its target.
  RigChoice rig;
  std::optional<reports::Finding> finding;
  /// Whether the file is plain IR, and the second of its `IrFile::cases`.
  bool isIrFile = false;
  std::optional<program::Program> withMarks;
};

/// Throws InputError.
Case loadCase(const Arguments &arguments);

/// The finding in the folder `name`, or with that id in the campaign's folder.
/// Throws InputError.
FindingFolder requireFinding(const std::string &name,
                             const Arguments &arguments);

/// Runs the case, naming its file in any InputError.
Trial runCase(Rig &rig, const Case &loaded);

/// Introduces the line at which someone's own kernel is undefined.
std::string_view whoseFault(bool dependsOnRounding);

/// The verdict with its place and message, in a line or two.
std::string describe(const Trial &trial, const std::string &path,
                     reports::Mode mode = reports::Mode::Run);

/// The fields of `run --json`.
llvm::json::Object resultFields(const Trial &trial, const Rig &rig,
                                const program::Program &program);

/// Of a run of one case.
reports::Outcome outcomeOf(const Trial &trial, reports::Mode mode);
ExitStatus statusOf(program::Verdict verdict, reports::Mode mode);

ExitStatus statusOf(const reports::Outcome &outcome);

} // namespace tilefuzz::harness
