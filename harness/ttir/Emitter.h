// Appends ops to a program that is being imported, and folds the casts that
// only come from the way in which Triton's IR is written.

#pragma once

#include "program/Builder.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <map>

namespace tilefuzz::harness::ttir {

/// All its methods throw TypeError.
class Emitter {
public:
  using ValueId = program::ValueId;

  program::Program program;
  /// Of the ops that are made next.
  program::Location location;

  Emitter() : scopes{{&program.body.ops}} {}
  Emitter(const Emitter &) = delete;

  /// A copy, since making an op moves the types.
  program::Type typeOf(ValueId value) const { return program.typeOf(value); }
  program::DType dtypeOf(ValueId value) const { return typeOf(value).dtype; }

  program::Values append(program::Op op);
  program::Values emitAll(program::OpKind kind, program::Values operands,
                          program::Attributes attributes = {},
                          const std::optional<program::Type> &stated = {});
  ValueId emit(program::OpKind kind, program::Values operands,
               program::Attributes attributes = {},
               const std::optional<program::Type> &stated = {});

  /// Has `fill` append to `block`. One that is isolated sees no outer value.
  void inside(program::Block &block, llvm::function_ref<void()> fill,
              bool isIsolated = false);

  /// A constant belongs to no block. Each op that uses it gets one in its
  /// scope.
  ValueId constant(const program::Type &type, program::Bits bits);
  ValueId like(ValueId value, double number);
  std::optional<program::Bits> bitsOf(ValueId value) const;

  /// These give `value` itself when it has the wanted type.
  ValueId cast(ValueId value, program::DType to);
  ValueId bitcast(ValueId value, program::DType to);
  ValueId withSign(ValueId value, bool isUnsigned);
  ValueId spread(ValueId value, const program::Shape &shape);
  /// To and from scalars too.
  ValueId reshape(ValueId value, const program::Shape &shape);

  /// The narrower integer that `value` was widened from, or else itself.
  ValueId beforeWidening(ValueId value) const;
  /// The op that made it, without its regions.
  const program::Op *definition(ValueId value) const;

private:
  struct Scope {
    std::vector<program::Op> *ops;
    bool isIsolated = false;
    /// From a constant to the op's result that stands for it here.
    std::map<ValueId, ValueId> placed;
  };
  std::vector<Scope> scopes;
  std::map<ValueId, program::Bits> constants;
  std::map<std::pair<std::string, program::Bits>, ValueId> constantsByValue;
  std::map<ValueId, program::Op> definitions;

  std::optional<ValueId> chooseAsBf16(ValueId value);
  void placeConstants(program::Values &values);
};

/// The integer of the same width with that sign. Others stay as they are.
program::DType withSign(program::DType dtype, bool isUnsigned);

} // namespace tilefuzz::harness::ttir
