// Runs the grid, and replays it to learn whether its conflicts are races.

#include "emulator/Emulator.h"

#include "emulator/Stop.h"
#include "emulator/decode/Module.h"
#include "emulator/machine/Block.h"

#include <llvm/ADT/SetVector.h>

namespace tilefuzz::emulator {
namespace {

struct Execution {
  Outcome outcome;
  Alternatives alternatives;
  std::string firstSubstitution;
};

struct Ending {
  const Outcome &outcome;
  const program::Memory &outputs;

  /// What a launch wrote before a fault does not matter.
  bool operator==(const Ending &other) const {
    return outcome.status == other.outcome.status &&
           (outcome.status == Outcome::Status::Finished
                ? outputs == other.outputs
                : outcome.message == other.outcome.message);
  }
};

void runGrid(Block &block) {
  auto [width, height, depth] = block.launch.artifact.grid;
  if (width == 0 || height == 0)
    return;
  for (uint32_t z = 0; z < depth; ++z)
    for (uint32_t y = 0; y < height; ++y)
      for (uint32_t x = 0; x < width; ++x)
        block.run({x, y, z});
}

} // namespace

struct Kernel::State {
  program::Artifact artifact;
  Code code;
  /// Why the PTX could not be decoded.
  std::optional<Outcome> refusal;

  Execution execute(program::Memory &memory, const Options &options,
                    const Alternatives *replayed) const;
  /// Describes the race, if `alternatives` change how the launch ends.
  std::optional<std::string> replay(program::Memory memory,
                                    const Ending &observed,
                                    const Options &options,
                                    const Alternatives &alternatives) const;
  std::optional<std::string> findRace(const program::Memory &inputs,
                                      const Ending &observed,
                                      const Options &options,
                                      const Alternatives &alternatives) const;
};

Execution Kernel::State::execute(program::Memory &memory,
                                 const Options &options,
                                 const Alternatives *replayed) const {
  Execution execution;
  std::optional<Launch> launch;
  std::optional<Block> block;
  try {
    launch.emplace(code, artifact, memory, options);
    runGrid(block.emplace(*launch, replayed));
  } catch (const Stop &stop) {
    execution.outcome = {.status = stop.status,
                         .message = stop.what(),
                         .isInSharedMemory = stop.isInSharedMemory};
  }
  if (block) {
    execution.outcome.steps = launch->steps;
    execution.alternatives = std::move(block->races.alternatives);
    execution.firstSubstitution = std::move(block->races.firstSubstitution);
  }
  return execution;
}

std::optional<std::string>
Kernel::State::replay(program::Memory memory, const Ending &observed,
                      const Options &options,
                      const Alternatives &alternatives) const {
  Execution execution = execute(memory, options, &alternatives);
  if (Ending{execution.outcome, memory} == observed)
    return std::nullopt;
  return "race: " + execution.firstSubstitution;
}

std::optional<std::string>
Kernel::State::findRace(const program::Memory &inputs, const Ending &observed,
                        const Options &options,
                        const Alternatives &alternatives) const {
  std::optional<std::string> race =
      replay(inputs, observed, options, alternatives);
  if (!race)
    return std::nullopt;

  // Harmless conflicts may come first, so look for a store that is to blame.
  constexpr size_t maxSuspects = 32;
  llvm::SetVector<const Instruction *> suspects;
  for (const auto &[read, alternative] : alternatives)
    if (suspects.size() < maxSuspects)
      suspects.insert(alternative.store);
  for (const Instruction *suspect : suspects) {
    Alternatives own = alternatives;
    std::erase_if(own,
                  [&](auto &item) { return item.second.store != suspect; });
    if (auto blamed = replay(inputs, observed, options, own))
      return blamed;
  }
  return race;
}

Kernel::Kernel(const program::Artifact &artifact, bool fuse)
    : state(std::make_unique<State>(artifact)) {
  try {
    decodeModule(state->artifact, fuse, state->code);
  } catch (const Stop &stop) {
    state->refusal = {stop.status, stop.what()};
  }
}

Kernel::~Kernel() = default;

bool Kernel::isApproximate() const { return state->code.approximate; }

Outcome Kernel::run(program::Memory &memory, const Options &options) const {
  if (state->refusal)
    return *state->refusal;
  program::Memory inputs =
      state->code.sharedBytes > 0 ? memory : program::Memory{};
  auto [outcome, alternatives, _] = state->execute(memory, options, nullptr);
  if (alternatives.empty() || (outcome.status != Outcome::Status::Finished &&
                               outcome.status != Outcome::Status::Fault))
    return outcome;
  if (auto race =
          state->findRace(inputs, {outcome, memory}, options, alternatives))
    return {Outcome::Status::Race, *race, outcome.steps};
  return outcome;
}

} // namespace tilefuzz::emulator
