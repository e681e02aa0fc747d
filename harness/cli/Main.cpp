// `tilefuzz`: runs a command, and turns its errors into exit statuses.

#include "harness/cli/Commands.h"
#include "harness/cli/Console.h"
#include "harness/cli/Outputs.h"
#include "harness/workers/Interrupt.h"
#include "program/Error.h"

#include <cstdio>

using namespace tilefuzz;
using harness::ExitStatus;

static ExitStatus report(const std::exception &error, ExitStatus status) {
  std::fprintf(stderr, "tilefuzz: %s\n", error.what());
  return status;
}

static ExitStatus run(const harness::Arguments &arguments) {
  // `git bisect run` would take any other status for a bad commit.
  auto unlessBisecting = [&](ExitStatus status) {
    return arguments.expect.empty() ? status : ExitStatus::Skip;
  };
  try {
    protectUsersFiles(arguments);
    return arguments.command(arguments);
  } catch (const InputError &error) {
    return report(error, unlessBisecting(ExitStatus::BadInput));
  } catch (const harness::Interrupted &error) {
    return report(error, ExitStatus::Interrupted);
  } catch (const std::exception &error) {
    return report(error, unlessBisecting(ExitStatus::BadEnvironment));
  }
}

int main(int count, char **words) {
  harness::openClosedStreams();
  harness::Arguments arguments = harness::parseArguments(count, words);
  if (!arguments.command)
    return static_cast<int>(arguments.status);
  harness::catchInterrupts();
  return static_cast<int>(run(arguments));
}
