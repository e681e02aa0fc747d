// Sums products as each generation of tensor core does.

#include "emulator/numerics/TensorCore.h"

#include "emulator/numerics/Double.h"

#include <algorithm>
#include <array>

namespace tilefuzz::emulator {
namespace {

struct Adder {
  /// Products added at once.
  unsigned blockSize;
  /// Bits of each term that survive alignment, below the largest exponent.
  int fractionBits;
  /// Terms are never aligned to a lower exponent.
  int lowestExponent;
  /// The format that an f32 sum is truncated to.
  Format result = f32;
};

Adder adderFor(int arch, Type input) {
  bool hopper = arch >= 90;
  if (input.bits == 8)
    return {hopper ? 32u : 16u, 13, -133, Format{8, 13}};
  unsigned blockSize = (hopper ? 256 : 128) / input.bits;
  return hopper ? Adder{blockSize, 25, -133} : Adder{blockSize, 24, -132};
}

/// A value as `significand * 2^exponent`, where a subnormal has the minimum
/// exponent. Infinities and NaNs are their own significands.
struct Term {
  /// Keeps a zero from deciding the alignment.
  static constexpr int zeroExponent = -1000;

  Term(const Format &format, uint64_t bits) {
    uint64_t size = format.magnitude(bits);
    if (size == 0 || size >= format.infinity()) {
      significand = size == 0 ? 0 : format.decode(bits);
      return;
    }
    int field = std::max(int(size >> format.fractionBits), 1);
    int whole = size - (uint64_t(field - 1) << format.fractionBits);
    significand = float(bits & format.signBit() ? -whole : whole) *
                  powerOfTwo(-format.fractionBits);
    exponent = field - 1 + format.minExponent();
  }

  /// Anything small enough to truncate to zero serves below 2^-64.
  static float powerOfTwo(int exponent) {
    return std::bit_cast<float>((std::max(exponent, -64) + 127) << 23);
  }

  float significand = 0;
  int exponent = zeroExponent;
};

/// A matrix of terms, in separate arrays so that loops over them vectorise.
struct Terms {
  Terms(const Matrix &matrix, Type type)
      : columns(matrix.columns), significands(matrix.elements.size()),
        exponents(significands.size()), specials(significands.size()) {
    int padding = type.is(tf32) ? tf32Padding : 0;
    for (size_t i = 0; i < specials.size(); ++i) {
      Term term(*type.format, matrix.elements[i] >> padding);
      bool finite = std::isfinite(term.significand);
      significands[i] = finite ? term.significand : 0;
      exponents[i] = term.exponent;
      specials[i] = term.significand;
      allFinite &= finite;
    }
  }

  size_t columns;
  /// With zeros in place of infinities and NaNs, which `specials` keeps.
  std::vector<float> significands;
  std::vector<int> exponents;
  std::vector<float> specials;
  bool allFinite = true;
};

/// Columns that are summed side by side.
constexpr unsigned strip = 8;

class FloatProduct {
public:
  FloatProduct(const TensorCore &core, const Matrix &left, const Matrix &right)
      : adder(adderFor(core.arch, core.a)), format(*core.accumulator.format),
        a(left, core.a), b(right, core.b) {}

  void addTo(Matrix &sum) const {
    for (size_t row = 0; row < sum.rows; ++row)
      for (size_t column = 0; column < sum.columns; column += strip)
        for (size_t k = 0; k < a.columns; k += adder.blockSize)
          addBlock({row * a.columns + k, k * b.columns + column,
                    std::min<size_t>(adder.blockSize, a.columns - k)},
                   &sum.at(row, column));
  }

private:
  /// Where a block starts in `a` and in `b`, and how many products it has.
  struct Block {
    size_t inA, inB, size;
  };
  template <class T>
  using Strip = std::array<T, strip>;

  void addBlock(Block block, uint64_t *sums) const {
    Strip<int> top;
    Strip<int> exponents;
    Strip<float> significands;
    for (unsigned j = 0; j < strip; ++j) {
      Term term(format, sums[j]);
      significands[j] = term.significand;
      exponents[j] = term.exponent;
      top[j] = std::max(term.exponent, adder.lowestExponent);
    }
    raiseToLargestProduct(block, top);
    Strip<int64_t> totals = sumAligned(block, top);
    for (unsigned j = 0; j < strip; ++j) {
      float special = significands[j] + sumSpecials(block, j);
      if (!std::isfinite(special)) {
        sums[j] = format.encode(special);
        continue;
      }
      int unit = top[j] - adder.fractionBits;
      totals[j] += int(significands[j] * Term::powerOfTwo(exponents[j] - unit));
      sums[j] = round(totals[j], unit);
    }
  }

  void raiseToLargestProduct(Block block, Strip<int> &top) const {
    for (size_t k = 0; k < block.size; ++k) {
      int left = a.exponents[block.inA + k];
      const int *right = &b.exponents[block.inB + k * b.columns];
      for (unsigned j = 0; j < strip; ++j)
        top[j] = std::max(top[j], left + right[j]);
    }
  }

  /// In units of the last bit that survives alignment to `top`.
  Strip<int64_t> sumAligned(Block block, const Strip<int> &top) const {
    // A term is under 2^(fractionBits + 2), so a block's sum fits.
    Strip<int32_t> totals = {};
    for (size_t k = 0; k < block.size; ++k) {
      float left = a.significands[block.inA + k];
      int shift = a.exponents[block.inA + k] + adder.fractionBits;
      const float *right = &b.significands[block.inB + k * b.columns];
      const int *exponents = &b.exponents[block.inB + k * b.columns];
      for (unsigned j = 0; j < strip; ++j)
        totals[j] += int(left * right[j] *
                         Term::powerOfTwo(shift + exponents[j] - top[j]));
    }
    Strip<int64_t> wide;
    std::ranges::copy(totals, wide.begin());
    return wide;
  }

  /// Finite unless a product of the block is not.
  float sumSpecials(Block block, unsigned column) const {
    float sum = 0;
    if (!a.allFinite || !b.allFinite)
      for (size_t k = 0; k < block.size; ++k)
        sum += a.specials[block.inA + k] *
               b.specials[block.inB + k * b.columns + column];
    return sum;
  }

  /// An f16 sum is rounded to nearest. An f32 sum is truncated, yet overflows
  /// to infinity. Either way, zero is positive.
  uint64_t round(int64_t total, int unit) const {
    bool negative = total < 0;
    uint64_t size = std::abs(total);
    uint64_t bits = 0;
    if (format == f16)
      bits = f16.encode(negative, size, unit, Rounding::NearestEven);
    else if (size != 0 && int(std::bit_width(size)) + unit > 128)
      bits = f32.encode(negative ? -INFINITY : INFINITY);
    else
      bits = adder.result.encode(negative, size, unit, Rounding::TowardZero)
             << (f32.bits() - adder.result.bits());
    return format.magnitude(bits) == 0 ? 0 : bits;
  }

  Adder adder;
  Format format;
  Terms a, b;
};

/// Hopper's `mma` has no fp8 unit. ptxas widens the operands to f16, multiplies
/// the first two of every four along k and then the other two, starting from
/// zero, and adds the accumulator with an ordinary rounded addition.
void multiplyAddWidened(const TensorCore &core, const Matrix &left,
                        const Matrix &right, Matrix &sum) {
  Matrix a(left.rows, left.columns), b(right.rows, right.columns);
  for (unsigned k = 0; k < left.columns; ++k) {
    unsigned place = k / 2 % 2 * (left.columns / 2) + k / 4 * 2 + k % 2;
    for (unsigned row = 0; row < a.rows; ++row)
      a.at(row, place) = f16.encode(core.a.format->decode(left.at(row, k)));
    for (unsigned column = 0; column < b.columns; ++column)
      b.at(place, column) =
          f16.encode(core.b.format->decode(right.at(k, column)));
  }
  TensorCore halves = core;
  halves.a = halves.b = {Type::Kind::Float, 16, 1, &f16};
  Matrix product(sum.rows, sum.columns);
  FloatProduct(halves, a, b).addTo(product);

  const Format &format = *core.accumulator.format;
  for (size_t i = 0; i < sum.elements.size(); ++i)
    sum.elements[i] = format.encode(format.decode(product.elements[i]) +
                                    format.decode(sum.elements[i]));
}

uint64_t dotDoubles(const Matrix &left, const Matrix &right, size_t row,
                    size_t column, uint64_t sum) {
  for (size_t k = 0; k < left.columns; ++k) {
    uint64_t a = left.at(row, k), b = right.at(k, column);
    sum = propagateNaN(std::fma(f64.decode(a), f64.decode(b), f64.decode(sum)),
                       {a, b, sum});
  }
  return sum;
}

uint64_t dotIntegers(const TensorCore &core, const Matrix &left,
                     const Matrix &right, size_t row, size_t column,
                     uint64_t start) {
  int64_t sum = int32_t(start);
  for (size_t k = 0; k < left.columns; ++k)
    sum += int64_t(core.a.extend(left.at(row, k)) *
                   core.b.extend(right.at(k, column)));
  return uint32_t(
      core.saturates ? std::clamp<int64_t>(sum, INT32_MIN, INT32_MAX) : sum);
}

} // namespace

bool TensorCore::exists() const {
  if (a.count > 1 || b.count > 1 || accumulator.count > 1 ||
      (a != b && (a.bits != 8 || b.bits != 8 || a.isFloat() != b.isFloat())))
    return false;
  if (!a.isFloat())
    return a.bits == 8 && accumulator == Type{Type::Kind::Signed, 32};
  if (a.is(f64))
    return accumulator.is(f64) && instruction == Instruction::Mma;
  if (accumulator.is(f16))
    return a.is(f16) || a.bits == 8;
  return accumulator.is(f32) && !a.is(f32);
}

void TensorCore::multiplyAdd(const Matrix &left, const Matrix &right,
                             Matrix &sum) const {
  if (a.isFloat() && a.bits == 8 && arch >= 90 &&
      instruction == Instruction::Mma)
    return multiplyAddWidened(*this, left, right, sum);
  if (a.isFloat() && !a.is(f64))
    return FloatProduct(*this, left, right).addTo(sum);
  for (size_t row = 0; row < sum.rows; ++row) {
    for (size_t column = 0; column < sum.columns; ++column) {
      uint64_t &element = sum.at(row, column);
      element = a.isFloat()
                    ? dotDoubles(left, right, row, column, element)
                    : dotIntegers(*this, left, right, row, column, element);
    }
  }
}

} // namespace tilefuzz::emulator
