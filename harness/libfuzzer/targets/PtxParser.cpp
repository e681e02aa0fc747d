// `fuzz-ptx-parser`: any text is either refused with a reason, or is a kernel
// that the emulator can start on without harm to the host.

#include "emulator/Emulator.h"
#include "emulator/Stop.h"
#include "emulator/decode/Module.h"
#include "harness/libfuzzer/targets/Require.h"

namespace tilefuzz::harness {
namespace {

using program::Argument;

/// A launch may rightly ask for a gigabyte, which would only be slow.
constexpr uint64_t mostBytes = 1 << 16;
constexpr uint64_t mostThreads = 128;
constexpr uint64_t steps = 2000;

/// Runs the start of the kernel, since the instructions trust the decoder with
/// their operands.
void launch(program::Artifact artifact, const emulator::Code &code) {
  program::Memory memory = {program::Bytes(4096, 1), program::Bytes(1, 16)};
  for (const emulator::Code::Parameter &parameter : code.parameters)
    artifact.arguments.push_back(parameter.bytes >= sizeof(uint64_t)
                                     ? Argument{Argument::Kind::Buffer, 0}
                                     : Argument{Argument::Kind::Scalar, 1});
  artifact.threads = std::clamp<uint64_t>(code.minThreads, 32, mostThreads);
  emulator::Outcome outcome =
      emulator::Kernel(artifact, /*fuse=*/true).run(memory, {steps});
  require(outcome.message.empty() ==
              (outcome.status == emulator::Outcome::Status::Finished),
          "a launch says why it stopped", outcome.message);
}

void check(std::string text) {
  program::Artifact artifact{.ptx = std::move(text),
                             .entry = "kernel",
                             .arch = 90,
                             .sharedBytes = 4096};
  emulator::Code code;
  try {
    emulator::decodeModule(artifact, /*fuse=*/false, code);
  } catch (const emulator::Stop &stop) {
    require(stop.status == emulator::Outcome::Status::Unknown,
            "text that cannot be read is no fault of a kernel", stop.what());
    return;
  }
  if (std::max(code.localBytes, code.sharedBytes) <= mostBytes)
    launch(artifact, code);
}

} // namespace
} // namespace tilefuzz::harness

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  tilefuzz::harness::check({reinterpret_cast<const char *>(data), size});
  return 0;
}
