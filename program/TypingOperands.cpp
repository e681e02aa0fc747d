// The checks on operands and attributes that the typing rules share.

#include "program/TypingRules.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

namespace tilefuzz::program {

const Type &TypingRules::operand(size_t index) const {
  return program.typeOf(op.operands[index]);
}

std::vector<Type> TypingRules::typesOf(llvm::ArrayRef<ValueId> values) const {
  std::vector<Type> types;
  for (ValueId value : values)
    types.push_back(program.typeOf(value));
  return types;
}

void TypingRules::arity(size_t least, size_t most) const {
  size_t count = op.operands.size();
  require(least <= count && count <= most, "it takes {} operands, not {}",
          count < least ? least : most, count);
}

void TypingRules::expect(size_t index, const Type &wanted,
                         std::string_view role) const {
  if (index < op.operands.size() && operand(index) != wanted)
    throw TypeError(fmt::format("{} must be {}, not {}", role, toString(wanted),
                                toString(operand(index))));
}

const Type &TypingRules::operandOf(Type::Kind kind, size_t index,
                                   std::string_view wanted) const {
  if (operand(index).kind != kind)
    throw TypeError(fmt::format("operand {} must be {}, not {}", index + 1,
                                wanted, toString(operand(index))));
  return operand(index);
}

const Type &TypingRules::numbers(size_t index) const {
  const Type &type = operandOf(Type::Kind::Number, index, "numbers");
  require(info(op.kind).dtypes.contains(type.dtype),
          "it is not defined on {}; cast first", name(type.dtype));
  return type;
}

const Type &TypingRules::tile() const {
  arity(1, 1);
  require(!operand(0).isWindow() && !operand(0).isScalar(),
          "the operand must be a tile, not {}", toString(operand(0)));
  return operand(0);
}

void TypingRules::axisBelow(int bound) const {
  require(attributes.axis >= 0 && attributes.axis < bound,
          "the axis must be from 0 to {}, not {}", bound - 1, attributes.axis);
}

void TypingRules::orderOfRank(int rank) const {
  require(llvm::equal(llvm::seq(rank),
                      [&] {
                        auto sorted = attributes.order;
                        llvm::sort(sorted);
                        return sorted;
                      }()),
          "the order must name each axis from 0 to {} once", rank - 1);
}

void TypingRules::indicesFrom(size_t first, size_t end,
                              std::string_view role) const {
  for (size_t index = first; index < end; ++index)
    expect(index, Type(), role);
}

} // namespace tilefuzz::program
