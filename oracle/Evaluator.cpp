// Keeps each instance's values between ops, and takes back the ops that fail.

#include "oracle/Evaluator.h"

#include "oracle/Instance.h"

namespace tilefuzz::oracle {

using program::ValueId;

class Evaluator::State {
public:
  Grid grid;
  size_t inputSet;
  /// The values of each instance, or a single set that all use in turn.
  std::vector<std::vector<Tile>> frames;

  /// Calls `run` on each instance until one is undefined.
  Undefinedness
  forEachInstance(size_t frameCount,
                  llvm::function_ref<Undefinedness(Instance &)> run) {
    frames.resize(frameCount);
    for (int64_t index = 0; index < grid.program.launch.instances(); ++index) {
      Instance instance(grid, index, frames[index % frameCount]);
      if (Undefinedness undefined = run(instance))
        return undefined;
    }
    return std::nullopt;
  }

  Undefinedness runProgram(Reading reading) {
    const std::vector<program::Op> &ops = grid.program.body.ops;
    grid.reading = reading;
    grid.synchronizes = synchronizes(grid.program);
    grid.charge(ops, grid.program.launch.instances());
    grid.buffers.update(grid.program, inputSet);
    Undefinedness undefined = forEachInstance(
        1, [&](Instance &instance) { return instance.run(ops); });
    frames.clear();
    return undefined;
  }

  /// A load that races with a later write has given its lanes before that is
  /// known. In a second run they are undefined. If no output depends on them,
  /// the results of the first run stand.
  Undefinedness runAgain() {
    State second{{grid.program, grid.contract, grid.workLimit}, inputSet};
    second.grid.zerosHideLanes = grid.zerosHideLanes;
    second.grid.buffers.update(grid.program, inputSet);
    second.grid.buffers.foresee(grid.buffers);
    Undefinedness undefined = second.runProgram(Reading::Lenient);
    grid.warnings = std::move(second.grid.warnings);
    return undefined;
  }
};

Evaluator::Evaluator(const program::Program &program, size_t inputSet,
                     const Contract &contract, int64_t workLimit)
    : state(new State{{program, contract.advisedBy(program), workLimit},
                      inputSet}) {}
Evaluator::Evaluator(Evaluator &&) noexcept = default;
Evaluator::~Evaluator() = default;

void Evaluator::observe(Observer observer) {
  state->grid.observer = std::move(observer);
}

Undefinedness Evaluator::evaluate(const program::Op &op) {
  state->grid.buffers.update(state->grid.program, state->inputSet);
  state->grid.reading = Reading::Strict;
  // Copying the buffers would cost more than most ops do.
  bool mayAccess = !op.regions.empty() || hasEffect(op) ||
                   throughPointers(op.kind) == program::OpKind::Load;
  Checkpoint before = mayAccess ? checkpoint() : Checkpoint{.work = work()};
  try {
    state->grid.charge(op, instances());
    Undefinedness undefined = state->forEachInstance(
        instances(), [&](Instance &instance) { return instance.run(op); });
    if (undefined)
      rollBack(before);
    return undefined;
  } catch (...) {
    rollBack(before);
    throw;
  }
}

void Evaluator::enterLoop(const program::Op &loop) {
  state->grid.buffers.update(state->grid.program, state->inputSet);
  state->forEachInstance(instances(), [&](Instance &instance) {
    instance.enterLoop(loop);
    return Undefinedness();
  });
}

Undefinedness Evaluator::evaluateProgram(Reading reading) {
  Grid &grid = state->grid;
  Undefinedness undefined = state->runProgram(reading);
  // Only a program that needs it starts over with that licence, so that one
  // which discards such products gets no warning.
  if (undefined && grid.metUndefinedLane && reading == Reading::Lenient) {
    grid.zerosHideLanes = true;
    grid.buffers = {};
    grid.work = 0;
    grid.warnings.clear();
    grid.warned.clear();
    undefined = state->runProgram(reading);
  }
  if (!undefined && grid.buffers.hasRivals())
    undefined = state->runAgain();
  if (undefined)
    grid.warnings.clear();
  else
    grid.buffers.allowEveryOrder(grid.program);
  return undefined;
}

const std::vector<program::Diagnostic> &Evaluator::warnings() const {
  return state->grid.warnings;
}

Evaluator::Checkpoint Evaluator::checkpoint() const {
  return {std::make_shared<Buffers>(state->grid.buffers), state->grid.work};
}

void Evaluator::rollBack(const Checkpoint &checkpoint) {
  if (checkpoint.buffers)
    state->grid.buffers = *checkpoint.buffers;
  state->grid.work = checkpoint.work;
}

int64_t Evaluator::instances() const {
  return state->grid.program.launch.instances();
}

int64_t Evaluator::work() const { return state->grid.work; }

const Tile &Evaluator::tile(ValueId value, int64_t instance) const {
  Grid &grid = state->grid;
  for (auto [index, parameter] : llvm::enumerate(grid.program.parameters)) {
    if (parameter.value == value) {
      grid.buffers.update(grid.program, state->inputSet);
      return grid.buffers.argument(index);
    }
  }
  assert(!state->frames.empty() && "the value has not been evaluated");
  return state->frames[instance % state->frames.size()].at(value);
}

Summary Evaluator::summary(ValueId value) const {
  Summary summary;
  for (int64_t instance = 0; instance < instances(); ++instance)
    summary |= tile(value, instance).summary();
  return summary;
}

Tightness Evaluator::tightness(ValueId value) const {
  Tightness tightness;
  for (int64_t instance = 0; instance < instances(); ++instance)
    tightness += tile(value, instance).tightness();
  return tightness;
}

const Buffers &Evaluator::buffers() const { return state->grid.buffers; }

} // namespace tilefuzz::oracle
