// Translates a flat module op by op. Each family of ops has a file of its own.

#pragma once

#include "harness/ttir/Emitter.h"
#include "harness/ttir/Import.h"

#include <llvm/ADT/StringMap.h>

namespace tilefuzz::harness::ttir {

/// A rule that cannot translate its op throws TypeError, with the reason.
class Translator : Emitter {
public:
  Translator(const ir::Module &module, const ImportOptions &options);
  Imported run();

private:
  using Values = program::Values;
  using Type = program::Type;
  using OpKind = program::OpKind;
  /// Gives a value for each result of the op.
  using Rule = Values (Translator::*)(const ir::Op &);
  using Rules = llvm::StringMap<Rule>;

  const ir::Module &module;
  const ImportOptions &options;
  std::vector<bool> unsignedValues;
  std::vector<int> uses;
  /// What each value of the IR has become.
  std::vector<ValueId> translated;
  bool isInCombiner = false;
  /// From a note to the line that it first concerned.
  std::map<std::string, int> notes;

  // Translator.cpp
  void declareParameters(const ir::Op &kernel);
  void translate(const ir::Op &op);
  /// All but the block's last op, whose operands it gives.
  Values translateBlock(const ir::Block &block, const Values &arguments);
  ValueId withHint(const ir::Op &op, ValueId value);
  void note(std::string text);

  /// With the sign that was chosen for it.
  Type wantedType(ir::ValueId value) const;
  Type resultType(const ir::Op &op) const { return wantedType(op.results[0]); }
  ValueId operand(const ir::Op &op, size_t index) const {
    return translated[op.operands.at(index)];
  }
  /// With the sign that was chosen for `model`.
  ValueId signedAs(ValueId value, ir::ValueId model);
  /// Those from `first` on, with the sign that the op needs, or all with one.
  Values alikeOperands(const ir::Op &op, size_t first = 0);
  /// As i32 scalars.
  Values indices(llvm::ArrayRef<ir::ValueId> values);

  // TranslateArithmetic.cpp
  static void addArithmeticRules(Rules &rules);
  Values namesake(const ir::Op &op);
  Values keepNaN(const ir::Op &op);
  Values clamp(const ir::Op &op);
  Values highProduct(const ir::Op &op);
  Values compareIntegers(const ir::Op &op);
  Values compareFloats(const ir::Op &op);
  Values select(const ir::Op &op);
  Values dot(const ir::Op &op);
  Values scaledDot(const ir::Op &op);
  Values histogram(const ir::Op &op);
  Values assume(const ir::Op &op);

  // TranslateLibrary.cpp
  Values library(const ir::Op &op);

  // TranslateCasts.cpp
  static void addCastRules(Rules &rules);
  Values literal(const ir::Op &op);
  Values poison(const ir::Op &op);
  Values fromInteger(const ir::Op &op);
  Values truncate(const ir::Op &op);
  Values fromFloat(const ir::Op &op);
  Values reinterpret(const ir::Op &op);

  // TranslateShapes.cpp
  static void addShapeRules(Rules &rules);
  Values grid(const ir::Op &op);
  Values range(const ir::Op &op);
  Values respread(const ir::Op &op);
  Values expand(const ir::Op &op);
  Values transpose(const ir::Op &op);
  Values rearrange(const ir::Op &op);
  Values flip(const ir::Op &op);
  Values join(const ir::Op &op);
  Values split(const ir::Op &op);
  Values gather(const ir::Op &op);

  // TranslateMemory.cpp
  static void addMemoryRules(Rules &rules);
  ValueId toStored(ValueId value, ValueId pointer);
  ValueId fromStored(ValueId value, const ir::Op &op);
  void addMask(Values &operands, const ir::Op &op, size_t index);
  Values addPointer(const ir::Op &op);
  Values load(const ir::Op &op);
  Values store(const ir::Op &op);
  bool testsSignOf(ValueId mask, ValueId value, int depth) const;
  Values emitAtomic(const ir::Op &op, OpKind kind, const Values &operands);
  Values atomic(const ir::Op &op);
  Values compareAndSwap(const ir::Op &op);
  Values barrier(const ir::Op &op);
  Values window(const ir::Op &op);
  ValueId describe(ValueId base, llvm::ArrayRef<ir::ValueId> sizes,
                   const program::Shape &shape, bool onHost);
  Values descriptor(const ir::Op &op);
  Values advance(const ir::Op &op);
  Values loadDescribed(const ir::Op &op);
  Values storeDescribed(const ir::Op &op);
  Values gatherDescribed(const ir::Op &op);
  Values scatterDescribed(const ir::Op &op);

  // TranslateRegions.cpp
  static void addRegionRules(Rules &rules);
  Values signedAsResults(Values values, const ir::Op &op);
  Values freshLike(const Values &values, const ir::Values &namesakes);
  Values appendLoop(program::Op loop);
  Values forLoop(const ir::Op &op);
  Values whileLoop(const ir::Op &op);
  Values branch(const ir::Op &op);
  Values flatBranch(const ir::Op &op);
  bool countsAlong(ValueId value, int axis) const;
  Values combine(const ir::Op &op);
};

} // namespace tilefuzz::harness::ttir
