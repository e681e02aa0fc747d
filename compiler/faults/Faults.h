// Planted faults: bugs on purpose, to show that the fuzzer finds bugs.
//
// The real passes know nothing of them. A fault is a rewrite of its own, which
// the pipeline runs beside a real pass, under that pass's name, and skips
// with it.

#pragma once

#include "compiler/dialect/Tile.h"

namespace tilefuzz::compiler {

struct Site {
  enum class Place { Before, After };

  Place place;
  std::string_view stage;
  /// As `tile-opt` spells it.
  std::string_view pass;

  bool operator==(const Site &) const = default;
};

struct Fault {
  template <typename OpT>
  Fault(std::string_view name, Site site, bool (*isSetOffBy)(OpT),
        void (*spoil)(OpT))
      : name(name), site(site), triggers([isSetOffBy](mlir::Operation *op) {
          return llvm::isa<OpT>(op) && isSetOffBy(llvm::cast<OpT>(op));
        }),
        strike([spoil](mlir::Operation *op) { spoil(llvm::cast<OpT>(op)); }) {}
  Fault(std::string_view name, Site site, bool (*isSetOffBy)(mlir::Operation *),
        void (*spoil)(mlir::Operation *))
      : name(name), site(site), triggers(isSetOffBy), strike(spoil) {}

  std::string_view name;
  Site site;
  /// Whether an op has the shape that sets the fault off.
  std::function<bool(mlir::Operation *)> triggers;
  std::function<void(mlir::Operation *)> strike;

  /// The ops within `root` that set it off.
  llvm::SmallVector<mlir::Operation *> victims(mlir::Operation *root) const;
};

/// Those of the passes on tiles without layouts, of those that choose layouts,
/// of those that deal with memory, and of the way to LLVM.
std::vector<Fault> tileFaults();
std::vector<Fault> layoutFaults();
std::vector<Fault> memoryFaults();
std::vector<Fault> loweringFaults();

/// All of them, in that order.
llvm::ArrayRef<Fault> allFaults();

/// In the order of the table, and each once. Throws InputError for an unknown
/// name.
std::vector<const Fault *> faultsNamed(llvm::ArrayRef<std::string> names);

// What the faults share.

unsigned elementBits(mlir::Value value);
/// Builds just before `op`.
mlir::ImplicitLocOpBuilder builderAt(mlir::Operation *op);
mlir::Value castTo(mlir::ImplicitLocOpBuilder &builder, mlir::Value value,
                   mlir::Type element);
/// Erases an op that has one result.
void replace(mlir::Operation *op, mlir::Value value);

} // namespace tilefuzz::compiler
