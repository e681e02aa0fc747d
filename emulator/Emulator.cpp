// Decodes a kernel, and turns an artifact's arguments into a call.

#include "emulator/Emulator.h"

#include "emulator/Inquiry.h"
#include "emulator/Stop.h"
#include "emulator/decode/Module.h"
#include "emulator/machine/AddressMap.h"

#include <llvm/ADT/STLExtras.h>

#include <deque>
#include <map>

namespace tilefuzz::emulator {
namespace {

/// Owns the scratch memory of its call.
class ArtifactCall {
public:
  ArtifactCall(const program::Artifact &artifact, const Code &code,
               program::Memory &memory)
      : call{artifact.grid}, firstFree(code.globals.size()) {
    for (auto [index, argument] : llvm::enumerate(artifact.arguments))
      call.arguments.push_back(pass(index, argument, memory));
  }

  Call call;

private:
  program::Bytes pass(size_t index, const program::Argument &argument,
                      program::Memory &memory) {
    using Kind = program::Argument::Kind;
    constexpr uint64_t maxScratchBytes = 1 << 30;
    if (argument.kind == Kind::Scratch ? argument.bytes > maxScratchBytes
                                       : argument.parameter >= memory.size())
      refuse("argument {} names memory that the launch does not have", index);
    if (argument.kind == Kind::Scalar)
      return memory[argument.parameter];

    uint64_t address = 0;
    if (argument.kind == Kind::Buffer) {
      uint64_t &start = addresses[argument.parameter];
      if (start == 0)
        start = add(fmt::format("buffer {}", argument.parameter),
                    memory[argument.parameter]);
      address = start + argument.offset;
    } else if (argument.bytes > 0) {
      address = add(fmt::format("scratch argument {}", index),
                    scratch.emplace_back(argument.bytes));
    }
    auto bytes = std::bit_cast<std::array<uint8_t, sizeof address>>(address);
    return {bytes.begin(), bytes.end()};
  }

  uint64_t add(std::string name, std::span<uint8_t> bytes) {
    call.buffers.push_back({std::move(name), bytes, bufferAddress(firstFree++),
                            /*elementBytes=*/1});
    return call.buffers.back().address;
  }

  uint64_t firstFree;
  std::map<uint32_t, uint64_t> addresses;
  std::deque<program::Bytes> scratch;
};

} // namespace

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
    return run(ArtifactCall(state->artifact, state->code, memory).call,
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
