// What `tilefuzz-device` needs of a GPU or of the emulator.

#pragma once

#include "program/Artifact.h"
#include "program/FailureKind.h"
#include "program/Verdict.h"

#include <llvm/Support/JSON.h>

#include <memory>

namespace tilefuzz::harness {

/// Thrown when the kernel is at fault, and not the machine.
struct KernelFailure : std::runtime_error {
  KernelFailure(program::Verdict verdict, const std::string &message,
                program::FailureKind kind = {})
      : std::runtime_error(message), verdict(verdict), kind(kind) {}
  program::Verdict verdict;
  program::FailureKind kind;
};

/// Its functions throw KernelFailure and EnvironmentError.
class Backend {
public:
  virtual ~Backend() = default;

  /// The fields of the answer to `hello`.
  virtual llvm::json::Object describe() const = 0;

  /// Makes `artifact` the one that `launch` runs. Only the emulator heeds
  /// `fuse`.
  virtual void load(const program::Artifact &artifact, bool fuse) = 0;
  virtual void launch(program::Memory &memory) = 0;

  /// Whether real hardware may give other bits for the loaded kernel.
  virtual bool isApproximate() const { return false; }
};

/// `index` counts the visible GPUs.
std::unique_ptr<Backend> openGpu(int index);
std::unique_ptr<Backend> openEmulator();

} // namespace tilefuzz::harness
