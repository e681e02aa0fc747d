// Fits layouts to tiles, measures them, and writes them as Python.

#include "harness/targets/gluon/Layout.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>

#include <bit>
#include <set>

namespace tilefuzz::harness::gluon {

using program::Shape;
using enum Layout::Kind;

int Layout::rank() const {
  switch (kind) {
  case Blocked:
  case Mma:
    return static_cast<int>(warps.size());
  case Linear:
    return static_cast<int>(laneBases.front().size());
  case Slice:
    return parent.front().rank() - 1;
  case Operand:
    return parent.front().rank();
  case TensorMemory:
    return 2;
  }
  llvm_unreachable("every kind has a rank");
}

Numbers rowMajor(int rank) {
  Numbers order;
  for (int axis = rank; axis-- > 0;)
    order.push_back(axis);
  return order;
}

Layout plainLayout(const Shape &shape, int warps) {
  Shape left = shape;
  auto deal = [&](int64_t count) {
    Numbers along(shape.size());
    for (size_t axis = shape.size(); axis-- > 0;) {
      along[axis] = axis == 0 ? count : std::min(count, left[axis]);
      left[axis] = std::max<int64_t>(left[axis] / along[axis], 1);
      count /= along[axis];
    }
    return along;
  };
  return {.sizes = Numbers(shape.size(), 1),
          .lanes = deal(1 << laneBits),
          .warps = deal(warps),
          .order = rowMajor(static_cast<int>(shape.size()))};
}

Layout mmaLayout(Numbers warps) {
  Numbers sizes = warps.size() == 2 ? Numbers{16, 8} : Numbers{1, 16, 8};
  return {.kind = Mma, .index = 2, .sizes = sizes, .warps = std::move(warps)};
}

Layout sliceOf(Layout parent, int axis) {
  return {.kind = Slice, .index = axis, .parent = {std::move(parent)}};
}

Layout operandOf(Layout parent, int side, int64_t width) {
  return {.kind = Operand,
          .index = side,
          .width = width,
          .parent = {std::move(parent)}};
}

static void fitWarps(Numbers &warps, int wanted) {
  auto count = [&] {
    return program::elementCount(Shape(warps.begin(), warps.end()));
  };
  while (count() > wanted)
    *llvm::max_element(warps) /= 2;
  *llvm::max_element(warps) *= wanted / count();
}

/// Each step along an axis must be taken by exactly one basis.
static void fitBases(Layout &layout, const Shape &shape, int warps) {
  const Numbers still(shape.size());
  std::set<Numbers> taken;
  auto isUseless = [&](const Numbers &basis) {
    return basis != still && (!std::ranges::equal(basis, shape, std::less()) ||
                              !taken.insert(basis).second);
  };
  layout.warpBases.resize(std::countr_zero(unsigned(warps)), still);
  std::erase_if(layout.registerBases, isUseless);
  std::ranges::replace_if(layout.laneBases, isUseless, still);
  std::ranges::replace_if(layout.warpBases, isUseless, still);
  for (size_t axis = shape.size(); axis-- > 0;) {
    Numbers basis = still;
    for (basis[axis] = 1; basis[axis] < shape[axis]; basis[axis] *= 2)
      if (!taken.contains(basis))
        layout.registerBases.push_back(basis);
  }
  layout.shape = shape;
}

/// The extent that the bases of `layout`, if it has any, span along `axis`.
static int64_t spanOf(const Layout &layout, int64_t axis) {
  int64_t span = 1;
  for (const Numbers &basis : llvm::concat<const Numbers>(
           layout.registerBases, layout.laneBases, layout.warpBases))
    span = std::max(span, 2 * basis[axis]);
  return span;
}

std::optional<Layout> fit(Layout layout, const Shape &shape,
                          const Machine &machine) {
  if (layout.rank() != std::ssize(shape) || layout.kind == TensorMemory)
    return std::nullopt;
  if (layout.kind == Linear) {
    fitBases(layout, shape, machine.warps);
  } else if (layout.parent.empty()) {
    fitWarps(layout.warps, machine.warps);
  } else {
    Shape whole = shape;
    if (layout.kind == Slice)
      whole.insert(whole.begin() + layout.index,
                   spanOf(layout.parent[0], layout.index));
    std::optional<Layout> parent = fit(layout.parent[0], whole, machine);
    if (!parent)
      return std::nullopt;
    layout.parent = {*parent};
  }
  if ((layout.isMma(2) && machine.arch < 80) ||
      (layout.isMma(3) && (!machine.arch->hasWgmma || layout.warps[0] < 4)))
    return std::nullopt;
  return layout;
}

namespace {

struct AxisShare {
  /// How many neighbours a thread holds, before the first other thread's.
  int64_t run = 1;
  int64_t threads = 1;
};

} // namespace

static std::vector<AxisShare> sharesOf(const Layout &layout) {
  if (layout.kind == Slice) {
    std::vector<AxisShare> shares = sharesOf(layout.parent[0]);
    shares.erase(shares.begin() + layout.index);
    return shares;
  }
  int last = layout.rank() - 1;
  std::vector<AxisShare> shares(layout.rank());
  if (layout.kind == Operand) {
    shares = sharesOf(layout.parent[0]);
    bool isMma = layout.parent[0].kind == Mma;
    shares[last - layout.index] = isMma ? AxisShare{layout.width, 4} //
                                        : AxisShare();
    if (isMma && layout.index == 1)
      shares[last] = {1, 8 * layout.parent[0].warps[last]};
  }
  for (auto [axis, share] : llvm::enumerate(shares)) {
    if (layout.kind == Blocked)
      share = {layout.sizes[axis], layout.lanes[axis] * layout.warps[axis]};
    if (layout.kind == Mma)
      share.threads = layout.warps[axis];
    for (const Numbers &basis :
         llvm::concat<const Numbers>(layout.laneBases, layout.warpBases))
      share.threads *= basis[axis] == 0 ? 1 : 2;
  }
  if (layout.kind == Mma) {
    shares[last] = {2, 4 * shares[last].threads};
    shares[last - 1].threads *= 8;
  }
  return shares;
}

int64_t elementsPerThread(const Layout &layout, const Shape &shape) {
  int64_t count = 1;
  for (auto [share, extent] : llvm::zip_equal(sharesOf(layout), shape))
    count *= std::max(share.run, extent / share.threads);
  return count;
}

bool holdsPairs(const Layout &layout) {
  AxisShare last = sharesOf(layout).back();
  return last.run > 1 || last.threads == 1;
}

std::string toPython(const Layout &layout) {
  switch (layout.kind) {
  case Blocked:
    return fmt::format("gl.BlockedLayout({}, {}, {}, {})", layout.sizes,
                       layout.lanes, layout.warps, layout.order);
  case Linear:
    return fmt::format("gl.DistributedLinearLayout({}, {}, {}, [], [{}])",
                       layout.registerBases, layout.laneBases, layout.warpBases,
                       fmt::join(layout.shape, ", "));
  case Slice:
    return fmt::format("gl.SliceLayout({}, {})", layout.index,
                       toPython(layout.parent[0]));
  case Mma:
    return fmt::format("gl.NVMMADistributedLayout([{}, 0], {}, {})",
                       layout.index, layout.warps, layout.sizes);
  case Operand:
    return fmt::format("gl.DotOperandLayout({}, {}, {})", layout.index,
                       toPython(layout.parent[0]), layout.width);
  case TensorMemory:
    return fmt::format("blackwell.TensorMemoryLayout({}, col_stride=1)",
                       layout.sizes);
  }
  llvm_unreachable("every kind has a spelling");
}

} // namespace tilefuzz::harness::gluon
