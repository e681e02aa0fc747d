// Checks a launch's shape, and fills in its parameters.

#include "emulator/machine/Launch.h"

#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::emulator {

Launch::Launch(const Request &request, GlobalMemory &memory,
               const Variation &variation, GlobalRaces *globalRaces)
    : Request(request), memory(memory), variation(variation),
      globalRaces(globalRaces), parameterBytes(code.parameterBytes),
      constantBytes(code.constBytes) {
  checkShape();
  parameters = {"param memory", parameterBytes};
  constants = {"const memory", constantBytes};
  for (auto [index, value, parameter] :
       llvm::enumerate(call.arguments, code.parameters)) {
    if (value.size() > parameter.bytes)
      refuse("argument {} has {} bytes, but its parameter has {}", index,
             value.size(), parameter.bytes);
    std::ranges::copy(value, parameterBytes.data() + parameter.offset);
  }
}

void Launch::checkShape() const {
  // Bounds on what a launch may ask of the host.
  constexpr uint64_t maxSharedBytes = 1 << 20;
  constexpr uint64_t maxBlockBytes = 1 << 30;
  if (call.arguments.size() != code.parameters.size())
    refuse("`{}` has {} parameters, but the artifact has {} arguments",
           artifact.entry, code.parameters.size(), call.arguments.size());
  if (artifact.threads < code.minThreads || artifact.threads > code.maxThreads)
    fault("`{}` cannot be launched with {} threads", artifact.entry,
          artifact.threads);
  uint64_t threadBytes = code.slots * sizeof(uint32_t) + code.localBytes;
  if (code.sharedBytes > maxSharedBytes ||
      threadBytes * std::max(artifact.threads, warpSize) > maxBlockBytes)
    refuse("a block of `{}` needs more memory than is emulated",
           artifact.entry);
}

} // namespace tilefuzz::emulator
