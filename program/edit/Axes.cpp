// Ties axes by the typing rule of each form of op.

#include "program/edit/Axes.h"
#include "program/Limits.h"

#include <llvm/ADT/IntEqClasses.h>

namespace tilefuzz::program {

namespace {

constexpr int64_t descriptorRowBytes = 16;

class Ties {
public:
  explicit Ties(const Program &program)
      : program(program), classes(program.values.size() * limits::rank) {
    walk(program.body, [&](const Op &op) { add(op); });
  }

  unsigned leaderOf(Axis axis) const { return classes.findLeader(idOf(axis)); }

  /// Axes that cannot shrink below an extent.
  std::vector<std::pair<Axis, int64_t>> floors;
  std::vector<TiedAxes::Proportion> proportions;

private:
  const Program &program;
  llvm::IntEqClasses classes;

  static unsigned idOf(Axis axis) {
    return axis.value * limits::rank + axis.index;
  }

  void tie(Axis x, Axis y) { classes.join(idOf(x), idOf(y)); }

  /// Ties each axis of the first value to the same axis of the others, where
  /// they have it with the same extent.
  void tieInPlace(llvm::ArrayRef<ValueId> values) {
    const Shape &first = program.typeOf(values[0]).shape;
    for (ValueId value : values) {
      const Shape &shape = program.typeOf(value).shape;
      for (int axis = 0; axis < std::min(first.size(), shape.size()); ++axis)
        if (first[axis] == shape[axis])
          tie({values[0], axis}, {value, axis});
    }
  }

  /// `wide` is `narrow` with one more axis, at `extra`.
  void tieAround(ValueId narrow, ValueId wide, int extra) {
    for (int axis = 0; axis < program.typeOf(narrow).rank(); ++axis)
      tie({narrow, axis}, {wide, axis + (axis >= extra)});
  }

  /// `pairs` is `half` with one more axis, the last, of extent 2.
  void tiePair(ValueId half, ValueId pairs) {
    tieInPlace({half, pairs});
    floors.emplace_back(Axis{pairs, program.typeOf(half).rank()}, 2);
  }

  void addGather(const Op &op) {
    tieInPlace({op.operands[1], op.result()});
    for (int axis = 0; axis < program.typeOf(op.result()).rank(); ++axis)
      if (axis != op.attributes.axis)
        tie({op.operands[0], axis}, {op.result(), axis});
  }

  void addDot(const Op &op) {
    ValueId left = op.operands[0], right = op.operands[1];
    int rows = program.typeOf(left).rank() - 2, columns = rows + 1;
    for (int batch = 0; batch < rows; ++batch) {
      tie({left, batch}, {op.result(), batch});
      tie({right, batch}, {op.result(), batch});
    }
    tie({left, rows}, {op.result(), rows});
    tie({left, columns}, {right, rows});
    tie({right, columns}, {op.result(), columns});
    tieInPlace({op.operands[2], op.result()});
  }

  /// Ties the two if they are equally long, and else notes their ratio.
  void relate(Axis x, Axis y) {
    auto extentOf = [&](Axis axis) {
      return program.typeOf(axis.value).shape[axis.index];
    };
    if (extentOf(x) > extentOf(y))
      std::swap(x, y);
    int64_t ratio = extentOf(y) / extentOf(x);
    if (ratio == 1)
      return tie(x, y);
    proportions.push_back({x, y, ratio});
    floors.emplace_back(y, ratio);
  }

  void addScaledDot(const Op &op) {
    relate({op.operands[0], 1}, {op.operands[1], 0});
    for (int side : {0, 1}) {
      relate({op.operands[side], side}, {op.result(), side});
      if (std::optional<ValueId> scales = scalesOf(op, side)) {
        tie({*scales, 0}, {op.result(), side});
        relate({*scales, 1}, {op.operands[side], 1 - side});
      }
    }
    tieInPlace({op.operands[2], op.result()});
  }

  void addPickedRows(const Op &op) {
    ValueId array = op.operands[0], rows = op.operands.end()[-2];
    ValueId tile = writesMemory(op) ? op.operands[1] : op.result();
    tie({rows, 0}, {tile, 0});
    tie({array, 1}, {tile, 1});
    floors.emplace_back(Axis{rows, 0}, limits::leastPickedRows);
    floors.emplace_back(Axis{array, 1},
                        limits::leastPickedBytes /
                            byteSize(program.typeOf(array).dtype));
  }

  void add(const Op &op) {
    const Values &operands = op.operands;
    if (picksRows(op.kind))
      return addPickedRows(op);
    switch (op.form()) {
    case OpForm::Const:
    case OpForm::ProgramId:
    case OpForm::Range:
    case OpForm::Splat:
    case OpForm::Reshape:
    case OpForm::BlockPtr:
    case OpForm::Assume:
    case OpForm::Barrier:
      return;
    case OpForm::Histogram:
      return tieInPlace(operands);
    case OpForm::Sort:
      for (int axis = 0; axis < program.typeOf(op.result()).rank() -
                                    (op.kind == OpKind::TopK);
           ++axis)
        tie({operands[0], axis}, {op.result(), axis});
      return;
    case OpForm::Random:
      return tieInPlace({operands[1], op.result()});
    case OpForm::Descriptor: {
      const Type &type = program.typeOf(op.result());
      floors.emplace_back(Axis{op.result(), type.rank() - 1},
                          descriptorRowBytes / byteSize(type.dtype));
      return;
    }
    case OpForm::Broadcast:
    case OpForm::Flip:
    case OpForm::Hint:
    case OpForm::Unary:
    case OpForm::Binary:
    case OpForm::Ternary:
    case OpForm::Compare:
    case OpForm::Where:
    case OpForm::Cast:
    case OpForm::Bitcast:
    case OpForm::AddPtr:
    case OpForm::Load:
    case OpForm::Store:
    case OpForm::Atomic:
    case OpForm::Advance:
    case OpForm::LoadBlock:
    case OpForm::StoreBlock:
    case OpForm::LoadDesc:
    case OpForm::StoreDesc:
    case OpForm::Scan:
      for (ValueId result : op.results)
        tieInPlace({operands[0], result});
      return tieInPlace(operands);
    case OpForm::Expand:
      return tieAround(operands[0], op.result(), op.attributes.axis);
    case OpForm::Reduce:
    case OpForm::ArgReduce:
    case OpForm::Combine:
      for (ValueId result : op.results)
        tieAround(result, operands[0], op.attributes.axis);
      return tieInPlace(operands);
    case OpForm::Transpose:
      for (auto [axis, source] : llvm::enumerate(op.attributes.order))
        tie({op.result(), static_cast<int>(axis)}, {operands[0], source});
      return;
    case OpForm::Join:
      tieInPlace(operands);
      return tiePair(operands[0], op.result());
    case OpForm::Split:
      tieInPlace(op.results);
      return tiePair(op.results[0], operands[0]);
    case OpForm::Gather:
      return addGather(op);
    case OpForm::Dot:
      return addDot(op);
    case OpForm::DotScaled:
      return addScaledDot(op);
    case OpForm::For:
    case OpForm::While: {
      Carries loop(op);
      for (auto [result, initial, carried, next] :
           llvm::zip_equal(op.results, loop.initial, loop.carried, loop.next))
        tieInPlace({result, initial, carried, next});
      return;
    }
    case OpForm::If:
      for (const Block &branch : op.regions)
        for (auto [result, yielded] :
             llvm::zip_equal(op.results, branch.yields))
          tieInPlace({result, yielded});
      return;
    }
  }
};

} // namespace

TiedAxes::TiedAxes(const Program &program) {
  Ties ties(program);
  std::vector<ValueId> values = Graph(program).values;
  llvm::sort(values);
  std::map<unsigned, Group> byLeader;
  for (ValueId value : values)
    for (auto [index, extent] : llvm::enumerate(program.typeOf(value).shape)) {
      Axis axis = {value, static_cast<int>(index)};
      Group &group = byLeader[ties.leaderOf(axis)];
      group.extent = extent;
      group.axes.push_back(axis);
    }
  for (auto [axis, extent] : ties.floors) {
    int64_t &least = byLeader[ties.leaderOf(axis)].least;
    least = std::max(least, extent);
  }
  llvm::append_range(groups, llvm::make_second_range(byLeader));
  proportions = std::move(ties.proportions);
}

const TiedAxes::Group &TiedAxes::groupOf(Axis axis) const {
  return *llvm::find_if(groups, [&](const Group &group) {
    return llvm::is_contained(group.axes, axis);
  });
}

} // namespace tilefuzz::program
