// Changes one element inside the oracle, and judges the outputs that follow.

#include "bench/Noticing.h"

#include "bench/Trace.h"
#include "oracle/Oracle.h"
#include "program/Error.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::bench {

using namespace program;

Bits nudge(DType dtype, Bits bits, bool upward) {
  if (isInteger(dtype))
    return encodeInteger(dtype, static_cast<int64_t>(bits + (upward ? 1 : -1)));
  Bits sign = bits & (Bits(1) << (bitWidth(dtype) - 1));
  Bits size = bits ^ sign;
  double value = decodeFloat(dtype, size);
  Bits larger = std::max(size + 2, encodeFloat(dtype, value + value / 64));
  bool fits = larger <= encodeFloat(dtype, largestFinite(dtype));
  if (size < 2 || (upward && fits))
    return sign | larger;
  return sign | std::min(size - 2, encodeFloat(dtype, value - value / 64));
}

static void change(oracle::Tile &tile, int64_t lane, bool upward) {
  int64_t step = upward ? 1 : -1;
  if (tile.type.isNumber()) {
    tile = tile.withLane(
        lane, nudge(tile.type.dtype, tile.representative(lane), upward));
  } else if (tile.window) {
    oracle::Window moved = *tile.window;
    moved.base += step;
    tile.window = std::make_shared<oracle::Window>(std::move(moved));
  } else {
    tile.integers =
        oracle::Lanes<oracle::Range>::generate(tile.size(), [&](int64_t at) {
          return at == lane
                     ? oracle::Range::exactly(tile.integers[at].low + step)
                     : tile.integers[at];
        });
  }
}

/// No fraction of an infinity or a NaN changes it.
static std::vector<int64_t> changeableLanes(const Execution &execution) {
  const oracle::Tile &tile = execution.tile;
  std::vector<int64_t> lanes;
  for (int64_t lane = 0; lane < execution.live.size(); ++lane)
    if (execution.live[lane] &&
        (!tile.floats || tile.floats[lane].mayBeFinite()))
      lanes.push_back(lane);
  return lanes;
}

template <typename T>
static const T &drawFrom(Random &random, const std::vector<T> &options) {
  return options[random.below(options.size())];
}

/// A `while` that no longer ends has no outputs either.
static Outcome judge(const oracle::Prediction &allowed, const Program &program,
                     size_t set, oracle::Observer corruption) {
  try {
    oracle::Prediction run(program, set, oracle::Contract::weakest(),
                           std::move(corruption));
    if (run.undefined())
      return Outcome::Undefined;
    return allowed.compare(run.representative()).empty() ? Outcome::Missed
                                                         : Outcome::Caught;
  } catch (const InputError &) {
    return Outcome::Undefined;
  }
}

std::vector<Try> corrupt(const Program &program, Random &random, int count) {
  size_t set = random.below(program.inputSets());
  int64_t instance = random.between(0, program.launch.instances() - 1);
  std::vector<Execution> executions = trace(program, set, instance);
  llvm::MapVector<const Op *, std::vector<size_t>> byOp;
  for (auto [index, execution] : llvm::enumerate(executions))
    if (llvm::is_contained(execution.op->results, execution.value) &&
        !changeableLanes(execution).empty())
      byOp[execution.op].push_back(index);

  oracle::Prediction allowed(program, set, oracle::Contract::weakest());
  std::vector<Try> tries;
  while (!byOp.empty() && tries.size() < count) {
    const auto &[op, indices] = byOp.begin()[random.below(byOp.size())];
    size_t index = drawFrom(random, indices);
    int64_t lane = drawFrom(random, changeableLanes(executions[index]));
    bool upward = random.chance(0.5);
    size_t seen = 0;
    Outcome outcome =
        judge(allowed, program, set,
              [&](const oracle::Definition &definition, oracle::Tile &tile) {
                if (definition.instance == instance && seen++ == index)
                  change(tile, lane, upward);
              });
    tries.push_back({op->kind, outcome});
  }
  return tries;
}

} // namespace tilefuzz::bench
