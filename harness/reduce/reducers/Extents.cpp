// Shrinks the axes that typing ties together.

#include "harness/reduce/Reshaping.h"
#include "program/Typing.h"
#include "program/edit/Rewrite.h"

namespace tilefuzz::harness::minimizer {

/// Every axis is first cut to these at once. Tensor cores need 16.
static constexpr std::array<int64_t, 3> commonExtents = {1, 2, 16};

static int64_t extentOf(const Program &program, Axis axis) {
  return program.typeOf(axis.value).shape[axis.index];
}

static void shrink(Program &program, const TiedAxes::Group &group,
                   int64_t most) {
  for (Axis axis : group.axes) {
    int64_t &extent = program.values[axis.value].type.shape[axis.index];
    extent = std::min(extent, std::max(most, group.least));
  }
}

/// Halves the longest axis of `value` that can shrink.
static void halve(Program &program, const TiedAxes &axes, ValueId value) {
  const TiedAxes::Group *longest = nullptr;
  int64_t most = 0;
  for (int index = 0; index < program.typeOf(value).rank(); ++index) {
    const TiedAxes::Group &group = axes.groupOf({value, index});
    int64_t extent = extentOf(program, {value, index});
    if (extent > std::max(most, group.least))
      std::tie(longest, most) = std::pair(&group, extent);
  }
  if (!longest)
    throw TypeError("one side of a reshape cannot shrink");
  shrink(program, *longest, most / 2);
}

/// Shrinks the side that is too long for the other. Tells whether one was.
static bool restore(Program &program, const TiedAxes &axes,
                    const TiedAxes::Proportion &proportion) {
  auto [shorter, longer, ratio] = proportion;
  int64_t wanted = extentOf(program, shorter) * ratio,
          extent = extentOf(program, longer);
  if (wanted == extent)
    return false;
  Axis tooLong = wanted < extent ? longer : shorter;
  const TiedAxes::Group &group = axes.groupOf(tooLong);
  if (extentOf(program, tooLong) <= group.least)
    throw TypeError("an axis cannot shrink as far as another");
  shrink(program, group, extentOf(program, tooLong) / 2);
  return true;
}

/// A `reshape` ties no axes, but only the numbers of elements, and a proportion
/// only a ratio. So the larger side follows the smaller, which may in turn
/// unbalance another one.
static void balance(Program &program, const TiedAxes &axes) {
  for (bool changed = true; std::exchange(changed, false);) {
    for (const TiedAxes::Proportion &proportion : axes.proportions)
      changed |= restore(program, axes, proportion);
    walk(program.body, [&](const Op &op) {
      if (op.kind != OpKind::Reshape)
        return;
      int64_t from = program.typeOf(op.operands[0]).elements();
      int64_t to = program.typeOf(op.result()).elements();
      if (from != to) {
        halve(program, axes, from > to ? op.operands[0] : op.result());
        changed = true;
      }
    });
  }
}

/// Wraps the constants, ranges and buffers that `indices` is a copy of, so that
/// they stay below `extent`.
static void wrapIndices(Program &program, const Graph &graph, ValueId indices,
                        int64_t extent) {
  const Op *source = graph.definition(indices);
  while (source &&
         llvm::is_contained({OpForm::Splat, OpForm::Expand, OpForm::Broadcast},
                            source->form()))
    source = graph.definition(source->operands[0]);
  if (!source)
    return;
  walk(program.body, [&](Op &op) {
    if (op.results == source->results) {
      op.attributes.literal %= extent;
      op.attributes.start = 0;
    }
  });
  if (!isLoad(*source))
    return;
  for (Parameter &parameter : program.parameters)
    if (parameter.value == graph.bufferOf(source->operands[0]).value)
      for (Recipe &recipe : parameter.recipes) {
        for (Bits &bits : recipe.literals)
          bits %= extent;
        if (recipe.literals.empty())
          recipe =
              Recipe::whole(recipe.seed, 0, static_cast<double>(extent - 1));
      }
}

/// Mends the ops that need more of their shapes than ties say.
static void mend(Program &program, const Reshaping &start) {
  balance(program, start.axes);
  walk(program.body, [&](Op &op) {
    if (op.kind == OpKind::Hint)
      op.attributes.contiguous = static_cast<int32_t>(std::min<int64_t>(
          op.attributes.contiguous, program.typeOf(op.result()).elements()));
    if (op.kind != OpKind::Gather)
      return;
    Axis along = {op.operands[0], op.attributes.axis};
    if (int64_t extent = extentOf(program, along);
        extent < extentOf(start.program, along))
      wrapIndices(program, Graph(start.program), op.operands[1], extent);
  });
}

/// The offsets that place the window of `op`, if it has any.
static llvm::MutableArrayRef<ValueId> offsetsOf(Op &op, int rank) {
  bool hasOffsets = llvm::is_contained(
      {OpForm::BlockPtr, OpForm::LoadDesc, OpForm::StoreDesc}, op.form());
  return llvm::MutableArrayRef(op.operands).take_back(hasOffsets ? rank : 0);
}

/// Moves the ranges and windows of the axis on by as much as it shrinks, for a
/// failure that needs data which only those lanes have.
static void keepUpperHalf(Program &program, const TiedAxes::Group &group) {
  auto half = static_cast<int32_t>(group.extent / 2);
  shrink(program, group, half);
  rewriteOps(program.body, [&](Op &op, std::vector<Op> &before) {
    for (Axis axis : group.axes) {
      if (anchorOf(op) != axis.value)
        continue;
      if (op.form() == OpForm::Range)
        op.attributes.start += half;
      auto offsets = offsetsOf(op, program.typeOf(axis.value).rank());
      if (offsets.empty())
        continue;
      Builder builder(program, before);
      ValueId &offset = offsets[axis.index];
      offset = builder.emit(OpKind::Add, {offset, builder.index(half)});
    }
    return true;
  });
}

void shrinkExtents(const Subject &subject, Edits &edits) {
  auto start = std::make_shared<const Reshaping>(subject);
  auto propose = [&](const std::string &which,
                     llvm::ArrayRef<TiedAxes::Group> groups, int64_t most) {
    if (llvm::none_of(groups, [&](const TiedAxes::Group &group) {
          return group.extent > std::max(most, group.least);
        }))
      return;
    edits.push_back(
        {fmt::format("shrink {} to {}", which, most), [=](Program &program) {
           program = start->program;
           for (const TiedAxes::Group &group : groups)
             shrink(program, group, most);
           mend(program, *start);
         }});
  };
  for (int64_t most : commonExtents)
    propose("all", start->axes.groups, most);
  for (const TiedAxes::Group &group : start->axes.groups) {
    if (group.extent == group.least)
      continue;
    for (int64_t most : {int64_t(1), group.extent / 2})
      propose(group.name(), group, most);
    edits.push_back(
        {fmt::format("upper half {} of {}", group.name(), group.extent),
         [start, &group](Program &program) {
           program = start->program;
           keepUpperHalf(program, group);
           mend(program, *start);
         }});
  }
}

} // namespace tilefuzz::harness::minimizer
