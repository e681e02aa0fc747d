// The commands. They print results to stdout and progress to stderr, and throw
// InputError, EnvironmentError and Interrupted.

#pragma once

#include "harness/cli/Arguments.h"

namespace tilefuzz::harness {

ExitStatus fuzzCommand(const Arguments &arguments);
ExitStatus genCommand(const Arguments &arguments);
ExitStatus runCommand(const Arguments &arguments);
ExitStatus compileCommand(const Arguments &arguments);
ExitStatus minimizeCommand(const Arguments &arguments);
ExitStatus importCommand(const Arguments &arguments);
ExitStatus bisectCommand(const Arguments &arguments);
ExitStatus listFindingsCommand(const Arguments &arguments);
ExitStatus showFindingCommand(const Arguments &arguments);
ExitStatus verifyFixCommand(const Arguments &arguments);
ExitStatus markCommand(const Arguments &arguments);
ExitStatus joinCommand(const Arguments &arguments);
ExitStatus splitCommand(const Arguments &arguments);
ExitStatus promoteCommand(const Arguments &arguments);
ExitStatus mergeCommand(const Arguments &arguments);
ExitStatus reportCommand(const Arguments &arguments);
ExitStatus checkCommand(const Arguments &arguments);
ExitStatus replayCommand(const Arguments &arguments);
ExitStatus captureCommand(const Arguments &arguments);
ExitStatus emulateCommand(const Arguments &arguments);
ExitStatus upgradeCommand(const Arguments &arguments);
ExitStatus faultsCommand(const Arguments &arguments);
ExitStatus doctorCommand(const Arguments &arguments);

} // namespace tilefuzz::harness
