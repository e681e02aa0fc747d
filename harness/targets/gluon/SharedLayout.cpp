// The rules of shared layouts, which are those of Triton's verifiers.

#include "harness/targets/gluon/SharedLayout.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::harness::gluon {

using program::Shape;
using enum SharedLayout::Kind;

/// A swizzle of the tensor cores repeats after so many.
static constexpr int64_t swizzledRows = 8;

SharedLayout plainSharedLayout(int rank) { return {.order = rowMajor(rank)}; }

/// Keeps the bases that those before them do not span, and adds the steps that
/// are still missing.
static Bases completed(Bases bases, const Shape &shape) {
  for (size_t axis = shape.size(); axis-- > 0;)
    for (int64_t step = 1; step < shape[axis]; step *= 2)
      bases.emplace_back(shape.size())[axis] = step;
  Bases kept;
  Numbers echelon;
  for (Numbers &basis : bases) {
    int64_t bits = 0;
    for (auto [step, extent] : llvm::zip_equal(basis, shape)) {
      step %= extent;
      bits = bits * extent + step;
    }
    for (int64_t row : echelon)
      bits = std::min(bits, bits ^ row);
    if (bits != 0) {
      echelon.push_back(bits);
      kept.push_back(basis);
    }
  }
  return kept;
}

static bool fitsTensorCores(const SharedLayout &layout,
                            const program::Type &tile) {
  // Tensor copies, whose boxes these layouts describe, have up to five axes.
  if (tile.rank() > 5 || (layout.isTransposed && tile.rank() != 2))
    return false;
  int64_t row = layout.isTransposed ? tile.shape.front() : tile.shape.back();
  return layout.swizzleBytes == 0 ||
         (row * byteSize(tile.dtype) >= layout.swizzleBytes &&
          tile.elements() / row >= swizzledRows);
}

std::optional<SharedLayout> fit(SharedLayout layout,
                                const program::Type &tile) {
  bool fits = false;
  if (layout.kind == Swizzled) {
    fits = std::ssize(layout.order) == tile.rank();
  } else if (layout.kind == Nvmma) {
    fits = fitsTensorCores(layout, tile);
  } else if (tile.elements() > 1 &&
             (layout.bases.empty() ||
              std::ssize(layout.bases[0]) == tile.rank())) {
    fits = true;
    layout.bases = completed(layout.bases, tile.shape);
  }
  return fits ? std::optional(layout) : std::nullopt;
}

bool canHalve(const SharedLayout &layout, const Shape &shape, int axis) {
  int64_t half = shape[axis] / 2;
  if (half == 0)
    return false;
  if (layout.kind == Swizzled) {
    int64_t phase = half / layout.perPhase % layout.phases;
    return shape.size() == 1 || axis != layout.order[1] ||
           layout.vector * phase % shape[layout.order[0]] == 0;
  }
  if (layout.kind == Nvmma)
    return layout.swizzleBytes == 0 || half >= swizzledRows ||
           axis == (layout.isTransposed ? 0 : std::ssize(shape) - 1);
  Numbers step(shape.size());
  step[axis] = half;
  return llvm::is_contained(layout.bases, step);
}

std::string toPython(const SharedLayout &layout, const program::Type &tile) {
  switch (layout.kind) {
  case Swizzled:
    return fmt::format("gl.SwizzledSharedLayout({}, {}, {}, {})", layout.vector,
                       layout.perPhase, layout.phases, layout.order);
  case Nvmma:
    return fmt::format("gl.NVMMASharedLayout({}, {}, {}{})",
                       layout.swizzleBytes, bitWidth(tile.dtype), tile.rank(),
                       layout.isTransposed ? ", transposed=True" : "");
  case Padded:
    return fmt::format("gl.PaddedSharedLayout({}, {}, [], [{}])",
                       layout.paddings, layout.bases,
                       fmt::join(tile.shape, ", "));
  case Linear:
    return fmt::format("gl.SharedLinearLayout({})", layout.bases);
  }
  llvm_unreachable("every kind has a spelling");
}

} // namespace tilefuzz::harness::gluon
