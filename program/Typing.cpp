// Picks the typing rule for each form of op, and checks what it gives.

#include "program/Typing.h"

#include "program/Limits.h"
#include "program/TypingRules.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace tilefuzz::program {

std::vector<Type> TypingRules::infer() const {
  require(stated || !needsStatedType(op.form()),
          "it needs a result type, as in ': f32[32]'");
  switch (op.form()) {
  case OpForm::Const:
    return {constant()};
  case OpForm::ProgramId:
    arity(0, 0);
    axisBelow(3);
    return {Type()};
  case OpForm::Range:
    return {range()};
  case OpForm::Splat:
    return {splat()};
  case OpForm::Expand:
    return {expand()};
  case OpForm::Broadcast:
    return {broadcast()};
  case OpForm::Transpose:
    return {transpose()};
  case OpForm::Reshape:
    return {reshape()};
  case OpForm::Flip:
    return {alongAxis()};
  case OpForm::Join:
    return {join()};
  case OpForm::Split:
    return {split(), split()};
  case OpForm::Gather:
    return {gather()};
  case OpForm::Hint:
    return {hint()};
  case OpForm::Assume:
    condition(1);
    return {};
  case OpForm::Unary:
    return {elementwise(1)};
  case OpForm::Binary:
    return {elementwise(2)};
  case OpForm::Ternary:
    return {elementwise(3)};
  case OpForm::Compare:
    return {elementwise(2).withDType(DType::I1)};
  case OpForm::Where:
    return {where()};
  case OpForm::Cast:
    return {cast()};
  case OpForm::Bitcast:
    return {bitcast()};
  case OpForm::AddPtr:
    return {addPtr()};
  case OpForm::Load:
    return {load()};
  case OpForm::Store:
    store();
    return {};
  case OpForm::Atomic:
    return atomic();
  case OpForm::Barrier:
    arity(0, 0);
    return {};
  case OpForm::BlockPtr:
    return {blockPtr()};
  case OpForm::Advance:
    return {advance()};
  case OpForm::LoadBlock:
    return {loadBlock()};
  case OpForm::StoreBlock:
    arity(2, 2);
    expect(1, checkedWindow(), "the value");
    return {};
  case OpForm::Descriptor:
    return {descriptor()};
  case OpForm::LoadDesc:
    return {described(1)};
  case OpForm::StoreDesc:
    expect(1, described(2), "the value");
    return {};
  case OpForm::Dot:
    return {dot()};
  case OpForm::DotScaled:
    return {scaledDot()};
  case OpForm::Reduce:
    return {reduce()};
  case OpForm::ArgReduce:
    return {reduce().withDType(DType::I32)};
  case OpForm::Combine:
  case OpForm::Scan:
    return combine();
  case OpForm::Histogram:
    return {histogram()};
  case OpForm::Sort:
    return {sort()};
  case OpForm::Random:
    return {random()};
  case OpForm::For:
    return loop();
  case OpForm::While:
    condition(SIZE_MAX);
    return typesOf(llvm::ArrayRef(op.operands).drop_front());
  case OpForm::If:
    condition(1);
    require(op.regions.size() == 2, "it needs two regions");
    return typesOf(op.regions[0].yields);
  }
  __builtin_unreachable();
}

bool needsStatedType(OpForm form) {
  return llvm::is_contained(
      {OpForm::Const, OpForm::Range, OpForm::Splat, OpForm::Broadcast,
       OpForm::Reshape, OpForm::Cast, OpForm::Bitcast, OpForm::BlockPtr,
       OpForm::Descriptor, OpForm::Histogram, OpForm::Sort},
      form);
}

void checkShape(const Type &type) {
  require(type.rank() <= limits::rank, "a tile has at most {} axes",
          limits::rank);
  int64_t elements = 1;
  for (int64_t extent : type.shape) {
    require(extent > 0 && llvm::isPowerOf2_64(extent),
            "extents must be powers of two, not {}", extent);
    require(extent <= limits::tileElements / elements,
            "a tile has at most {} elements", limits::tileElements);
    elements *= extent;
  }
}

std::vector<Type> inferTypes(const Program &program, const Op &op,
                             const std::optional<Type> &stated) {
  try {
    if (stated)
      checkShape(*stated);
    std::vector<Type> types = TypingRules(program, op, stated).infer();
    for (const Type &type : types)
      checkShape(type);
    if (stated && types.size() == 1 && types[0] != *stated)
      throw TypeError(fmt::format("the result is {}, not {}",
                                  toString(types[0]), toString(*stated)));
    return types;
  } catch (const TypeError &error) {
    throw TypeError(fmt::format("'{}': {}", name(op.kind), error.what()));
  }
}

} // namespace tilefuzz::program
