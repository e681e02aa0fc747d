// Records a run, replays it to find each op's operands, and marks lanes
// backwards from the stores.

#include "bench/Trace.h"

#include "oracle/Oracle.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>

namespace tilefuzz::bench {
namespace {

using namespace program;

Shape coordinatesOf(int64_t lane, const Shape &shape) {
  Shape coordinates(shape.size());
  for (size_t axis = shape.size(); axis-- > 0; lane /= shape[axis])
    coordinates[axis] = lane % shape[axis];
  return coordinates;
}

/// An extent of 1 takes any coordinate, as in a broadcast.
int64_t laneAt(const Shape &coordinates, const Shape &shape) {
  int64_t lane = 0;
  for (auto [coordinate, extent] : llvm::zip_equal(coordinates, shape))
    lane = lane * extent + coordinate % extent;
  return lane;
}

/// One run of an op. Null stands for a parameter, or for no result.
struct Step {
  /// Null where a loop hands its one operand on as `result`.
  const Op *op;
  llvm::SmallVector<Execution *, 4> operands;
  Execution *result;
};

class Marker {
public:
  Marker(const Program &program, std::vector<Execution> &executions)
      : executions(executions), latest(program.values.size()) {
    replay(program.body);
    for (const Step &step : llvm::reverse(steps))
      markOperands(step);
  }

private:
  std::vector<Execution> &executions;
  size_t position = 0;
  std::vector<Execution *> latest;
  std::vector<Step> steps;

  llvm::SmallVector<Execution *, 4> lookUp(llvm::ArrayRef<ValueId> values) {
    return llvm::map_to_vector<4>(values,
                                  [&](ValueId value) { return latest[value]; });
  }

  Execution *define(ValueId value) {
    assert(executions[position].value == value && "the replay must keep step");
    return latest[value] = &executions[position++];
  }

  void replay(const Block &block) {
    for (const Op &op : block.ops) {
      if (op.kind == OpKind::For) {
        replayLoop(op);
        continue;
      }
      Step step{&op, lookUp(op.operands), nullptr};
      if (!op.results.empty())
        step.result = define(op.result());
      steps.push_back(std::move(step));
    }
  }

  void handOn(llvm::ArrayRef<Execution *> from, llvm::ArrayRef<ValueId> to) {
    for (auto [source, value] : llvm::zip_equal(from, to))
      steps.push_back({nullptr, {source}, define(value)});
  }

  void replayLoop(const Op &op) {
    ForOperands loop(op);
    steps.push_back({&op, lookUp({loop.from, loop.to, loop.step}), nullptr});
    auto carried = lookUp(loop.initial);
    while (position < executions.size() &&
           executions[position].value == loop.counter) {
      define(loop.counter);
      handOn(carried, loop.carried);
      replay(loop.body);
      carried = lookUp(loop.body.yields);
    }
    handOn(carried, op.results);
  }

  static void mark(Execution *execution, int64_t lane) {
    if (execution)
      execution->live[execution->live.size() == 1 ? 0 : lane] = true;
  }

  static bool mayBe(const Execution *condition, int64_t lane, bool value) {
    return condition->tile.integers[lane].contains(value);
  }

  static bool passesChecks(const Step &step, int64_t lane) {
    const oracle::Tile &block = step.operands[0]->tile;
    Shape at = coordinatesOf(lane, block.type.shape);
    return llvm::all_of(step.op->attributes.checkedAxes, [&](int axis) {
      int64_t index = block.window->offsets[axis] + at[axis];
      return index >= 0 && index < block.window->shape[axis];
    });
  }

  /// Stores and loops count as having live results in all their lanes.
  static void markOperands(const Step &step) {
    int64_t lanes = 1;
    if (step.result)
      lanes = step.result->live.size();
    else if (step.op->kind != OpKind::For && step.operands[1])
      lanes = step.operands[1]->live.size();
    for (int64_t lane = 0; lane < lanes; ++lane) {
      if (step.result && !step.result->live[lane])
        continue;
      if (step.op)
        markLane(step, lane);
      else
        mark(step.operands[0], lane);
    }
  }

  static void markLane(const Step &step, int64_t lane) {
    llvm::ArrayRef<Execution *> operands = step.operands;
    auto markAll = [&](llvm::ArrayRef<Execution *> some) {
      for (Execution *operand : some)
        mark(operand, lane);
    };
    switch (step.op->form()) {
    case OpForm::Const:
    case OpForm::ProgramId:
    case OpForm::Range:
    case OpForm::Splat:
    case OpForm::Expand:
    case OpForm::Unary:
    case OpForm::Binary:
    case OpForm::Compare:
    case OpForm::Cast:
    case OpForm::AddPtr:
    case OpForm::BlockPtr:
    case OpForm::Advance:
    case OpForm::For:
      return markAll(operands);
    case OpForm::Where:
      return markAll({operands[0],
                      mayBe(operands[0], lane, true) ? operands[1] : nullptr,
                      mayBe(operands[0], lane, false) ? operands[2] : nullptr});
    case OpForm::Load:
      if (operands.size() == 1 || mayBe(operands[1], lane, true))
        return markAll(operands.take_front(2));
      return markAll(operands.drop_front());
    case OpForm::Store:
      if (operands.size() == 2 || mayBe(operands[2], lane, true))
        return markAll(operands);
      return mark(operands[2], lane);
    case OpForm::LoadBlock:
    case OpForm::StoreBlock:
      return markAll(operands.take_front(passesChecks(step, lane) ? 2 : 1));
    case OpForm::Broadcast:
    case OpForm::Transpose:
    case OpForm::Reduce:
    case OpForm::Dot:
      return markAcrossLanes(step, lane);
    }
  }

  static void markAt(Execution *execution, const Shape &at) {
    mark(execution, laneAt(at, execution->tile.type.shape));
  }

  static void markLine(Execution *execution, Shape at, int axis) {
    for (at[axis] = 0; at[axis] < execution->tile.type.shape[axis]; ++at[axis])
      markAt(execution, at);
  }

  static void markAcrossLanes(const Step &step, int64_t lane) {
    const Op &op = *step.op;
    Shape at = coordinatesOf(lane, step.result->tile.type.shape);
    if (op.form() == OpForm::Dot) {
      markLine(step.operands[0], at, 1);
      markLine(step.operands[1], at, 0);
      mark(step.operands[2], lane);
    } else if (op.form() == OpForm::Reduce) {
      at.insert(at.begin() + op.attributes.axis, 0);
      markLine(step.operands[0], at, op.attributes.axis);
    } else {
      Shape source = at;
      for (auto [axis, from] : llvm::enumerate(op.attributes.order))
        source[from] = at[axis];
      markAt(step.operands[0], source);
    }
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
  Marker marker(program, executions);
  return executions;
}

} // namespace tilefuzz::bench
