// Records a run, replays it to find each op's operands, and marks lanes
// backwards from the stores.

#include "bench/Trace.h"

#include "bench/Liveness.h"
#include "oracle/Oracle.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>

#include <deque>

namespace tilefuzz::bench {
namespace {

using namespace program;

class Replay {
public:
  Replay(const Program &program, size_t inputSet,
         std::vector<Execution> &executions)
      : executions(executions), latest(program.values.size()) {
    for (const Parameter &parameter : program.parameters) {
      const Type &type = program.typeOf(parameter.value);
      oracle::Tile tile{type};
      if (type.isNumber())
        tile =
            oracle::Tile::exactly(type, parameter.recipes[inputSet].literals);
      latest[parameter.value] = &parameters.emplace_back(
          Execution{nullptr, parameter.value, tile, {false}});
    }
    replay(program.body);
  }

  std::vector<Step> steps;

private:
  using Executions = llvm::SmallVector<Execution *, 4>;

  std::vector<Execution> &executions;
  std::deque<Execution> parameters;
  size_t position = 0;
  std::vector<Execution *> latest;

  Executions lookUp(llvm::ArrayRef<ValueId> values) {
    return llvm::map_to_vector<4>(values,
                                  [&](ValueId value) { return latest[value]; });
  }

  Execution *define(ValueId value) {
    assert(executions[position].value == value && "the replay must keep step");
    return latest[value] = &executions[position++];
  }

  void replay(const Block &block) {
    for (const Op &op : block.ops) {
      if (op.kind == OpKind::For)
        replayFor(op);
      else if (op.kind == OpKind::While)
        replayWhile(op);
      else if (op.kind == OpKind::If)
        replayIf(op);
      else if (op.results.empty())
        steps.push_back({&op, lookUp(op.operands), nullptr});
      else
        for (ValueId result : op.results)
          steps.push_back({&op, lookUp(op.operands), define(result)});
    }
  }

  void handOn(llvm::ArrayRef<Execution *> from, llvm::ArrayRef<ValueId> to) {
    for (auto [source, value] : llvm::zip_equal(from, to))
      steps.push_back({nullptr, {source}, define(value)});
  }

  /// Runs a loop's body once, and returns the next carried values.
  Executions replayTrip(const Op &op, const Executions &carried) {
    Carries loop(op);
    handOn(carried, loop.carried);
    replay(op.regions[0]);
    return lookUp(loop.next);
  }

  void replayFor(const Op &op) {
    ForOperands loop(op);
    steps.push_back({&op, lookUp({loop.from, loop.to, loop.step}), nullptr});
    Executions carried = lookUp(loop.initial);
    while (position < executions.size() &&
           executions[position].value == loop.counter) {
      define(loop.counter);
      carried = replayTrip(op, carried);
    }
    handOn(carried, op.results);
  }

  bool decides(const Op &op, ValueId condition) {
    steps.push_back({&op, {latest[condition]}, nullptr});
    return latest[condition]->tile.integers[0].contains(1);
  }

  void replayWhile(const Op &op) {
    Executions carried = lookUp(Carries(op).initial);
    for (ValueId go = op.operands[0]; decides(op, go);
         go = op.regions[0].yields[0])
      carried = replayTrip(op, carried);
    handOn(carried, op.results);
  }

  void replayIf(const Op &op) {
    const Block &taken = op.regions[decides(op, op.operands[0]) ? 0 : 1];
    replay(taken);
    handOn(lookUp(taken.yields), op.results);
  }
};

} // namespace

std::vector<Execution> trace(const Program &program, size_t inputSet,
                             int64_t instance) {
  std::vector<Execution> executions;
  oracle::Prediction run(
      program, inputSet, oracle::Contract::weakest(),
      [&](const oracle::Definition &definition, oracle::Tile &tile) {
        if (definition.instance == instance)
          executions.push_back(
              {&definition.op, definition.value, tile,
               std::vector<bool>(tile.window ? 1 : tile.size())});
      });
  assert(!run.undefined() && "only a defined run can be traced");
  Replay replay(program, inputSet, executions);
  for (const Step &step : llvm::reverse(replay.steps))
    markOperands(step);
  return executions;
}

} // namespace tilefuzz::bench
