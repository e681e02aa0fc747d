// Ties axes by the typing rule of each form of op.

#include "harness/triage/minimizer/Axes.h"
#include "program/Limits.h"

#include <llvm/ADT/IntEqClasses.h>

namespace tilefuzz::harness::minimizer {

namespace {

class Ties {
public:
  explicit Ties(const Program &program)
      : program(program), classes(program.values.size() * limits::rank) {
    walk(program.body, [&](const Op &op) { add(op); });
  }

  unsigned leaderOf(Axis axis) const { return classes.findLeader(idOf(axis)); }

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

  void add(const Op &op) {
    const Values &operands = op.operands;
    switch (op.form()) {
    case OpForm::Const:
    case OpForm::ProgramId:
    case OpForm::Range:
    case OpForm::Splat:
    case OpForm::BlockPtr:
      return;
    case OpForm::Broadcast:
    case OpForm::Unary:
    case OpForm::Binary:
    case OpForm::Compare:
    case OpForm::Where:
    case OpForm::Cast:
    case OpForm::AddPtr:
    case OpForm::Load:
    case OpForm::Advance:
    case OpForm::LoadBlock:
      tieInPlace({operands[0], op.result()});
      [[fallthrough]];
    case OpForm::Store:
    case OpForm::StoreBlock:
      return tieInPlace(operands);
    case OpForm::Expand:
      return tieAround(operands[0], op.result(), op.attributes.axis);
    case OpForm::Reduce:
      return tieAround(op.result(), operands[0], op.attributes.axis);
    case OpForm::Transpose:
      for (auto [axis, source] : llvm::enumerate(op.attributes.order))
        tie({op.result(), static_cast<int>(axis)}, {operands[0], source});
      return;
    case OpForm::Dot:
      tie({operands[0], 0}, {op.result(), 0});
      tie({operands[0], 1}, {operands[1], 0});
      tie({operands[1], 1}, {op.result(), 1});
      return tieInPlace({operands[2], op.result()});
    case OpForm::For:
      ForOperands loop(op);
      for (auto [result, initial, carried, yielded] : llvm::zip_equal(
               op.results, loop.initial, loop.carried, loop.body.yields))
        tieInPlace({result, initial, carried, yielded});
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
  llvm::append_range(groups, llvm::make_second_range(byLeader));
}

} // namespace tilefuzz::harness::minimizer
