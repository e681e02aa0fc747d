// The layouts that the compiler starts from, and those derived from them.

#include "compiler/layout/Layout.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <bit>

namespace tilefuzz::compiler {
namespace {

/// Gives each index bit that nothing covers yet to a new register bit.
void fillWithRegisters(Layout &layout, int64_t elements) {
  uint32_t covered = layout.reach();
  for (uint32_t bit = 1; bit < elements; bit *= 2)
    if (!(covered & bit))
      layout.registers.images.push_back(bit);
}

/// The map that takes each bit of an index to `image(bit)`.
LinearMap eachBit(llvm::function_ref<uint32_t(uint32_t)> image) {
  LinearMap map;
  for (uint32_t bit = 1; bit != 0; bit *= 2)
    map.images.push_back(image(bit));
  return map;
}

} // namespace

LinearMap Layout::threads() const {
  LinearMap map = lanes;
  map.images.append(warps.images);
  return map;
}

uint32_t Layout::reach() const {
  return registers.reach() | lanes.reach() | warps.reach();
}

Layout Layout::then(const LinearMap &map) const {
  Layout moved{registers.then(map), lanes.then(map), warps.then(map)};
  llvm::erase(moved.registers.images, 0U);
  return moved;
}

Layout Layout::without(uint32_t bits) const {
  return then(eachBit([&](uint32_t bit) { return bit & ~bits; }));
}

Layout Layout::paired() const {
  Layout pairs = then(eachBit([](uint32_t bit) { return bit * 2; }));
  pairs.registers.images.insert(pairs.registers.images.begin(), 1);
  return pairs;
}

Layout Layout::unpaired() const {
  return then(eachBit([](uint32_t bit) { return bit / 2; }));
}

bool Layout::distributes(int64_t elements, unsigned warpCount) const {
  uint32_t covered = 0;
  for (const LinearMap *map : {&registers, &lanes, &warps})
    for (uint32_t image : map->images) {
      if (std::popcount(image) > 1 || (covered & image))
        return false;
      covered |= image;
    }
  return covered == elements - 1 && registers.ignoredBits() == 0 &&
         lanes.images.size() == laneBits &&
         warps.images.size() == llvm::Log2_32(warpCount);
}

Layout orderedLayout(llvm::ArrayRef<uint32_t> order, int64_t run,
                     unsigned warpCount) {
  int64_t elements = int64_t(1) << order.size();
  Layout layout;
  auto cover = [&](LinearMap &map, int64_t inputs) {
    while (map.size() < inputs)
      map.images.push_back(order.empty() ? 0 : order.consume_front());
  };
  cover(layout.registers, std::min(run, elements / (warpSize * warpCount)));
  cover(layout.lanes, warpSize);
  cover(layout.warps, warpCount);
  layout.registers.images.append(order.begin(), order.end());
  return layout;
}

Layout blockedLayout(int64_t elements, unsigned warpCount) {
  return orderedLayout(bitsOf(elements - 1), /*run=*/4, warpCount);
}

MmaLayouts mmaLayouts(const MmaShape &shape, unsigned warpCount, bool byRows) {
  auto [batch, m, n, k, operandBytes] = shape;
  assert(m >= mmaRows && n >= mmaColumns && k >= mmaDepth(operandBytes));
  // The fragments of the PTX ISA. One row down is `k` in A, and `n` in the
  // other two. A register of 32 bits holds `packed` neighbours along K.
  uint32_t aRow = k, row = n, packed = 4 / operandBytes;
  Layout a{{bitsOf(packed - 1)},
           {{packed, 2 * packed, aRow, 2 * aRow, 4 * aRow}},
           {}};
  a.registers.images.append({8 * aRow, 4 * packed});
  Layout b{{bitsOf((packed - 1) * row)},
           {{packed * row, 2 * packed * row, 1, 2, 4}},
           {}};
  b.registers.images.push_back(4 * packed * row);
  Layout c{{{1, 8 * row}}, {{2, 4, row, 2 * row, 4 * row}}, {}};

  // Warps that take different products share nothing, so the batch goes first.
  for (uint32_t step = 1; step < batch && c.warps.size() < warpCount;
       step *= 2) {
    a.warps.images.push_back(step * m * k);
    b.warps.images.push_back(step * k * n);
    c.warps.images.push_back(step * m * n);
  }
  // The rest split whichever side of the result has more instructions left.
  // Those that differ in their rows share B, and the others share A.
  for (int64_t rows = mmaRows, columns = mmaColumns;
       c.warps.size() < warpCount;) {
    uint32_t down = 0, across = 0;
    if (rows < m && (byRows || m / rows >= n / columns))
      down = std::exchange(rows, 2 * rows);
    else if (columns < n)
      across = std::exchange(columns, 2 * columns);
    a.warps.images.push_back(down * aRow);
    b.warps.images.push_back(across);
    c.warps.images.push_back(down * row + across);
  }
  fillWithRegisters(a, batch * m * k);
  fillWithRegisters(b, batch * k * n);
  fillWithRegisters(c, batch * m * n);
  return {a, b, c};
}

llvm::SmallVector<int64_t> rowMajorStrides(llvm::ArrayRef<int64_t> shape) {
  llvm::SmallVector<int64_t> strides(shape.size(), 1);
  for (size_t axis = shape.size(); axis-- > 1;)
    strides[axis - 1] = strides[axis] * shape[axis];
  return strides;
}

uint32_t axisBits(llvm::ArrayRef<int64_t> shape, unsigned axis) {
  return (shape[axis] - 1) * rowMajorStrides(shape)[axis];
}

} // namespace tilefuzz::compiler
