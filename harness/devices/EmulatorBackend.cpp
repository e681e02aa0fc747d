// The emulator as a device.

#include "emulator/Emulator.h"
#include "harness/devices/Backend.h"

#include <llvm/ADT/StringExtras.h>

#include <filesystem>

namespace tilefuzz::harness {
namespace {

using program::Verdict;

Verdict verdictOf(emulator::Outcome::Status status) {
  using Status = emulator::Outcome::Status;
  switch (status) {
  case Status::Finished:
    return Verdict::Pass;
  case Status::Fault:
    return Verdict::Fault;
  case Status::Race:
    return Verdict::Race;
  case Status::Deadlock:
  case Status::StepLimit:
    return Verdict::Timeout;
  case Status::Assertion:
    return Verdict::Fault;
  case Status::Unknown:
  case Status::Unwritten:
  case Status::Interrupted:
    return Verdict::Inconclusive;
  }
  __builtin_unreachable();
}

program::FailureKind kindOf(const emulator::Outcome &outcome) {
  if (outcome.status == emulator::Outcome::Status::Assertion)
    return program::FailureKind::DeviceAssertion;
  if (outcome.status == emulator::Outcome::Status::StepLimit)
    return program::FailureKind::StepLimit;
  if (outcome.place == emulator::Outcome::Place::GlobalMemory)
    return program::FailureKind::GlobalRace;
  return outcome.place == emulator::Outcome::Place::SharedMemory
             ? program::FailureKind::SharedMemoryFault
             : program::FailureKind::Other;
}

/// Only those that the user can open. A printed kernel has no such file.
std::string sourceLinesOf(const emulator::Outcome &outcome) {
  std::vector<std::string> lines;
  for (const emulator::Site &site : outcome.sites)
    for (const auto &[file, line] : {site.own, site.inKernel}) {
      std::error_code ignored;
      std::string place = file + ":" + std::to_string(line);
      if (std::filesystem::exists(file, ignored) &&
          !llvm::is_contained(lines, place))
        lines.push_back(place);
    }
  return lines.empty() ? "" : " (from " + llvm::join(lines, ", ") + ")";
}

class EmulatorBackend : public Backend {
public:
  llvm::json::Object describe() const override {
    return llvm::json::Object{{"name", "emulator"}};
  }

  void load(const program::Artifact &artifact, bool fuse) override {
    kernel.emplace(artifact, fuse);
  }

  void launch(program::Memory &memory) override {
    emulator::Outcome outcome = kernel->run(memory);
    Verdict verdict = verdictOf(outcome.status);
    if (verdict == Verdict::Inconclusive)
      throw KernelFailure(verdict, "not emulated: " + outcome.message);
    if (verdict != Verdict::Pass)
      throw KernelFailure(verdict, outcome.message + sourceLinesOf(outcome),
                          kindOf(outcome));
  }

  bool isApproximate() const override { return kernel->isApproximate(); }

private:
  std::optional<emulator::Kernel> kernel;
};

} // namespace

std::unique_ptr<Backend> openEmulator() {
  return std::make_unique<EmulatorBackend>();
}

} // namespace tilefuzz::harness
