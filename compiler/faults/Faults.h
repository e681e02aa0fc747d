// Planted faults: bugs on purpose, to show that the fuzzer finds bugs.
//
// The real passes know nothing of them. A fault is a rewrite of its own, which
// the pipeline runs beside a real pass, under that pass's name, and skips
// with it.

#pragma once

#include <mlir/Pass/Pass.h>

namespace tilefuzz::compiler {

struct Fault {
  enum class Place { Before, After };

  std::string_view name;
  Place place;
  std::string_view stage;
  /// As `tile-opt` spells it.
  std::string_view pass;
  /// Whether an op has the shape that sets the fault off.
  bool (*triggers)(mlir::Operation *op);
  void (*strike)(mlir::Operation *op);
};

/// In the order of the table, and each once. Throws InputError for an unknown
/// name.
std::vector<const Fault *> faultsNamed(llvm::ArrayRef<std::string> names);

std::unique_ptr<mlir::Pass> createFaultPass(const Fault &fault);

} // namespace tilefuzz::compiler
