// Goes between an op's advice and its Plan.

#include "harness/targets/gluon/Plan.h"

#include "harness/targets/gluon/Notation.h"
#include "program/Advice.h"
#include "program/Error.h"

#include <fmt/format.h>

namespace tilefuzz::harness::gluon {

using namespace program;

static constexpr std::pair<AdviceKind, std::string Plan::*> words[] = {
    {AdviceKind::Write, &Plan::write},
    {AdviceKind::Read, &Plan::read},
    {AdviceKind::Infer, &Plan::infer},
    {AdviceKind::Policy, &Plan::policy}};

Plan planOf(const Op &op) {
  Plan plan;
  auto read = [&](AdviceKind kind, auto &field, auto parse) {
    std::string text(adviceOf(op, kind));
    try {
      if (!text.empty())
        field = parse(text);
    } catch (const InputError &error) {
      throw InputError(fmt::format(
          "{}bad '{}' advice on '{}': {}; docs/gluon.md gives the notation",
          op.location.line ? fmt::format("line {}: ", op.location.line) : "",
          info(kind).keyword, name(op.kind), error.what()));
    }
  };
  auto number = [](const std::string &text) { return std::stoi(text); };
  read(AdviceKind::Layout, plan.layout, parseLayout);
  read(AdviceKind::Factors, plan.factors, parseFactors);
  read(AdviceKind::Via, plan.via, parseSharedLayout);
  read(AdviceKind::Slot, plan.slot, number);
  read(AdviceKind::View, plan.view, parseView);
  read(AdviceKind::Halves, plan.halves, number);
  read(AdviceKind::Reload, plan.reload, parseLayout);
  read(AdviceKind::Along, plan.along, number);
  for (auto [kind, field] : words)
    plan.*field = adviceOf(op, kind);
  plan.isAsync = adviceOf(op, AdviceKind::Issue) == "async";
  plan.inPairs = adviceOf(op, AdviceKind::Issue) == "pairs";
  return plan;
}

void setPlan(Op &op, const Plan &plan) {
  auto write = [&](AdviceKind kind, const std::string &text) {
    if (text.empty())
      op.attributes.advice.erase(kind);
    else
      op.attributes.advice[kind] = text;
  };
  write(AdviceKind::Layout, plan.layout ? toText(*plan.layout) : "");
  write(AdviceKind::Factors, toText(plan.factors));
  write(AdviceKind::Via, plan.via ? toText(*plan.via) : "");
  write(AdviceKind::Slot, plan.slot ? std::to_string(plan.slot) : "");
  write(AdviceKind::View, toText(plan.view));
  write(AdviceKind::Halves, plan.halves ? std::to_string(*plan.halves) : "");
  write(AdviceKind::Reload, plan.reload ? toText(*plan.reload) : "");
  write(AdviceKind::Along, plan.along ? std::to_string(plan.along) : "");
  for (auto [kind, field] : words)
    write(kind, plan.*field);
  write(AdviceKind::Issue, plan.isAsync   ? "async"
                           : plan.inPairs ? "pairs"
                                          : "");
}

Shape subjectOf(const Program &program, const Op &op) {
  using enum OpForm;
  if (writesMemory(op))
    return program.typeOf(op.operands[1]).shape;
  if (llvm::is_contained({Transpose, Reshape, Join, Split, Reduce, ArgReduce,
                          Combine, Histogram},
                         op.form()))
    return program.typeOf(op.operands[0]).shape;
  for (ValueId result : op.results)
    if (const Type &type = program.typeOf(result);
        !type.isScalar() && !type.isWindow())
      return type.shape;
  return {};
}

bool canPassThroughShared(const Program &program, const Op &op) {
  if (op.results.size() != 1)
    return false;
  const Type &type = program.typeOf(op.result());
  return type.isNumber() && !type.isScalar() && type.dtype != DType::I1;
}

bool canWorkInPairs(const Program &program, const Op &op) {
  using enum OpKind;
  constexpr DTypeSet floats = {DType::F16, DType::BF16, DType::F32};
  return llvm::is_contained({Add, Sub, Mul, Fma}, op.kind) &&
         floats.contains(subjectDType(program, op));
}

View fit(const View &view, const Type &tile) {
  bool fits = view.shape.empty()
                  ? std::ssize(view.order) == tile.rank()
                  : elementCount(Shape(view.shape.begin(), view.shape.end())) ==
                        tile.elements();
  return fits ? view : View();
}

Type bufferOf(const View &view, const Type &tile) {
  Shape shape(view.shape.begin(), view.shape.end());
  for (int64_t axis : view.order)
    shape.push_back(tile.shape[axis]);
  return shape.empty() ? tile : tile.withShape(shape);
}

} // namespace tilefuzz::harness::gluon
