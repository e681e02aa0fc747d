// The targets that `--target` can name.

#pragma once

#include "harness/run/Rig.h"

namespace tilefuzz::harness {

const TargetTable &allTargets();

/// These throw InputError for a bad choice, and EnvironmentError when the
/// compiler or the device cannot be started.
inline std::unique_ptr<Target> openTarget(const TargetChoice &choice) {
  return allTargets().open(choice);
}
inline Rig openRig(const RigChoice &choice) { return {choice, allTargets()}; }

} // namespace tilefuzz::harness
