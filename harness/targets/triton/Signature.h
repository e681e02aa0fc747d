// A kernel's names and parameters, specialised as Triton's JIT would.

#pragma once

#include "harness/targets/triton/Dialect.h"
#include "program/HostDescriptors.h"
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

/// As in Triton's signatures, for a tensor map: `tensordesc<fp16[64, 32]>`.
std::string descriptorType(const program::Program &program,
                           const program::Argument &map);

/// A descriptor that a printed kernel takes after the program's parameters.
struct KernelDescriptor {
  std::string name;
  std::string type;
  std::vector<program::Argument> arguments;
};

std::vector<KernelDescriptor> descriptorsOf(const program::Program &program,
                                            Route route,
                                            const Dialect &dialect);

llvm::json::Value toJSON(const KernelDescriptor &descriptor);

} // namespace tilefuzz::harness::triton
