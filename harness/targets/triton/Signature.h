// A kernel's names and parameters, specialised as Triton's JIT would.

#pragma once

#include "program/Program.h"

#include <llvm/Support/JSON.h>

namespace tilefuzz::harness::triton {

/// How each of Triton's notations writes a dtype.
struct DTypeNames {
  program::DType dtype;
  std::string_view python;
  std::string_view signature;
  std::string_view ir;
};

const DTypeNames &namesOf(program::DType dtype);

struct KernelParameter {
  std::string name;
  /// As in Triton's signatures: `*fp16`, `i32`.
  std::string type;
  bool divisibleBy16 = false;
  /// It is then a constant, and no argument of the compiled kernel.
  bool equalTo1 = false;
};

/// One entry for each parameter. The kernel is compiled once, so a property
/// counts only if it holds in every input set.
std::vector<KernelParameter> signatureOf(const program::Program &program);

llvm::json::Value toJSON(const KernelParameter &parameter);

} // namespace tilefuzz::harness::triton
