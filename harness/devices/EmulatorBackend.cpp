// The emulator as a device.

#include "emulator/Emulator.h"
#include "harness/devices/Backend.h"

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
  case Status::Unknown:
    return Verdict::Inconclusive;
  }
  __builtin_unreachable();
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
      throw KernelFailure(verdict, outcome.message,
                          outcome.isInSharedMemory
                              ? program::FailureKind::SharedMemoryFault
                              : program::FailureKind::Other);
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
