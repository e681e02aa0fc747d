// Records the oracle's values as it runs a program.

#include "harness/reduce/Trace.h"

#include "oracle/Buffers.h"
#include "oracle/Evaluator.h"
#include "program/Error.h"

namespace tilefuzz::harness::minimizer {

/// In elements, of 24 bytes at most. Later samples are dropped.
static constexpr int64_t traceBudget = 1 << 23;
/// What a sample takes beside its elements, in the same unit.
static constexpr int64_t sampleOverhead = 16;

static bool runsToTheEnd(oracle::Evaluator &evaluator,
                         oracle::Reading reading) {
  try {
    return !evaluator.evaluateProgram(reading);
  } catch (const InputError &) {
    return false;
  }
}

static bool isFalsePromise(const Diagnostic &warning) {
  return warning.concern == Diagnostic::Concern::FalseHint ||
         warning.concern == Diagnostic::Concern::FalseAssumption;
}

std::optional<int64_t> workIfDefined(const Program &program,
                                     const oracle::Contract &contract,
                                     int64_t limit, oracle::Reading reading) {
  int64_t work = 0;
  for (size_t set = 0; set < program.inputSets(); ++set) {
    oracle::Evaluator evaluator(program, set, contract, limit);
    if (!runsToTheEnd(evaluator, reading) ||
        llvm::any_of(evaluator.warnings(), isFalsePromise))
      return std::nullopt;
    work = std::max(work, evaluator.work());
  }
  return work;
}

std::vector<Bits> Sample::elements() const {
  std::vector<Bits> bits(tile.size());
  for (int64_t lane = 0; lane < tile.size(); ++lane)
    bits[lane] = tile.representative(lane);
  return bits;
}

static Moment momentOf(const Launch &launch, int64_t instance) {
  Moment moment;
  for (uint32_t extent : launch.grid) {
    moment.push_back(instance % extent);
    instance /= extent;
  }
  return moment;
}

static int64_t indexIn(const oracle::Tile &scalar) {
  return decodeInteger(DType::I32, scalar.representative(0));
}

/// The values whose moment is known once `defined` is. A loop's arguments wait
/// for the last of them, since any may be its counter.
static Values completedBy(const oracle::Definition &defined) {
  if (llvm::is_contained(defined.op.results, defined.value))
    return {defined.value};
  if (!isLoop(defined.op))
    return {};
  const Values &arguments = defined.op.regions[0].arguments;
  return defined.value == arguments.back() ? arguments : Values();
}

Trace::Trace(const Program &program, const Graph &graph,
             const oracle::Contract &contract)
    : history(program.values.size()), lengths(program.parameters.size(), 1) {
  auto note = [&](const oracle::Access &access) {
    access.forEach([&](int64_t, int64_t offset) {
      lengths[access.buffer] = std::max(lengths[access.buffer], offset + 1);
    });
  };
  oracle::Evaluator evaluator(program, 0, contract);
  std::vector<oracle::Tile> latest(program.values.size());
  int64_t spent = 0;
  auto record = [&](ValueId value, int64_t instance) {
    const oracle::Tile &tile = latest[value];
    if (!tile.type.isNumber())
      return;
    spent += sampleOverhead + tile.floats.stored() + tile.integers.stored();
    if (spent > traceBudget)
      return;
    Moment moment = momentOf(program.launch, instance);
    for (ValueId counter : graph.countersAround(value))
      moment.push_back(indexIn(latest[counter]));
    history[value].push_back(
        {std::move(moment), {tile.type, tile.floats, tile.integers}});
  };
  evaluator.observe([&](const oracle::Definition &defined, oracle::Tile &tile) {
    // The evaluator knows the parameters only once it runs.
    if (spent == 0)
      for (auto [index, parameter] : llvm::enumerate(program.parameters))
        latest[parameter.value] = evaluator.buffers().argument(index);
    latest[defined.value] = tile;
    if (isLoad(defined.op))
      note(oracle::accessOf(defined.op, latest));
    for (ValueId value : completedBy(defined))
      record(value, defined.instance);
  });
  runsToTheEnd(evaluator, oracle::Reading::Lenient);
  for (size_t index = 0; index < evaluator.buffers().size(); ++index)
    for (const auto &store : evaluator.buffers().stores(index))
      note(store->access);
}

} // namespace tilefuzz::harness::minimizer
