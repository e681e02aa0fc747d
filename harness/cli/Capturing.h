// One run of a user's command under capture, and the check of what it launched.

#pragma once

#include "harness/capture/CaseFolder.h"
#include "harness/capture/Events.h"
#include "harness/capture/Watch.h"
#include "harness/cli/Arguments.h"

namespace tilefuzz::harness {

struct Captured {
  capture::Ending ending;
  std::vector<capture::Saved> launches;
  std::vector<capture::Problem> problems;
  /// Empty on a real GPU.
  capture::Events events;
  /// The GPU's, real or emulated.
  Arch arch;
};

/// What `capture`, `emulate` and `upgrade` share, on the emulator.
capture::WatchOptions watchOptions(const Arguments &arguments);

/// Runs `arguments.paths`, and saves its launches in `arguments.output`.
/// `onSaved` gets each as it is saved.
Captured runCapture(const Arguments &arguments,
                    llvm::function_ref<void(const capture::Saved &)> onSaved);

/// The file that the launch is checked by. Empty if it left none.
const std::filesystem::path &caseFileOf(const capture::Saved &saved);

/// With one row for each launch that has such a file, in their order, and with
/// what kept launches from the list as its problems.
reports::Check checkCaptured(const Arguments &arguments,
                             const Captured &captured);

} // namespace tilefuzz::harness
