// One rule for the fragments of every shape and type.

#include "emulator/instructions/Fragments.h"

#include "emulator/machine/Warp.h"

namespace tilefuzz::emulator {
namespace {

std::optional<Shape> shapeNamed(llvm::StringRef name) {
  Shape shape = {};
  auto field = [&](llvm::StringRef letter, unsigned &value) {
    return name.consume_front(letter) && !name.consumeInteger(10, value);
  };
  if (field("m", shape.m) && field("n", shape.n) && field("k", shape.k) &&
      name.empty())
    return shape;
  return std::nullopt;
}

Type registerType(const Fragment &fragment) {
  return fragment.element.isWide() ? b64Type : b32Type;
}

unsigned perRegister(const Fragment &fragment) {
  return registerType(fragment).bits / fragment.element.bits;
}

unsigned registerCount(const Fragment &fragment) {
  return fragment.rows * fragment.columns / warpSize / perRegister(fragment);
}

/// Calls `visit(register, shift, lane, index in the matrix)` for each element.
///
/// A fragment is a list of tiles of 8 rows, which go down the matrix and then
/// across. Four neighbouring lanes share a row of a tile, and each holds a run
/// of it: a register's worth of A or B, or two accumulators. B is transposed.
template <class Visit>
void forEachElement(const Fragment &fragment, Visit visit) {
  bool transposed = fragment.role == Fragment::Role::B;
  unsigned packed = perRegister(fragment);
  unsigned run = fragment.role == Fragment::Role::Accumulator ? 2 : packed;
  unsigned tilesDown = (transposed ? fragment.columns : fragment.rows) / 8;
  size_t rowStride = transposed ? 1 : fragment.columns;
  size_t columnStride = transposed ? fragment.columns : 1;
  for (unsigned i = 0; i < fragment.registers.size() * packed; ++i) {
    unsigned tile = i / run;
    unsigned row = tile % tilesDown * 8;
    unsigned column = tile / tilesDown * 4 * run + i % run;
    Register reg = fragment.registers[i / packed];
    unsigned shift = i % packed * fragment.element.bits;
    for (unsigned lane = 0; lane < warpSize; ++lane)
      visit(reg, shift, lane,
            (row + lane / 4) * rowStride +
                (column + lane % 4 * run) * columnStride);
  }
}

} // namespace

Shape takeShape(Decoder &d) {
  return d.need(d.takeParsed(shapeNamed), "a shape");
}

Fragment Fragment::asSource(Decoder &d) const {
  return {role, element, rows, columns,
          d.sources(registerType(*this), registerCount(*this))};
}

Fragment Fragment::asResult(Decoder &d) const {
  return {role, element, rows, columns,
          d.results(registerType(*this), registerCount(*this))};
}

Matrix Fragment::gather(const Warp &warp) const {
  Matrix matrix(rows, columns);
  uint64_t mask = lowBits(element.bits);
  forEachElement(
      *this, [&](Register reg, unsigned shift, unsigned lane, size_t index) {
        matrix.elements[index] = warp.value(reg, lane) >> shift & mask;
      });
  return matrix;
}

void Fragment::scatter(Warp &warp, const Matrix &matrix) const {
  forEachElement(
      *this, [&](Register reg, unsigned shift, unsigned lane, size_t index) {
        uint64_t lower = warp.value(reg, lane) & lowBits(shift);
        warp.set(reg, lane, lower | matrix.elements[index] << shift);
      });
}

} // namespace tilefuzz::emulator
