// From LLVM IR to PTX.

#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Target/TargetMachine.h>

#include <filesystem>

namespace tilefuzz::compiler {

/// Call the three steps in order.
class Backend {
public:
  /// Throws EnvironmentError when libdevice cannot be read.
  Backend(int arch, const std::filesystem::path &libdevicePath, int ptxVersion);

  /// Sets the module's target, and copies in the functions that it calls.
  llvm::Error link(llvm::Module &module) const;
  void optimize(llvm::Module &module) const;
  std::string emitPtx(llvm::Module &module) const;

private:
  std::unique_ptr<llvm::TargetMachine> machine;
  std::unique_ptr<llvm::MemoryBuffer> libdevice;
};

} // namespace tilefuzz::compiler
