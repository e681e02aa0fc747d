// The typing rules, one for each form of op. Typing.h is their interface.

#pragma once

#include "program/Typing.h"

#include <fmt/format.h>

namespace tilefuzz::program {

/// Applies to one op. Every function throws TypeError.
class TypingRules {
public:
  TypingRules(const Program &program, const Op &op,
              const std::optional<Type> &stated)
      : program(program), op(op), attributes(op.attributes), stated(stated) {}

  std::vector<Type> infer() const;

private:
  const Program &program;
  const Op &op;
  const Attributes &attributes;
  const std::optional<Type> &stated;

  // TypingOperands.cpp
  const Type &operand(size_t index) const;
  std::vector<Type> typesOf(llvm::ArrayRef<ValueId> values) const;
  void arity(size_t least, size_t most) const;
  void expect(size_t index, const Type &wanted, std::string_view role) const;
  const Type &operandOf(Type::Kind kind, size_t index,
                        std::string_view wanted) const;
  const Type &numbers(size_t index) const;
  const Type &tile() const;
  void axisBelow(int bound) const;
  void orderOfRank(int rank) const;
  void indicesFrom(size_t first, size_t end, std::string_view role) const;

  // TypingShapes.cpp
  Type constant() const;
  Type range() const;
  Type splat() const;
  Type expand() const;
  Type broadcast() const;
  Type transpose() const;
  Type reshape() const;
  Type alongAxis() const;
  Type join() const;
  Type split() const;
  Type gather() const;

  // TypingArithmetic.cpp
  Type hint() const;
  Type elementwise(size_t operands) const;
  Type where() const;
  Type cast() const;
  Type bitcast() const;
  Type dot() const;
  Type scaledDot() const;
  Type reduce() const;
  Type histogram() const;
  Type sort() const;
  Type random() const;

  // TypingMemory.cpp
  const Type &pointers() const;
  Type pointee() const;
  Type addPtr() const;
  Type load() const;
  void store() const;
  std::vector<Type> atomic() const;
  const Type &window() const;
  Type blockPtr() const;
  Type advance() const;
  /// The type of the elements in the window.
  Type checkedWindow() const;
  Type loadBlock() const;
  Type descriptor() const;
  /// The type of the elements that an access through a descriptor copies.
  Type described(size_t firstOffset) const;
  Type pickedRows(size_t firstOffset) const;

  // TypingRegions.cpp
  std::vector<Type> combine() const;
  std::vector<Type> loop() const;
  void condition(size_t mostOperands) const;
};

template <typename... Args>
void require(bool holds, fmt::format_string<Args...> message, Args &&...args) {
  if (!holds)
    throw TypeError(fmt::format(message, std::forward<Args>(args)...));
}

} // namespace tilefuzz::program
