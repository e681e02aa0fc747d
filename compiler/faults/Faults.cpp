// Gathers the planted faults, and finds them by name.

#include "compiler/faults/Faults.h"

#include "compiler/Compiler.h"
#include "program/Error.h"

#include <fmt/format.h>

using namespace mlir;

namespace tilefuzz::compiler {

SmallVector<Operation *> Fault::victims(Operation *root) const {
  SmallVector<Operation *> ops;
  root->walk([&](Operation *op) {
    if (triggers(op))
      ops.push_back(op);
  });
  return ops;
}

ArrayRef<Fault> allFaults() {
  static const std::vector<Fault> all = [] {
    std::vector<Fault> faults;
    for (auto *table : {tileFaults, layoutFaults, memoryFaults, loweringFaults})
      llvm::append_range(faults, table());
    return faults;
  }();
  return all;
}

std::vector<std::string> faultNames() {
  std::vector<std::string> names;
  names.reserve(allFaults().size());
  for (const Fault &fault : allFaults())
    names.emplace_back(fault.name);
  return names;
}

std::vector<const Fault *> faultsNamed(ArrayRef<std::string> names) {
  for (const std::string &name : names)
    if (!llvm::is_contained(faultNames(), name))
      throw InputError(fmt::format(
          "there is no fault '{}'; `tilefuzz faults` lists them", name));
  std::vector<const Fault *> faults;
  for (const Fault &fault : allFaults())
    if (llvm::is_contained(names, fault.name))
      faults.push_back(&fault);
  return faults;
}

unsigned elementBits(Value value) {
  return getElementTypeOrSelf(value).getIntOrFloatBitWidth();
}

ImplicitLocOpBuilder builderAt(Operation *op) { return {op->getLoc(), op}; }

Value castTo(ImplicitLocOpBuilder &builder, Value value, Type element) {
  if (getElementTypeOrSelf(value) == element)
    return value;
  return CastOp::create(builder, withElement(value.getType(), element), value,
                        RoundingAttr());
}

void replace(Operation *op, Value value) {
  op->getResult(0).replaceAllUsesWith(value);
  op->erase();
}

} // namespace tilefuzz::compiler
