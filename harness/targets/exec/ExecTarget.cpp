// Runs a shell command as the adapter.

#include "harness/targets/exec/ExecTarget.h"

#include "harness/run/AdapterTarget.h"

#include <regex>

namespace tilefuzz::harness::exec {
namespace {

/// A stored command is never run, and may be published.
std::string withoutSecrets(const std::string &target) {
  static const std::regex secret(
      R"(((?:^exec:|\s)(?:[\w-]*(?:token|secret|passw|credential|auth|key)[\w-]*=|)"
      R"(--?[\w-]*(?:token|secret|passw|credential|auth|key)[\w-]*\s+)))"
      R"((?:'[^']*'|"[^"]*"|\S)+)",
      std::regex::icase);
  return std::regex_replace(target, secret, "$1...");
}

class ExecTarget : public AdapterTarget {
public:
  ExecTarget(const TargetChoice &choice, const std::string &command)
      : AdapterTarget(choice, {{"/bin/sh", "-c", command},
                               {{"TILEFUZZ_BIN", binaryDirectory()}}}) {
    targetInfo.spec = withoutSecrets(choice.spec);
    targetInfo.onlyCompiles = !targetInfo.givesArtifacts;
  }
};

} // namespace

TargetKind kind() {
  return {
      .name = "exec",
      .usage = "exec:COMMAND",
      .open =
          [](const TargetChoice &choice, const std::string &command) {
            if (command.empty())
              throw InputError(
                  "the target 'exec' needs a command: --target exec:COMMAND");
            return std::make_unique<ExecTarget>(choice, command);
          },
      .remedy = "Try the command in a shell. docs/protocol.md says what it "
                "must answer."};
}

} // namespace tilefuzz::harness::exec
