// Has a Triton parse and print IR as it stands, whatever its ops.

#pragma once

#include "harness/run/Target.h"
#include "harness/ttir/ir/Module.h"

namespace tilefuzz::harness::ttir {

/// TritonGPU IR is known by the warps that its module states.
bool isGpuIr(const ir::Module &module);

/// As for a program: the ops but constants, ranges, splats, expands,
/// broadcasts, `addptr` and the ends of blocks. All arithmetic counts.
bool isCounted(const ir::Op &op);
int countOps(const ir::Module &module);

/// Serves one thread. All its calls throw EnvironmentError and Interrupted.
class IrTool {
public:
  /// Throws InputError unless the target is `triton` or `triton-ir`.
  explicit IrTool(TargetChoice choice);
  /// The copy starts its own worker when it first needs one.
  IrTool(const IrTool &other);
  IrTool(IrTool &&) = default;
  IrTool &operator=(IrTool &&) = default;

  /// Throws InputError, as `file:line:column: cause`, unless the dump parses,
  /// verifies and has a kernel.
  ir::Module read(std::string_view dump, const std::string &file);

  /// In Triton's ordinary form, or nothing if it does not verify.
  std::optional<std::string> print(const ir::Module &module);

  /// The same as a case, which any Triton target compiles.
  std::optional<program::Program> caseOf(const ir::Module &module,
                                         const program::Launch &launch);

  /// Whether it parses and verifies as it stands.
  bool accepts(const std::string &text);

  /// The unoptimised IR that the front end of release 3.6 makes of a program,
  /// or nothing if it refuses.
  std::optional<std::string> frontEnd(const program::Program &program);

private:
  TargetChoice choice;
  std::string release;
  std::unique_ptr<Worker> worker;

  Reply start();
  Reply call(llvm::json::Object request);
};

} // namespace tilefuzz::harness::ttir
