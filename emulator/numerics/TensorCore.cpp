// Sums products as each generation of tensor core does.

#include "emulator/numerics/TensorCore.h"

#include "emulator/numerics/Double.h"
#include "emulator/numerics/WideVectors.h"

#include <llvm/ADT/SmallVectorExtras.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>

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

constexpr int firstHopper = 90, firstRtxBlackwell = 120;

bool isNarrowFloat(Type type) { return type.isFloat() && type.bits <= 8; }

Adder adderFor(const TensorCore &core) {
  bool isNew = core.arch >= firstHopper;
  if (isNarrowFloat(core.a) && core.arch <= firstHopper)
    return {isNew ? 32u : 16u, 13, -133, Format{8, 13}};
  unsigned blockSize = (isNew ? 256 : 128) / std::max<unsigned>(core.a.bits, 8);
  return isNew ? Adder{blockSize, 25, -133} : Adder{blockSize, 24, -132};
}

/// `total * 2^unit` is truncated to `kept`, yet overflows to infinity. Zero is
/// positive.
uint64_t truncateToSingle(int64_t total, int unit, const Format &kept) {
  bool negative = total < 0;
  uint64_t size = std::abs(total);
  if (size != 0 && int(std::bit_width(size)) + unit > 128)
    return f32.encode(negative ? -INFINITY : INFINITY);
  uint64_t bits = kept.encode(negative, size, unit, Rounding::TowardZero)
                  << (f32.bits() - kept.bits());
  return f32.magnitude(bits) == 0 ? 0 : bits;
}

constexpr int scaleBias = 127;

/// Columns that are summed side by side.
constexpr unsigned strip = 8;
template <class T>
using Strip [[gnu::vector_size(strip * sizeof(T))]] = T;

/// Values as `significand * 2^exponent`, where a subnormal has the minimum
/// exponent. They are in separate arrays, so that loops over them vectorise.
struct Terms {
  /// Keeps a zero from deciding the alignment.
  static constexpr int zeroExponent = -1000;

  [[gnu::always_inline]] Terms(const Matrix &matrix, Type type)
      : matrix(matrix), format(*type.format),
        padding(type.is(tf32) ? tf32Padding : 0),
        significands(
            std::make_unique_for_overwrite<float[]>(matrix.elements.size())),
        exponents(
            std::make_unique_for_overwrite<int[]>(matrix.elements.size())) {
    const uint64_t *elements = matrix.elements.data();
    const Format own = format;
    const auto sign = uint32_t(own.signBit()),
               infinity = uint32_t(own.infinity());
    const auto unit = std::bit_cast<float>((127 - own.fractionBits) << 23);
    const int shift = padding;
    float *__restrict values = significands.get();
    int *__restrict powers = exponents.get();
    uint32_t specials = 0;
    for (size_t i = 0, count = matrix.elements.size(); i < count; ++i) {
      uint32_t bits = uint32_t(elements[i]) >> shift, size = bits & (sign - 1);
      int field = std::max(int(size >> own.fractionBits), 1);
      int whole = int(size) - ((field - 1) << own.fractionBits);
      bool counts = size - 1 < infinity - 1;
      values[i] = float(counts ? (bits & sign ? -whole : whole) : 0) * unit;
      powers[i] = counts ? field - 1 + own.minExponent() : zeroExponent;
      specials |= size >= infinity;
    }
    allFinite = specials == 0;
  }

  /// The element if it is not finite, else one of its sign that cannot
  /// overflow.
  float special(size_t index) const {
    double value = format.decode(matrix.elements[index] >> padding);
    return std::isfinite(value) ? significands[index] : float(value);
  }

  const Matrix &matrix;
  const Format &format;
  int padding;
  /// With zeros in place of infinities and NaNs.
  std::unique_ptr<float[]> significands;
  std::unique_ptr<int[]> exponents;
  bool allFinite = true;
};

class FloatProduct {
public:
  [[gnu::always_inline]] FloatProduct(const TensorCore &core,
                                      const Matrix &left, const Matrix &right)
      : adder(adderFor(core)), sumType(core.accumulator),
        format(*core.accumulator.format), a(left, core.a), b(right, core.b),
        depth(left.columns), width(right.columns) {}

  /// By one power of two for each row and each column.
  void scale(const BlockScales &scales) {
    for (size_t i = 0; i < a.matrix.elements.size(); ++i)
      a.exponents[i] += int(scales.a.elements[i / depth]) - scaleBias;
    for (size_t i = 0; i < b.matrix.elements.size(); ++i)
      b.exponents[i] += int(scales.b.elements[i % width]) - scaleBias;
  }

  [[gnu::always_inline]] void addTo(Matrix &sum) const {
    for (size_t k = 0; k < depth; k += adder.blockSize) {
      const Terms before(sum, sumType);
      for (size_t row = 0; row < sum.rows; ++row)
        for (size_t column = 0; column < width; column += strip)
          addBlock({row * depth + k, k * width + column, row * width + column,
                    std::min<size_t>(adder.blockSize, depth - k)},
                   before, &sum.at(row, column));
    }
  }

private:
  /// Where a block starts in each matrix, and how many products it has.
  struct Block {
    size_t inA, inB, inSum, size;
  };

  [[gnu::always_inline]] void addBlock(Block block, const Terms &before,
                                       uint64_t *sums) const {
    Strip<int> exponents, top = Strip<int>{} + adder.lowestExponent;
    for (size_t k = 0; k < block.size; ++k) {
      std::memcpy(&exponents, &b.exponents[block.inB + k * width], sizeof top);
      top = __builtin_elementwise_max(top,
                                      exponents + a.exponents[block.inA + k]);
    }
    std::memcpy(&exponents, &before.exponents[block.inSum], sizeof top);
    top = __builtin_elementwise_max(top, exponents);

    // Totals are in units of the last bit that survives alignment to `top`. A
    // term is under 2^(fractionBits + 2), so 16 products fit 32 bits. Only
    // narrow ones come in 32s, and they leave room for the accumulator.
    Strip<int> unit = top - adder.fractionBits, products = {}, start = {};
    Strip<float> values;
    std::memcpy(&values, &before.significands[block.inSum], sizeof values);
    addAligned(start, values, exponents - unit);
    addProducts(products, block, 0, std::min<size_t>(block.size, 16), unit);
    addProducts(start, block, 16, block.size, unit);

    bool allFinite = a.allFinite && b.allFinite && before.allFinite;
    if (allFinite && format == f32 &&
        truncateIfNormal(products, start, unit, sums))
      return;
    for (unsigned j = 0; j < strip; ++j) {
      float special =
          allFinite ? 0
                    : before.special(block.inSum + j) + sumSpecials(block, j);
      sums[j] = std::isfinite(special)
                    ? round(int64_t{products[j]} + start[j], unit[j])
                    : format.encode(special);
    }
  }

  [[gnu::always_inline]] void addProducts(Strip<int> &total, Block block,
                                          size_t first, size_t end,
                                          const Strip<int> &unit) const {
    // Apart from `total`, so that it stays in a register.
    Strip<int> sum = {};
    for (size_t k = first; k < end; ++k) {
      size_t at = block.inB + k * width;
      Strip<int> exponents;
      Strip<float> values;
      std::memcpy(&exponents, &b.exponents[at], sizeof exponents);
      std::memcpy(&values, &b.significands[at], sizeof values);
      addAligned(sum, values * a.significands[block.inA + k],
                 exponents + a.exponents[block.inA + k] - unit);
    }
    total += sum;
  }

  /// Adds `values * 2^shift`, truncated. Anything small enough to truncate to
  /// zero serves below 2^-64.
  [[gnu::always_inline]] static void addAligned(Strip<int> &total,
                                                const Strip<float> &values,
                                                const Strip<int> &shift) {
    Strip<int> field =
        __builtin_elementwise_max(shift + 127, Strip<int>{} + 63);
    total +=
        __builtin_convertvector(values * Strip<float>(field << 23), Strip<int>);
  }

  /// Does what `round` does, for a whole strip, unless a sum may be subnormal
  /// or overflow. In an f64, each is exact.
  [[gnu::always_inline]] bool truncateIfNormal(const Strip<int> &products,
                                               const Strip<int> &start,
                                               const Strip<int> &unit,
                                               uint64_t *sums) const {
    constexpr int largestUnit = 127 - 33;
    Strip<int> isZero = (products | start) == 0;
    if (__builtin_reduce_or(
            ((unit < f32.minExponent()) | (unit > largestUnit)) & ~isZero))
      return false;
    Strip<double> total = __builtin_convertvector(products, Strip<double>) +
                          __builtin_convertvector(start, Strip<double>);
    Strip<uint64_t> kept =
        Strip<uint64_t>(total) &
        ~lowBits(f64.fractionBits - adder.result.fractionBits);
    Strip<float> scaled =
        __builtin_convertvector(Strip<double>(kept), Strip<float>) *
        Strip<float>(((unit + 127) & ~isZero) << 23);
    auto bits =
        __builtin_convertvector(Strip<uint32_t>(scaled), Strip<uint64_t>);
    std::memcpy(sums, &bits, sizeof bits);
    return true;
  }

  /// Finite unless a product of the block is not.
  float sumSpecials(Block block, unsigned column) const {
    float sum = 0;
    if (!a.allFinite || !b.allFinite)
      for (size_t k = 0; k < block.size; ++k)
        sum += a.special(block.inA + k) *
               b.special(block.inB + k * width + column);
    return sum;
  }

  /// An f16 sum is rounded to nearest, and its zero is positive too.
  uint64_t round(int64_t total, int unit) const {
    if (format != f16)
      return truncateToSingle(total, unit, adder.result);
    uint64_t bits =
        f16.encode(total < 0, std::abs(total), unit, Rounding::NearestEven);
    return f16.magnitude(bits) == 0 ? 0 : bits;
  }

  Adder adder;
  Type sumType;
  Format format;
  Terms a, b;
  size_t depth, width;
};

void multiplyAddFloats(const TensorCore &core, const Matrix &left,
                       const Matrix &right, Matrix &sum) {
  callWidest([&] { FloatProduct(core, left, right).addTo(sum); });
}

/// On sm_90 to sm_110, `mma` has no fp8 unit. ptxas widens the operands to f16,
/// multiplies the first two of every four along k and then the other two,
/// starting from zero, and adds the accumulator with an ordinary rounded
/// addition.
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
  halves.a = halves.b = typeOf(f16);
  Matrix product(sum.rows, sum.columns);
  multiplyAddFloats(halves, a, b, product);

  const Format &format = *core.accumulator.format;
  for (size_t i = 0; i < sum.elements.size(); ++i)
    sum.elements[i] = format.encode(format.decode(product.elements[i]) +
                                    format.decode(sum.elements[i]));
}

/// `significand * 2^exponent`, where a subnormal has the minimum exponent.
struct Term {
  double significand;
  int exponent;

  static Term of(const Format &format, uint64_t bits) {
    int field = std::max(int(format.magnitude(bits) >> format.fractionBits), 1);
    int exponent = field - 1 + format.minExponent();
    return {std::ldexp(format.decode(bits), -exponent), exponent};
  }
};

/// Four sums of 16 products are exact. With their scales, they and the
/// accumulator are aligned as products are elsewhere, but to 35 bits.
void multiplyAddFp4(const Matrix &left, const Matrix &right,
                    const BlockScales &scales, Matrix &sum) {
  constexpr size_t run = 16, runs = 4;
  constexpr int fractionBits = 35;
  auto decodeAll = [](const Matrix &matrix, auto decode) {
    return llvm::map_to_vector<0>(matrix.elements, decode);
  };
  auto value = [](uint64_t bits) { return float(e2m1.decode(bits)); };
  auto scale = [&](uint64_t bits) {
    return scales.areE4m3 ? Term::of(e4m3, e4m3.magnitude(bits))
                          : Term{1, int(bits) - scaleBias};
  };
  auto a = decodeAll(left, value), b = decodeAll(right, value);
  auto ofRows = decodeAll(scales.a, scale),
       ofColumns = decodeAll(scales.b, scale);
  size_t width = sum.columns, count = scales.a.columns;
  std::vector<float> parts(runs * width);
  for (size_t row = 0; row < sum.rows; ++row) {
    std::ranges::fill(parts, 0);
    for (size_t k = 0; k < run * runs; ++k)
      for (size_t column = 0; column < width; ++column)
        parts[k / run * width + column] +=
            a[row * run * runs + k] * b[k * width + column];
    for (size_t column = 0; column < width; ++column) {
      uint64_t &element = sum.at(row, column);
      std::array<Term, runs + 1> terms = {Term::of(f32, element)};
      for (size_t part = 0; part < runs; ++part) {
        Term x = ofRows[row * count + part * count / runs],
             y = ofColumns[part * count / runs * width + column];
        terms[part + 1] = {parts[part * width + column] * x.significand *
                               y.significand,
                           x.exponent + y.exponent};
      }
      if (!std::isfinite(terms[0].significand)) {
        element = f32.encode(terms[0].significand);
        continue;
      }
      int unit =
          std::ranges::max(terms, {}, &Term::exponent).exponent - fractionBits;
      int64_t total = 0;
      for (auto [significand, exponent] : terms)
        if (!std::isnan(significand))
          total += int64_t(std::ldexp(significand, exponent - unit));
      element = truncateToSingle(total, unit, f32);
    }
  }
}

/// A scale that is a NaN makes its whole row or column one.
void spreadNaNs(const BlockScales &scales, Matrix &sum) {
  auto isNaN = [&](uint64_t bits) {
    return scales.areE4m3 ? e4m3.isNaN(bits) : bits == 0xFF;
  };
  for (size_t part = 0; part < scales.a.columns; ++part)
    for (size_t row = 0; row < sum.rows; ++row)
      for (size_t column = 0; column < sum.columns; ++column)
        if (isNaN(scales.a.at(row, part)) || isNaN(scales.b.at(part, column)))
          sum.at(row, column) = f32.canonicalNaN();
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
  bool mayDiffer = a.isFloat() ? isNarrowFloat(a) && isNarrowFloat(b)
                               : !b.isFloat() && a.bits == b.bits;
  if (a.count > 1 || b.count > 1 || accumulator.count > 1 ||
      (a != b && !mayDiffer))
    return false;
  if (!a.isFloat())
    return a.bits == 8 && accumulator == Type{Type::Kind::Signed, 32};
  if (a.is(f64))
    return accumulator.is(f64) && instruction == Instruction::Mma;
  if (accumulator.is(f16))
    return a.is(f16) || isNarrowFloat(a);
  return accumulator.is(f32) && !a.is(f32);
}

void TensorCore::multiplyAdd(const Matrix &left, const Matrix &right,
                             Matrix &sum) const {
  if (isNarrowFloat(a) && arch >= firstHopper && arch < firstRtxBlackwell &&
      instruction == Instruction::Mma)
    return multiplyAddWidened(*this, left, right, sum);
  if (a.isFloat() && !a.is(f64))
    return multiplyAddFloats(*this, left, right, sum);
  for (size_t row = 0; row < sum.rows; ++row) {
    for (size_t column = 0; column < sum.columns; ++column) {
      uint64_t &element = sum.at(row, column);
      element = a.isFloat()
                    ? dotDoubles(left, right, row, column, element)
                    : dotIntegers(*this, left, right, row, column, element);
    }
  }
}

void TensorCore::multiplyAdd(const Matrix &left, const Matrix &right,
                             const BlockScales &scales, Matrix &sum) const {
  if (scales.a.columns > 1)
    multiplyAddFp4(left, right, scales, sum);
  else
    callWidest([&] {
      FloatProduct product(*this, left, right);
      product.scale(scales);
      product.addTo(sum);
    });
  spreadNaNs(scales, sum);
}

} // namespace tilefuzz::emulator
