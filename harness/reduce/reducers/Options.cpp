// Drops the optional operands and attributes of ops, and hints.

#include "harness/reduce/Reducer.h"
#include "program/edit/Rewrite.h"

namespace tilefuzz::harness::minimizer {

namespace {

struct Option {
  std::string_view name;
  /// Changes nothing in an op that lacks the option.
  void (*drop)(Op &);
};

void dropMask(Op &op) {
  if (maskOf(op))
    op.operands.truncate(writesMemory(op) ? 2 : 1);
  op.attributes.checkedAxes.clear();
  op.attributes.padding = Padding::None;
}

template <size_t index>
void dropCheck(Op &op) {
  auto &axes = op.attributes.checkedAxes;
  if (axes.size() > std::max<size_t>(index, 1))
    axes.erase(axes.begin() + index);
}

template <int side>
void dropScales(Op &op) {
  if (std::exchange(op.attributes.factors[side].hasScales, false))
    op.operands.erase(side == 0 ? op.operands.begin() + 3
                                : op.operands.end() - 1);
}

constexpr auto options = std::to_array<Option>({
    {"mask", dropMask},
    {"other",
     [](Op &op) {
       if (otherOf(op))
         op.operands.pop_back();
     }},
    {"first check", dropCheck<0>},
    {"second check", dropCheck<1>},
    {"third check", dropCheck<2>},
    {"fourth check", dropCheck<3>},
    {"padding", [](Op &op) { op.attributes.padding = Padding::None; }},
    {"NaN padding",
     [](Op &op) {
       if (op.attributes.padding == Padding::NaN)
         op.attributes.padding = Padding::Zero;
     }},
    {"rounding", [](Op &op) { op.attributes.rounding = Rounding::Unstated; }},
    {"precision", [](Op &op) { op.attributes.precision = Precision::Ieee; }},
    {"left scales", dropScales<0>},
    {"right scales", dropScales<1>},
    {"fast", [](Op &op) { op.attributes.ignoresNaNScales = false; }},
    {"host", [](Op &op) { op.attributes.onHost = false; }},
    {"start", [](Op &op) { op.attributes.start = 0; }},
    {"multiple", [](Op &op) { op.attributes.multiple = 1; }},
    {"contiguous", [](Op &op) { op.attributes.contiguous = 1; }},
    {"reverse", [](Op &op) { op.attributes.reverse = false; }},
    {"loop options", [](Op &op) { op.attributes.loop = {}; }},
    {"flatten", [](Op &op) { op.attributes.loop.flatten = false; }},
    {"specialize", [](Op &op) { op.attributes.loop.specialize = false; }},
    {"unroll", [](Op &op) { op.attributes.loop.unroll = 1; }},
    {"stages", [](Op &op) { op.attributes.loop.stages = 0; }},
    {"deep unroll",
     [](Op &op) {
       op.attributes.loop.unroll = std::min(op.attributes.loop.unroll, 2);
     }},
    {"deep stages",
     [](Op &op) {
       op.attributes.loop.stages = std::min(op.attributes.loop.stages, 2);
     }},
    {"order",
     [](Op &op) {
       if (op.form() == OpForm::BlockPtr)
         op.attributes.order = defaultOrder(
             op.kind, static_cast<int>(op.attributes.order.size()));
     }},
});

bool has(const Op &op, const Option &option) {
  Op without = {op.kind, op.operands, op.attributes};
  option.drop(without);
  return without.operands != op.operands || without.attributes != op.attributes;
}

/// Lanes that were masked off may lie beyond the end of the buffer.
void growBuffer(const Subject &subject, Program &program, const Op &access) {
  ValueId address = access.operands[0];
  for (Parameter &parameter : program.parameters)
    if (parameter.value == subject.graph.bufferOf(address).value)
      parameter.elements =
          2 * (parameter.elements + program.typeOf(address).elements());
}

} // namespace

void dropOptions(const Subject &subject, Edits &edits) {
  walk(subject.program.body, [&](const Op &op) {
    for (const Option &option : options)
      if (has(op, option))
        edits.push_back({fmt::format("drop {} of {} {}", option.name,
                                     name(op.kind), anchorOf(op)),
                         [&](Program &program) {
                           changeOp(program, op, [&](Op &copy, Builder &) {
                             option.drop(copy);
                           });
                           if (isAccess(op))
                             growBuffer(subject, program, op);
                         }});
  });
}

void dropHints(const Subject &subject, Edits &edits) {
  edits.push_back({"drop hints", [](Program &program) {
                     removeIdentities(program, [](const Op &op) {
                       return op.kind == OpKind::Hint;
                     });
                   }});
  walk(subject.program.body, [&](const Op &op) {
    if (op.kind == OpKind::Hint)
      edits.push_back(
          {fmt::format("drop hint {}", op.result()), [&](Program &program) {
             replaceUses(program, op.result(), op.operands[0]);
           }});
  });
}

void dropBarriersAndAssumptions(const Subject &subject, Edits &edits) {
  for (OpKind kind : {OpKind::Barrier, OpKind::Assume}) {
    int count = 0;
    walk(subject.program.body, [&](const Op &op) { count += op.kind == kind; });
    auto drop = [&](int first, int end) {
      edits.push_back(
          {fmt::format("drop {} {} to {} of {}", name(kind), first, end, count),
           [=](Program &program) {
             int next = 0;
             rewriteOps(program.body, [&](Op &op, auto &) {
               int index = op.kind == kind ? next++ : -1;
               return index < first || index >= end;
             });
           }});
    };
    if (count > 1)
      drop(0, count);
    for (int index = 0; index < count; ++index)
      drop(index, index + 1);
  }
}

} // namespace tilefuzz::harness::minimizer
