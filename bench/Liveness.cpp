// One rule for each form of op, from a lane of its result to those it reads.

#include "bench/Liveness.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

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

const Shape &shapeOf(const Execution *execution) {
  return execution->tile.type.shape;
}

void mark(Execution *execution, int64_t lane) {
  execution->live[execution->live.size() == 1 ? 0 : lane] = true;
}

void markAt(Execution *execution, const Shape &at) {
  mark(execution, laneAt(at, shapeOf(execution)));
}

void markLine(Execution *execution, Shape at, int axis) {
  for (at[axis] = 0; at[axis] < shapeOf(execution)[axis]; ++at[axis])
    markAt(execution, at);
}

bool mayBe(const Execution *condition, int64_t lane, bool value) {
  return condition->tile.integers[lane].contains(value);
}

/// Whether result `part` of a combiner depends on the tile `operand`, however
/// often the combiner is applied.
bool combines(const Block &body, size_t part, size_t operand) {
  size_t parts = body.yields.size();
  llvm::SmallDenseSet<ValueId> needed = {body.yields[part]};
  for (const Op &op : llvm::reverse(body.ops))
    if (needed.contains(op.result()))
      needed.insert_range(op.operands);
  return needed.contains(body.arguments[operand]) ||
         needed.contains(body.arguments[parts + operand]);
}

class Marker {
public:
  explicit Marker(const Step &step)
      : op(*step.op), operands(step.operands), result(step.result),
        axis(op.attributes.axis) {
    if (!result)
      return;
    part = llvm::find(op.results, result->value) - op.results.begin();
    if (op.form() != OpForm::Combine && op.form() != OpForm::Scan)
      return;
    operands.clear();
    for (auto [index, operand] : llvm::enumerate(step.operands))
      if (combines(op.regions[0], part, index))
        operands.push_back(operand);
    isScanned.resize(result->live.size());
  }

  void markLane(int64_t lane) {
    llvm::ArrayRef<Execution *> all = operands;
    auto markAll = [&](llvm::ArrayRef<Execution *> some) {
      for (Execution *operand : some)
        mark(operand, lane);
    };
    switch (op.form()) {
    case OpForm::Const:
    case OpForm::ProgramId:
    case OpForm::Range:
    case OpForm::Splat:
    case OpForm::Expand:
    case OpForm::Reshape:
    case OpForm::Hint:
    case OpForm::Assume:
    case OpForm::Barrier:
    case OpForm::Random:
    case OpForm::Unary:
    case OpForm::Binary:
    case OpForm::Ternary:
    case OpForm::Compare:
    case OpForm::Cast:
    case OpForm::Bitcast:
    case OpForm::AddPtr:
    case OpForm::BlockPtr:
    case OpForm::Advance:
    case OpForm::Descriptor:
    case OpForm::For:
    case OpForm::While:
    case OpForm::If:
      return markAll(all);
    case OpForm::Where:
      for (bool choice : {true, false})
        if (mayBe(all[0], lane, choice))
          markAll({all[0], all[choice ? 1 : 2]});
      return;
    case OpForm::Load:
      if (all.size() == 1 || mayBe(all[1], lane, true))
        return markAll(all.take_front(2));
      return markAll(all.drop_front());
    case OpForm::Store:
    case OpForm::Atomic:
      if (all.size() == 2 || mayBe(all[2], lane, true))
        return markAll(all);
      return mark(all[2], lane);
    case OpForm::LoadBlock:
    case OpForm::StoreBlock:
      return markAll(all.take_front(passesChecks(lane) ? 2 : 1));
    case OpForm::LoadDesc:
    case OpForm::StoreDesc:
      return markDescribed(lane);
    case OpForm::Join:
      return mark(all[lane % 2], lane / 2);
    case OpForm::Split:
      return mark(all[0], 2 * lane + part);
    case OpForm::Broadcast:
    case OpForm::Transpose:
    case OpForm::Flip:
      return markMoved(lane);
    case OpForm::Gather:
      return markGathered(lane);
    case OpForm::Dot:
      return markFactors(lane);
    case OpForm::DotScaled:
      return markScaledFactors(lane);
    case OpForm::Reduce:
    case OpForm::ArgReduce:
    case OpForm::Combine:
      return markReduced(lane);
    case OpForm::Scan:
      return markPrefix(lane);
    case OpForm::Sort:
      return markLine(all[0], placeOf(lane), int(shapeOf(result).size()) - 1);
    case OpForm::Histogram:
      for (size_t source = 0; source < all[0]->live.size(); ++source)
        for (Execution *operand : all)
          mark(operand, int64_t(source));
      return;
    }
  }

private:
  const Op &op;
  /// Of a combiner's tiles, only those that the result depends on.
  llvm::SmallVector<Execution *, 4> operands;
  Execution *result;
  int axis;
  /// Which of the op's results it is.
  int64_t part = 0;
  /// The lanes of a scan whose whole prefix is marked.
  std::vector<bool> isScanned;

  Shape placeOf(int64_t lane) const {
    return coordinatesOf(lane, shapeOf(result));
  }

  bool isInside(int64_t lane, int along, int64_t offset) const {
    int64_t index = offset + coordinatesOf(lane, shapeOf(operands[0]))[along];
    return index >= 0 && index < operands[0]->tile.window->shape[along];
  }

  bool passesChecks(int64_t lane) const {
    return llvm::all_of(op.attributes.checkedAxes, [&](int along) {
      return isInside(lane, along, operands[0]->tile.window->offsets[along]);
    });
  }

  void markDescribed(int64_t lane) {
    const Shape &extents = operands[0]->tile.window->shape;
    Shape at = coordinatesOf(lane, shapeOf(result ? result : operands[1]));
    bool isInArray = true;
    for (auto [along, offset] :
         llvm::enumerate(llvm::ArrayRef(operands).take_back(at.size()))) {
      bool isPicked = along == 0 && picksRows(op.kind);
      int64_t index = isPicked ? offset->tile.integers[at[0]].low
                               : offset->tile.integers[0].low + at[along];
      isInArray &= index >= 0 && index < extents[along];
      mark(offset, at[0]);
    }
    mark(operands[0], 0);
    if (!result && isInArray)
      mark(operands[1], lane);
  }

  void markMoved(int64_t lane) {
    Shape at = placeOf(lane);
    Shape source = at;
    for (auto [to, from] : llvm::enumerate(op.attributes.order))
      source[from] = at[to];
    if (op.kind == OpKind::Flip)
      source[axis] = shapeOf(result)[axis] - 1 - at[axis];
    markAt(operands[0], source);
  }

  void markGathered(int64_t lane) {
    mark(operands[1], lane);
    Shape at = placeOf(lane);
    oracle::Range picks = operands[1]->tile.integers[lane];
    for (at[axis] = picks.low; at[axis] <= picks.high; ++at[axis])
      markAt(operands[0], at);
  }

  void markFactors(int64_t lane) {
    Shape at = placeOf(lane);
    int last = static_cast<int>(at.size()) - 1;
    markLine(operands[0], at, last);
    markLine(operands[1], at, last - 1);
    mark(operands[2], lane);
  }

  void markScaledFactors(int64_t lane) {
    for (size_t next = 3; int side : {0, 1}) {
      Shape at = placeOf(lane);
      if (op.attributes.factors[side].hasScales)
        markLine(operands[next++], {at[side], 0}, 1);
      if (op.attributes.factors[side].packsAcross)
        at[side] /= 2;
      markLine(operands[side], at, 1 - side);
    }
    mark(operands[2], lane);
  }

  void markReduced(int64_t lane) {
    Shape at = placeOf(lane);
    at.insert(at.begin() + axis, 0);
    for (Execution *operand : operands)
      markLine(operand, at, axis);
  }

  void markPrefix(int64_t lane) {
    const Shape &shape = shapeOf(result);
    int64_t step = op.attributes.reverse ? 1 : -1;
    for (Shape at = placeOf(lane); at[axis] >= 0 && at[axis] < shape[axis] &&
                                   !isScanned[laneAt(at, shape)];
         at[axis] += step) {
      isScanned[laneAt(at, shape)] = true;
      for (Execution *operand : operands)
        markAt(operand, at);
    }
  }
};

} // namespace

void markOperands(const Step &step) {
  if (!step.op) {
    for (auto [lane, isLive] : llvm::enumerate(step.result->live))
      if (isLive)
        mark(step.operands[0], static_cast<int64_t>(lane));
    return;
  }
  size_t lanes = 1;
  if (step.result)
    lanes = step.result->live.size();
  else if (writesMemory(*step.op))
    lanes = step.operands[1]->live.size();
  Marker marker(step);
  for (int64_t lane = 0; lane < lanes; ++lane)
    if (!step.result || step.result->live[lane])
      marker.markLane(lane);
}

} // namespace tilefuzz::bench
