// Joins a kernel's own IR to its translation and to a case's inputs.

#pragma once

#include "harness/ttir/IrTool.h"

namespace tilefuzz::harness::ttir {

/// `kernel` has a parameter for each of `arguments`, and gets those of `inputs`
/// in their place. Pointers into the middle of a buffer are made by its first
/// ops.
program::Program bind(program::Program kernel, const program::Program &inputs,
                      llvm::ArrayRef<program::Argument> arguments);

/// The IR as a source with no arguments: `text` with its location marks if the
/// tool's Triton reads those, and else without. Throws EnvironmentError.
program::Source sourceOf(IrTool &tool, const ir::Module &module,
                         const std::string &text);

/// Makes tensor maps of the buffers that the kernel takes as descriptors.
void markDescriptors(const ir::Module &module,
                     std::vector<program::Argument> &arguments);

/// Why the kernel of `module` cannot be launched on these parameters of
/// `inputs`, if it cannot.
std::optional<std::string>
findMisfit(const ir::Module &module, const program::Program &inputs,
           llvm::ArrayRef<program::Argument> arguments);

/// `like` with another kernel, which `source` and `module` both hold. It has a
/// body if `like` has one. Nothing if the kernel does not fit, or bends a rule
/// of the language where `like` bends none.
std::optional<program::Program> withKernel(const program::Program &like,
                                           const ir::Module &module,
                                           program::Source source);

} // namespace tilefuzz::harness::ttir
