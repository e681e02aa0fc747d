// Gives each op a layout that it can work in, and converts its operands to it.

#include "harness/targets/gluon/Writer.h"

namespace tilefuzz::harness::gluon {

using namespace program;

Writer::Placement Writer::place(const Layout &layout) {
  return {constant(toPython(layout)), layout};
}

std::optional<Layout> Writer::fitted(const std::optional<Layout> &layout,
                                     const Shape &shape) const {
  return layout ? fit(*layout, shape, machine) : std::nullopt;
}

Writer::Placement Writer::placeOrPlain(const std::optional<Layout> &layout,
                                       const Shape &shape) {
  if (shape.empty())
    return {};
  return place(
      fitted(layout, shape).value_or(plainLayout(shape, machine.warps)));
}

Writer::Placement Writer::inferredFor(ValueId value) const {
  return {names[value] + ".type.layout"};
}

std::string Writer::in(ValueId value, const Placement &placement) const {
  if (typeOf(value).isScalar() || placements[value].python == placement.python)
    return names[value];
  return fmt::format("gl.convert_layout({}, {})", names[value],
                     placement.python);
}

/// A plain layout for `split`, in which each pair is one thread's. Gluon gives
/// a single pair a first axis, so that one's layout must be a slice.
static Layout layoutOfPairs(Shape shape, int warps) {
  bool isSingle = shape.size() == 1;
  if (isSingle)
    shape = {1, 2};
  shape.back() = 1;
  Layout layout = plainLayout(shape, warps);
  layout.sizes.back() = 2;
  return isSingle ? sliceOf(layout, 0) : layout;
}

/// Whether its result has the layout that it works in, whichever that is.
static bool takesAnyLayout(const Op &op) {
  using enum OpForm;
  return isElementwise(op.form()) ||
         llvm::is_contained(
             {Const, Range, Splat, Expand, Broadcast, AddPtr, Load}, op.form());
}

Layout Writer::fallbackFor(const Op &op) const {
  const Shape shape = subjectOf(program, op);
  if (op.kind == OpKind::Split)
    return layoutOfPairs(shape, machine.warps);
  auto wish = takesAnyLayout(op) ? wishes.find(op.result()) : wishes.end();
  return wish == wishes.end() ? plainLayout(shape, machine.warps)
                              : wish->second;
}

/// Indices and pointers are then made in the layout of their access, as a
/// person would write them, and need no conversion.
void Writer::gatherWishes() {
  std::vector<const Op *> ops;
  walk(program.body, [&](const Op &op) { ops.push_back(&op); });
  for (const Op *op : llvm::reverse(ops)) {
    const Shape shape = subjectOf(program, *op);
    if (shape.empty() || !(takesAnyLayout(*op) || writesMemory(*op)))
      continue;
    Layout layout =
        fitted(planOf(*op).layout, shape).value_or(fallbackFor(*op));
    for (ValueId operand : op->operands)
      if (!typeOf(operand).isScalar())
        wishes[operand] = op->kind == OpKind::Expand
                              ? sliceOf(layout, op->attributes.axis)
                              : layout;
  }
}

/// The advised layout; else that of an operand, if it is not the fallback; else
/// the fallback.
Writer::Placement Writer::placementFor(const Op &op, const Plan &plan) {
  const Shape shape = subjectOf(program, op);
  if (shape.empty())
    return {};
  // A hint is put on the op that defines its operand.
  if (op.kind == OpKind::Hint)
    return placements[op.operands[0]];
  auto suits = [&](const std::optional<Layout> &layout) {
    if (op.kind == OpKind::Scan)
      return layout && layout->kind == Layout::Kind::Blocked;
    if (op.kind == OpKind::Split)
      return layout && shape.size() > 1 && holdsPairs(*layout);
    return true;
  };
  if (std::optional<Layout> advised = fitted(plan.layout, shape);
      advised && suits(advised))
    return place(*advised);
  const Layout fallback = fallbackFor(op);
  for (ValueId operand : op.operands)
    if (const Placement &own = placements[operand];
        typeOf(operand).shape == shape && own.layout != fallback &&
        suits(own.layout))
      return own;
  return place(fallback);
}

Writer::Placement Writer::placementOfResult(const Op &op, ValueId result,
                                            const Placement &working) {
  using enum OpForm;
  if (typeOf(result).isScalar())
    return {};
  bool reduces = op.form() == Reduce || op.form() == Combine;
  if (reduces && working.layout)
    return place(sliceOf(*working.layout, op.attributes.axis));
  if (op.form() == Histogram)
    return placeOrPlain(working.layout, typeOf(result).shape);
  if (reduces ||
      llvm::is_contained({Transpose, Reshape, Join, Split}, op.form()))
    return inferredFor(op.results.front());
  return working;
}

bool Writer::isAutomatic(const Op &op, const Plan &plan) const {
  return plan.infer == "auto" && op.kind != OpKind::Const &&
         (takesAnyLayout(op) || op.kind == OpKind::Transpose ||
          op.kind == OpKind::Reshape) &&
         !typeOf(op.result()).isScalar();
}

void Writer::printOp(const Op &op, const Plan &plan) {
  const Placement automatic = {"gl.AutoLayout()"};
  bool isAuto = isAutomatic(op, plan);
  Placement working = placementFor(op, plan);
  for (ValueId result : op.results)
    placements[result] = placementOfResult(op, result, working);
  if (op.kind == OpKind::Const)
    return printConstant(op, working.layout ? ", " + working.python : "");

  if (isAuto && !takesAnyLayout(op))
    placements[op.result()] = placeOrPlain({}, typeOf(op.result()).shape);
  bool coalesces = plan.infer == "coalesced" && !working.python.empty() &&
                   (op.kind == OpKind::Load || op.kind == OpKind::Store);
  if (coalesces)
    working = {"gl.CoalescedLayout()"};

  // While the op is printed, each operand goes by its converted self.
  std::map<ValueId, std::string> converted;
  for (ValueId operand : op.operands) {
    std::string &text = converted[operand] =
        in(operand, op.kind == OpKind::Expand
                        ? place(sliceOf(*working.layout, op.attributes.axis))
                        : working);
    // A run of such ops has its layout inferred as one.
    if (auto found = unplaced.find(text); isAuto)
      text = found != unplaced.end() && takesAnyLayout(op)
                 ? found->second
                 : in(operand, automatic);
  }
  // The source of a gather may have any layout.
  if (op.kind == OpKind::Gather &&
      typeOf(op.operands[0]).shape != typeOf(op.result()).shape &&
      (!working.layout || working.layout->kind != Layout::Kind::Blocked))
    converted.erase(op.operands[0]);
  auto swapNames = [&] {
    for (auto &[value, name] : converted)
      std::swap(names[value], name);
  };
  swapNames();
  std::string call = tileExpression(op, plan, isAuto ? automatic : working);
  swapNames();
  if (isAuto) {
    std::string name = unplaced[names[op.result()]] = freshName("auto");
    line("{} = {}", name, call);
    call = fmt::format("gl.set_auto_layout({}, {})", name,
                       placements[op.result()].python);
  } else if (coalesces && op.kind == OpKind::Load) {
    call = fmt::format("gl.convert_layout({}, {})", call,
                       placements[op.result()].python);
  }
  line("{}{}{}", list(op.results), op.results.empty() ? "" : " = ", call);
}

/// Whether each thread holds neighbouring elements.
static bool hasNeighbours(const std::optional<Layout> &layout,
                          const Shape &shape) {
  return layout && layout->kind == Layout::Kind::Blocked &&
         layout->sizes[layout->order[0]] > 1 && shape[layout->order[0]] > 1;
}

/// The PTX ISA has no prefetch for a store.
static std::string_view policyFor(const Op &op, std::string_view policy) {
  if (policy == "l2")
    return "l2=ampere.FractionalEvictionPolicy(\"evict_last\", 0.5, "
           "\"evict_first\")";
  return policy == "prefetch" && op.kind == OpKind::Load
             ? "l2_prefetch_size=128"
             : "l1=\"no_allocate\"";
}

std::string Writer::tileExpression(const Op &op, const Plan &plan,
                                   const Placement &working) {
  const Attributes &attributes = op.attributes;
  const Type type = op.results.empty() ? Type() : typeOf(op.results.front());
  if (plan.inPairs && gluon.pairs && canWorkInPairs(program, op) &&
      hasNeighbours(working.layout, type.shape))
    return fmt::format("blackwell.{}2({})", name(op.kind), list(op.operands));
  switch (op.kind) {
  case OpKind::Load:
  case OpKind::Store: {
    std::string call = expression(op);
    if (!plan.policy.empty() && gluon.cachePolicy &&
        subjectDType(program, op) != DType::I1)
      call.insert(call.size() - 1,
                  fmt::format(", cache_policy=ampere.CachePolicy({})",
                              policyFor(op, plan.policy)));
    return call;
  }
  case OpKind::Range:
    return fmt::format("gl.arange({}, {}, {})", attributes.start,
                       attributes.start + type.shape[0], working.python);
  case OpKind::Splat:
    return fmt::format("gl.full({0}, {1}, {1}.dtype, {2})", listOf(type.shape),
                       operand(op, 0), working.python);
  case OpKind::Broadcast:
    return fmt::format("{}.broadcast_to({})", operand(op, 0),
                       listOf(type.shape));
  case OpKind::Transpose:
    return fmt::format("gl.permute({}, {})", operand(op, 0),
                       listOf(attributes.order));
  case OpKind::Histogram:
    return fmt::format("gl.histogram({}, {}{}, layout={})", operand(op, 0),
                       type.shape[0], maskOf(op) ? ", " + operand(op, 1) : "",
                       placements[op.result()].python);
  case OpKind::Clamp:
    if (gluon.clamp)
      return expression(op);
    return fmt::format("gl.minimum(gl.maximum({}, {}), {}).to({})",
                       operand(op, 0), operand(op, 1), operand(op, 2),
                       pythonOf(type.dtype));
  case OpKind::Reduce:
  case OpKind::Scan: {
    std::string tiles = list(op.operands);
    return fmt::format("gl.{}({}, {}, {}{})",
                       op.kind == OpKind::Scan ? "associative_scan" : "reduce",
                       op.operands.size() == 1 ? tiles : "(" + tiles + ")",
                       attributes.axis, combiners.at(&op),
                       attributes.reverse ? ", reverse=True" : "");
  }
  default:
    return expression(op);
  }
}

} // namespace tilefuzz::harness::gluon
