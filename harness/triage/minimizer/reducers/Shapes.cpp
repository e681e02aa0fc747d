// Shrinks and removes the axes that typing ties together.

#include "harness/triage/minimizer/Axes.h"
#include "harness/triage/minimizer/Reducer.h"
#include "harness/triage/minimizer/Rewrite.h"
#include "program/Analysis.h"
#include "program/Typing.h"

namespace tilefuzz::harness::minimizer {

/// Every axis is first cut to these at once. Tensor cores need 16.
static constexpr std::array<int64_t, 3> commonExtents = {1, 2, 16};

/// A range or a constant that serves two axes would tie them. So each use of an
/// index tile gets a copy, and those that stay equal are merged again later.
static Program withPrivateIndices(const Subject &subject) {
  // Copying a graph as a tree can take exponential room.
  int budget = 2000;
  Program program = subject.program;
  const Graph &graph = subject.graph;
  auto isIndexTile = [&](ValueId value) {
    return graph.definition(value) && !graph.isCounted(value) &&
           !program.typeOf(value).isScalar() &&
           !program.typeOf(value).isBlockPointer();
  };
  std::map<ValueId, std::vector<Op>> copies;
  std::function<void(ValueId &)> copy = [&](ValueId &use) {
    if (!isIndexTile(use) || --budget < 0)
      return;
    Renaming renaming;
    Op clone = cloneOp(program, *graph.definition(use), renaming);
    llvm::for_each(clone.operands, copy);
    copies[use].push_back(clone);
    use = clone.result();
  };
  walk(program.body, [&](Op &op) {
    if (op.results.size() != 1 || !isIndexTile(op.result()))
      llvm::for_each(op.operands, copy);
  });
  rewriteOps(program.body, [&](Op &op, std::vector<Op> &before) {
    if (op.results.size() == 1)
      llvm::append_range(before, copies[op.result()]);
    return true;
  });
  removeDeadCode(program);
  return program;
}

namespace {

/// A program to reshape, which the edits of one reducer share.
struct Reshaping {
  explicit Reshaping(const Subject &subject)
      : program(withPrivateIndices(subject)), axes(program) {}
  Program program;
  TiedAxes axes;
};

} // namespace

static void shrink(Program &program, llvm::ArrayRef<Axis> axes, int64_t most) {
  for (Axis axis : axes) {
    int64_t &extent = program.values[axis.value].type.shape[axis.index];
    extent = std::min(extent, most);
  }
}

/// Moves the ranges and windows of the axis on by as much as it shrinks, for a
/// failure that needs data which only those lanes have.
static void keepUpperHalf(Program &program, const TiedAxes::Group &group) {
  auto half = static_cast<int32_t>(group.extent / 2);
  shrink(program, group.axes, half);
  rewriteOps(program.body, [&](Op &op, std::vector<Op> &before) {
    for (Axis axis : group.axes) {
      if (!llvm::is_contained(op.results, axis.value))
        continue;
      if (op.form() == OpForm::Range)
        op.attributes.start += half;
      if (op.form() == OpForm::BlockPtr) {
        Builder builder(program, before);
        ValueId &offset =
            op.operands[1 + 2 * op.attributes.order.size() + axis.index];
        offset = builder.emit(OpKind::Add, {offset, builder.index(half)});
      }
    }
    return true;
  });
}

void shrinkExtents(const Subject &subject, Edits &edits) {
  auto start = std::make_shared<const Reshaping>(subject);
  auto propose = [&](const std::string &which,
                     llvm::ArrayRef<TiedAxes::Group> groups, int64_t most) {
    if (llvm::none_of(groups, [&](const TiedAxes::Group &group) {
          return group.extent > most;
        }))
      return;
    edits.push_back(
        {fmt::format("shrink {} to {}", which, most), [=](Program &program) {
           program = start->program;
           for (const TiedAxes::Group &group : groups)
             shrink(program, group.axes, most);
         }});
  };
  for (int64_t most : commonExtents)
    propose("all", start->axes.groups, most);
  for (const TiedAxes::Group &group : start->axes.groups) {
    if (group.extent == 1)
      continue;
    for (int64_t most : {int64_t(1), group.extent / 2})
      propose(group.name(), group, most);
    edits.push_back(
        {fmt::format("upper half {} of {}", group.name(), group.extent),
         [start, &group](Program &program) {
           program = start->program;
           keepUpperHalf(program, group);
         }});
  }
}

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
  if (op.form() == OpForm::Range && result >= 0) {
    makeConstant(op, attributes.start);
  } else if (op.form() == OpForm::Expand && source >= 0) {
    attributes.axis -= attributes.axis > source;
    if (program.typeOf(op.operands[0]).isScalar())
      op = {OpKind::Splat, op.operands, {}, op.results};
  } else if (op.form() == OpForm::Reduce && source >= 0) {
    attributes.axis -= attributes.axis > source;
  } else if (op.form() == OpForm::BlockPtr && result >= 0) {
    size_t rank = attributes.order.size();
    for (size_t list = 3; list-- > 0;)
      op.operands.erase(op.operands.begin() + 1 + list * rank + result);
    removeFromList(attributes.order, result);
  } else if (op.form() == OpForm::Advance && source >= 0) {
    op.operands.erase(op.operands.begin() + 1 + source);
  } else if (source >= 0) {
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
