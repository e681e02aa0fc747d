// Lists what version 2 adds to the ops of version 1.

#include "program/Version.h"

#include "program/Limits.h"

#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::program {

static bool isNewAtomic(const Program &program, const Op &op) {
  DType dtype = subjectDType(program, op);
  return needsOrder(op) || dtype == DType::BF16 ||
         (isFloat(dtype) && op.kind != OpKind::AtomicAdd);
}

int versionOf(const Program &program, const Op &op) {
  using enum OpForm;
  bool isNew =
      isLibrary(op.kind) ||
      llvm::is_contained({Barrier, Assume, Histogram, DotScaled, Sort, Random},
                         op.form()) ||
      !op.attributes.advice.empty() || picksRows(op.kind) ||
      (op.form() == StoreDesc && isAtomic(op.kind)) || op.attributes.onHost ||
      op.attributes.precision == Precision::Tf32x3 ||
      (op.form() == Atomic && isNewAtomic(program, op)) ||
      (llvm::is_contained({Combine, Scan}, op.form()) &&
       op.operands.size() > 2) ||
      llvm::any_of(op.results, [&](ValueId result) {
        return program.typeOf(result).rank() > limits::usualRank;
      });
  return isNew ? 2 : 1;
}

int versionOf(const Program &program) {
  int version =
      program.source || originalOf(program) || !program.launch.advice.empty()
          ? 2
          : 1;
  walk(program.body, [&](const Op &op) {
    version = std::max(version, versionOf(program, op));
  });
  return version;
}

} // namespace tilefuzz::program
