// The typing rules of ops with regions, and what the regions take and yield.

#include "program/Limits.h"
#include "program/TypingRules.h"

#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::program {

std::vector<Type> TypingRules::combine() const {
  arity(1, limits::results);
  require(!numbers(0).isScalar(), "the operand must be a tile");
  axisBelow(operand(0).rank());
  std::vector<Type> types = typesOf(op.operands);
  for (auto [index, type] : llvm::enumerate(types)) {
    expect(index, numbers(index).withShape(operand(0).shape), "each operand");
    if (op.kind == OpKind::Reduce)
      type.shape.erase(type.shape.begin() + attributes.axis);
  }
  return types;
}

std::vector<Type> TypingRules::loop() const {
  arity(3, SIZE_MAX);
  indicesFrom(0, 3, "each bound, and the step,");
  const LoopOptions &options = attributes.loop;
  require(options.stages >= 0 && options.stages <= limits::stages &&
              options.unroll >= 1 && options.unroll <= limits::unroll,
          "its stages or its unrolling are out of range");
  return typesOf(llvm::ArrayRef(op.operands).drop_front(3));
}

void TypingRules::condition(size_t mostOperands) const {
  arity(1, mostOperands);
  expect(0, Type::number(DType::I1), "the condition");
}

RegionTypes regionTypes(OpForm form, const std::vector<Type> &results) {
  auto after = [&](const Type &first) {
    std::vector<Type> types = {first};
    llvm::append_range(types, results);
    return types;
  };
  if (form == OpForm::For)
    return {1, after(Type()), results};
  if (form == OpForm::While)
    return {1, results, after(Type::number(DType::I1))};
  if (form == OpForm::If)
    return {2, {}, results};
  if (form != OpForm::Combine && form != OpForm::Scan)
    return {};
  RegionTypes combiner = {1};
  for (const Type &result : results)
    combiner.yields.push_back(result.withShape({}));
  combiner.arguments = combiner.yields;
  llvm::append_range(combiner.arguments, combiner.yields);
  return combiner;
}

} // namespace tilefuzz::program
