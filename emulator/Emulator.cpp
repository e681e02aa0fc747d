// Decodes a kernel once, and turns what stops a run into its outcome.

#include "emulator/Emulator.h"

#include "emulator/ArtifactCall.h"
#include "emulator/Inquiry.h"
#include "emulator/Stop.h"
#include "emulator/decode/Module.h"

namespace tilefuzz::emulator {

struct Kernel::State {
  program::Artifact artifact;
  Code code;
  /// Why the PTX could not be decoded.
  std::optional<Outcome> refusal;
};

Kernel::Kernel(const program::Artifact &artifact, bool fuse)
    : state(std::make_unique<State>(artifact)) {
  try {
    decodeModule(state->artifact, fuse, state->code);
  } catch (const Stop &stop) {
    state->refusal = stop.outcome(state->code);
  }
}

Kernel::~Kernel() = default;

bool Kernel::isApproximate() const { return state->code.approximate; }

std::vector<uint64_t> Kernel::parameterBytes() const {
  std::vector<uint64_t> sizes;
  sizes.reserve(state->code.parameters.size());
  for (const Code::Parameter &parameter : state->code.parameters)
    sizes.push_back(parameter.bytes);
  return sizes;
}

Outcome Kernel::run(program::Memory &memory, const Options &options) const {
  if (state->refusal)
    return *state->refusal;
  try {
    return run(
        ArtifactCall(state->artifact, state->code.globals.size(), memory).call,
        options);
  } catch (const Stop &stop) {
    return stop.outcome(state->code);
  }
}

Outcome Kernel::run(const Call &call, const Options &options) const {
  if (state->refusal)
    return *state->refusal;
  try {
    return inquire({state->code, state->artifact, call, options});
  } catch (const Stop &stop) {
    return stop.outcome(state->code);
  }
}

} // namespace tilefuzz::emulator
