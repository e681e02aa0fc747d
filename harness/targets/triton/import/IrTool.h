// Has a Triton parse and compile IR as it stands, whatever its ops.

#pragma once

#include "harness/targets/Target.h"
#include "harness/targets/triton/import/ir/Module.h"

namespace tilefuzz::harness::triton {

enum class Stage : uint8_t { Ttir, Ttgir };

/// TritonGPU IR is known by the warps that its module states.
Stage stageOf(const ir::Module &module);

/// Serves one thread. All its calls throw EnvironmentError and Interrupted.
class IrTool {
public:
  /// Throws InputError unless the target is `triton` or `triton-ir`.
  explicit IrTool(TargetChoice choice);
  /// The copy starts its own worker when it first needs one.
  IrTool(const IrTool &other);
  IrTool(IrTool &&) = default;

  /// Its name, release and identity.
  const TargetInfo &info() const { return stated; }

  /// Throws InputError, as `file:line:column: cause`, unless the dump parses,
  /// verifies and has a kernel.
  ir::Module read(std::string_view dump, const std::string &file);

  /// In Triton's ordinary form, or nothing if it does not verify.
  std::optional<std::string> print(const ir::Module &module);

  /// Whether it parses and verifies as it stands.
  bool accepts(const std::string &text);

  /// Runs the passes from `stage` on, and ptxas if `options.assemble`.
  std::optional<Failure> compile(const std::string &text, Stage stage,
                                 const program::Launch &launch,
                                 const CompileOptions &options);

  /// All that `skip` may name. Nothing if even an empty kernel fails.
  std::optional<std::vector<std::string>> skippablePasses();

  /// The unoptimised IR that the front end of release 3.6 makes of a program,
  /// or nothing if it refuses.
  std::optional<std::string> frontEnd(const program::Program &program);

  /// The next call gets a worker that has done nothing.
  void refresh() { worker.reset(); }

private:
  TargetChoice choice;
  TargetInfo stated;
  std::unique_ptr<Worker> worker;

  Reply start();
  Reply call(llvm::json::Object request, const CompileOptions &options = {});
};

} // namespace tilefuzz::harness::triton
