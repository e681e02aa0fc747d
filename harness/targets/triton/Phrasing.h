// The Python for each op as its advice has it, and which ops are still needed.

#pragma once

#include "harness/targets/triton/Idioms.h"
#include "harness/targets/triton/PythonExpressions.h"

namespace tilefuzz::harness::triton {

class Phrasing : protected PythonExpressions {
protected:
  Phrasing(const program::Program &source, const Dialect &dialect);

  /// By ValueId.
  const std::vector<const program::Op *> sources;
  /// By ValueId, how often the printed kernel names it.
  std::vector<int> mentions;

  /// Not if it was only there for ops that now imply it.
  bool isPrinted(const program::Op &op) const { return phrases.contains(&op); }
  /// Of a printed op. The text is empty for a constant or an op with regions,
  /// unless an idiom replaces it.
  const Phrase &phraseOf(const program::Op &op) const {
    return phrases.at(&op);
  }

  /// Visits each use by the printed ones of `ops`, and in their regions.
  void forEachMention(llvm::ArrayRef<program::Op> ops,
                      llvm::function_ref<void(program::ValueId)> visit) const;

private:
  std::map<const program::Op *, Phrase> phrases;
  /// By ValueId: the program's own uses, and those that store it.
  std::vector<int> uses, stores;
  const std::set<program::ValueId> contended;

  void phraseBackward(const program::Block &block);
  Phrase phrase(const program::Op &op);
  /// Empty unless it is advised for a plain load or store, and sound.
  std::string asAtomicAccess(const program::Op &op) const;
  std::string withOptions(const program::Op &op, std::string call) const;
};

} // namespace tilefuzz::harness::triton
