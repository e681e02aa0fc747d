// Translates the ops that make tiles or rearrange them.

#include "harness/ttir/Translator.h"

namespace tilefuzz::harness::ttir {

using namespace program;

static Attributes along(const ir::Op &op) {
  return {.axis = static_cast<int>(op.number("axis").value_or(0))};
}

void Translator::addShapeRules(Rules &rules) {
  rules["tt.get_program_id"] = rules["tt.get_num_programs"] = &Translator::grid;
  rules["tt.make_range"] = &Translator::range;
  rules["tt.splat"] = rules["tt.broadcast"] = &Translator::respread;
  rules["tt.expand_dims"] = &Translator::expand;
  rules["tt.trans"] = &Translator::transpose;
  rules["tt.reshape"] = rules["tt.unsplat"] = &Translator::rearrange;
  rules["flip"] = &Translator::flip;
  rules["tt.join"] = &Translator::join;
  rules["tt.split"] = &Translator::split;
  rules["tt.gather"] = &Translator::gather;
}

Values Translator::grid(const ir::Op &op) {
  if (op.name == "tt.get_program_id")
    return {emit(OpKind::ProgramId, {}, along(op))};
  return {constant(Type(), options.launch.grid.at(along(op).axis))};
}

Values Translator::range(const ir::Op &op) {
  auto start = static_cast<int32_t>(op.number("start").value_or(0));
  ValueId counting = emit(OpKind::Range, {}, {.start = std::max(start, 0)},
                          resultType(op).withDType(DType::I32));
  if (start >= 0)
    return {counting};
  return {emit(OpKind::Add, {counting, like(counting, start)})};
}

Values Translator::respread(const ir::Op &op) {
  return {spread(operand(op, 0), resultType(op).shape)};
}

Values Translator::expand(const ir::Op &op) {
  if (bitsOf(operand(op, 0)))
    return respread(op);
  return {emit(OpKind::Expand, {operand(op, 0)}, along(op))};
}

Values Translator::transpose(const ir::Op &op) {
  if (resultType(op).rank() < 2)
    return {operand(op, 0)};
  return {emit(OpKind::Transpose, {operand(op, 0)},
               {.order = op.numbers("order")})};
}

/// One that may reorder may also keep the order.
Values Translator::rearrange(const ir::Op &op) {
  return {reshape(operand(op, 0), resultType(op).shape)};
}

Values Translator::flip(const ir::Op &op) {
  return {emit(OpKind::Flip, {operand(op, 0)}, along(op))};
}

Values Translator::join(const ir::Op &op) {
  return {emit(OpKind::Join, alikeOperands(op))};
}

Values Translator::split(const ir::Op &op) {
  return emitAll(OpKind::Split, {operand(op, 0)});
}

Values Translator::gather(const ir::Op &op) {
  return {emit(OpKind::Gather,
               {operand(op, 0), cast(operand(op, 1), DType::I32)}, along(op))};
}

} // namespace tilefuzz::harness::ttir
