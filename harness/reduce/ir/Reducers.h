// The reducers of raw IR. Each lists the edits that it would make to a kernel.

#pragma once

#include "harness/ttir/IrTool.h"

namespace tilefuzz::harness::ttir {

struct IrKernel {
  ir::Module module;
  program::Launch launch;
};

/// Changes a copy of the kernel that it was listed for.
using Edit = std::function<void(IrKernel &)>;
using Edits = std::vector<Edit>;

/// An op by its number in a walk, which is the same in a copy.
struct Site {
  int number = 0;
  const ir::Op *op = nullptr;
  const ir::Op *function = nullptr;
  /// The values that it may use, the latest last.
  ir::Values visible;
};
/// Those inside functions, in order.
std::vector<Site> sitesOf(const ir::Module &module);
std::vector<Site> sitesFromEnd(const ir::Module &module);

/// Where a site is in a copy.
struct Cursor {
  Cursor(ir::Module &module, int number);

  ir::Module &module;
  ir::Op *function = nullptr;
  ir::Block *block = nullptr;
  size_t index = 0;

  ir::Op &op() const { return block->ops[index]; }
  /// Before the op. Gives the new op's result, if it is given a type for one.
  ir::ValueId insert(ir::Op op, const std::string &resultType = {});
  void erase() const { block->ops.erase(block->ops.begin() + index); }
};

// Structure.cpp
Edits inlineCalls(const IrKernel &kernel);
Edits deleteOps(const IrKernel &kernel);
Edits inlineRegions(const IrKernel &kernel);

// Values.cpp
Edits storeEarly(const IrKernel &kernel);
Edits replaceValues(const IrKernel &kernel);
Edits reuseValues(const IrKernel &kernel);

// Details.cpp
Edits dropArguments(const IrKernel &kernel);
Edits dropMasks(const IrKernel &kernel);
Edits dropAttributes(const IrKernel &kernel);
Edits halveExtents(const IrKernel &kernel);
Edits simplifyLaunch(const IrKernel &kernel);

/// Gives the kernel a last argument, or takes one away.
ir::ValueId addArgument(ir::Module &module, const std::string &type);
void dropArgument(ir::Module &module, size_t index);

} // namespace tilefuzz::harness::ttir
