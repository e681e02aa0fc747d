// Removes the axes of extent 1 that typing ties together.

#include "harness/reduce/Reshaping.h"
#include "program/Typing.h"
#include "program/edit/Rewrite.h"

namespace tilefuzz::harness::minimizer {

/// Renumbers a list of axes for a type that lost `removed`.
static void removeFromList(llvm::SmallVectorImpl<int> &list, int removed) {
  llvm::erase(list, removed);
  for (int &axis : list)
    axis -= axis > removed;
}

/// Adapts an op whose first operand lost the axis `source`, and whose result
/// lost the axis `result`. Either is -1 where none was lost.
static void adapt(const Program &program, Op &op, int source, int result) {
  Attributes &attributes = op.attributes;
  bool makesWindow =
      op.form() == OpForm::BlockPtr || op.form() == OpForm::Descriptor;
  bool endsInOffsets = llvm::is_contained(
      {OpForm::Advance, OpForm::LoadDesc, OpForm::StoreDesc}, op.form());
  if (op.form() == OpForm::Range && result >= 0) {
    makeConstant(op, attributes.start);
  } else if (op.form() == OpForm::Expand && source >= 0) {
    attributes.axis -= attributes.axis > source;
    if (program.typeOf(op.operands[0]).isScalar())
      op = {OpKind::Splat, op.operands, {}, op.results};
  } else if (makesWindow && result >= 0) {
    size_t rank = program.typeOf(op.result()).rank() + 1;
    for (size_t list = (op.operands.size() - 1) / rank; list-- > 0;)
      op.operands.erase(op.operands.begin() + 1 + list * rank + result);
    removeFromList(attributes.order, result);
  } else if (endsInOffsets && source >= 0) {
    size_t rank = program.typeOf(op.operands[0]).rank() + 1;
    op.operands.erase(op.operands.end() - rank + source);
  } else if (source >= 0) {
    attributes.axis -= attributes.axis > source;
    removeFromList(attributes.order, source);
    removeFromList(attributes.checkedAxes, source);
  }
}

static void removeAxes(Program &program, llvm::ArrayRef<Axis> axes) {
  std::vector<int> lost(program.values.size(), -1);
  for (Axis axis : axes) {
    if (std::exchange(lost[axis.value], axis.index) >= 0)
      throw TypeError("two axes of one value are tied");
    Shape &shape = program.values[axis.value].type.shape;
    shape.erase(shape.begin() + axis.index);
  }
  walk(program.body, [&](Op &op) {
    adapt(program, op, op.operands.empty() ? -1 : lost[op.operands[0]],
          op.results.empty() ? -1 : lost[op.results[0]]);
  });
  removeIdentities(program, [&](const Op &op) {
    if (op.form() == OpForm::Transpose)
      return op.attributes.order.size() < 2;
    return llvm::is_contained({OpForm::Splat, OpForm::Expand, OpForm::Broadcast,
                               OpForm::Reduce},
                              op.form()) &&
           program.typeOf(op.operands[0]) == program.typeOf(op.result());
  });
}

void dropAxes(const Subject &subject, Edits &edits) {
  auto start = std::make_shared<const Reshaping>(subject);
  for (const TiedAxes::Group &group : start->axes.groups)
    if (group.extent == 1)
      edits.push_back(
          {fmt::format("drop axis {} of {}", group.name(),
                       start->program.typeOf(group.axes[0].value).rank()),
           [start, &group](Program &program) {
             program = start->program;
             removeAxes(program, group.axes);
           }});
}

} // namespace tilefuzz::harness::minimizer
