// Bounds a dot by matrix products of its operands' midpoints and radii.

#include "oracle/FloatArithmetic.h"
#include "oracle/IntegerArithmetic.h"
#include "oracle/Matrix.h"
#include "oracle/OpenSum.h"
#include "oracle/Ops.h"
#include "oracle/ScaledFactor.h"

#include <llvm/ADT/STLExtras.h>

#include <cfloat>

namespace tilefuzz::oracle {

namespace {

/// The finite part of an operand. A line is a row of the left operand or a
/// column of the right one: what one element of the result uses.
struct Factor {
  Matrix middle, radius, magnitude;
  bool hasRadius = false;
  /// Whether a product with one of its lanes may be too small for a double.
  bool mayUnderflow = false;
  /// For each line, the least quantum of its lanes.
  std::vector<int> quanta;
  /// For each line, whether a lane may be infinite, NaN or undefined.
  std::vector<bool> irregular;
  /// The kind of each lane, line after line: see `kindOf`.
  std::vector<uint8_t> kinds;

  /// Of the matrix of this `shape` that starts at lane `first`. A non-zero lane
  /// below its entry of `leastNormals` counts as twice that in `magnitude`.
  Factor(const Lanes<Enclosure> &lanes, int64_t first,
         llvm::ArrayRef<int64_t> shape, bool isLeft,
         const Lanes<double> &leastNormals);
};

/// The real sums of the products of two factors.
class Products {
public:
  Products(Factor first, Factor second);

  /// For a lane of the result. Gives no rate, precision or dtype.
  OpenSum at(int64_t lane) const;

private:
  Factor left, right;
  int64_t depth;
  Matrix middle, radius, magnitude;

  uint8_t traitsAt(int64_t row, int64_t column) const;
};

} // namespace

static constexpr unsigned irregularFlags =
    Enclosure::NonFinite | Enclosure::Undefined;
static constexpr unsigned mayBeZero = Enclosure::PlusZero;
static constexpr unsigned mayBePositive = Enclosure::MinusZero;
static constexpr unsigned mayBeNegative = 64, kindCount = 128;

/// All that decides whether a product with this lane is infinite or NaN.
static uint8_t kindOf(const Enclosure &set) {
  return (set.flags & irregularFlags) |
         (set.may(Enclosure::Zeros) ? mayBeZero : 0) |
         (set.high > 0 ? mayBePositive : 0) | (set.low < 0 ? mayBeNegative : 0);
}

static Enclosure exampleOf(unsigned kind) {
  return Enclosure::only(kind & (irregularFlags | mayBeZero)) |
         (kind & mayBePositive ? Enclosure::exactly(1) : Enclosure()) |
         (kind & mayBeNegative ? Enclosure::exactly(-1) : Enclosure());
}

/// The traits of a product, at `kindCount` times one lane's kind plus the
/// other's.
static const std::vector<uint8_t> &productTraits() {
  static const std::vector<uint8_t> table = [] {
    std::vector<uint8_t> traits;
    for (unsigned left = 0; left < kindCount; ++left)
      for (unsigned right = 0; right < kindCount; ++right)
        traits.push_back(OpenSum::traitsOf(
            multiply(exampleOf(left), exampleOf(right), doubleFormat)));
    return traits;
  }();
  return table;
}

Factor::Factor(const Lanes<Enclosure> &lanes, int64_t first,
               llvm::ArrayRef<int64_t> shape, bool isLeft,
               const Lanes<double> &leastNormals)
    : middle(shape[0], shape[1]), radius(middle), magnitude(middle),
      quanta(shape[isLeft ? 0 : 1], anyQuantum), irregular(quanta.size()),
      kinds(middle.entries.size()) {
  for (int64_t row = 0, lane = 0; row < shape[0]; ++row) {
    for (int64_t column = 0; column < shape[1]; ++column, ++lane) {
      const Enclosure &set = lanes[first + lane];
      int64_t line = isLeft ? row : column;
      kinds[isLeft ? lane : column * shape[0] + row] = kindOf(set);
      if (set.may(irregularFlags))
        irregular[line] = true;
      if (!set.hasInterval())
        continue;
      double low = set.least(), high = set.greatest();
      double most = set.magnitude();
      double leastNormal = leastNormals[first + lane];
      magnitude.entries[lane] = most < leastNormal ? 2 * leastNormal : most;
      mayUnderflow |= most < 0x1p-500;
      if (low == high) {
        middle.entries[lane] = low;
        quanta[line] = std::min(quanta[line], quantumOf(set));
        continue;
      }
      double centre = middle.entries[lane] = low / 2 + high / 2;
      radius.entries[lane] =
          std::max(addUp(high, -centre), addUp(centre, -low));
      quanta[line] = noQuantum;
      hasRadius = true;
    }
  }
}

Products::Products(Factor first, Factor second)
    : left(std::move(first)), right(std::move(second)),
      depth(left.middle.columns),
      middle(left.middle.rows, right.middle.columns), radius(middle),
      magnitude(middle) {
  middle.addProduct(left.middle, right.middle);
  magnitude.addProduct(left.magnitude, right.magnitude);
  if (left.hasRadius)
    radius.addProduct(left.radius, right.magnitude);
  if (right.hasRadius)
    radius.addProduct(left.magnitude, right.radius);
}

uint8_t Products::traitsAt(int64_t row, int64_t column) const {
  if (!left.irregular[row] && !right.irregular[column])
    return 0;
  const std::vector<uint8_t> &table = productTraits();
  unsigned traits = 0;
  for (int64_t k = 0; k < depth; ++k)
    traits |= table[left.kinds[row * depth + k] * kindCount +
                    right.kinds[column * depth + k]];
  return traits;
}

OpenSum Products::at(int64_t lane) const {
  int64_t row = lane >> std::countr_zero(uint64_t(middle.columns));
  int64_t column = lane & (middle.columns - 1);
  OpenSum sum{.traits = traitsAt(row, column)};
  double centre = middle.entries[lane], total = magnitude.entries[lane];
  if (left.quanta[row] == anyQuantum || right.quanta[column] == anyQuantum ||
      (total == 0 && !left.mayUnderflow && !right.mayUnderflow))
    return sum;
  sum.terms = std::min<int64_t>(depth, 2);
  sum.quantum = left.quanta[row] + right.quanta[column];
  if (total > DBL_MAX / 8) {
    sum.low = -INFINITY;
    sum.high = sum.positive = sum.negative = INFINITY;
    return sum;
  }
  // The products above were rounded too, unless they all fit in a double.
  bool areExact = sum.quantum >= -1074 &&
                  total < powerOfTwo(std::min(sum.quantum + 52, 1023));
  double reach = radius.entries[lane];
  double own = areExact ? 0
                        : double(depth + 4) * 0x1p-53 *
                              (total + 2 * reach + 4 * DBL_MIN);
  sum.low = centre - (reach + own);
  sum.high = centre + (reach + own);
  sum.positive = std::max((total + own + sum.high) / 2, sum.high);
  sum.negative = std::max((total + own - sum.low) / 2, -sum.low);
  return sum;
}

/// For each lane of the result, `finish(lane, sum of its products)`.
template <typename Finish>
static auto sumProducts(const Tile &left, const Tile &right,
                        const std::array<Lanes<double>, 2> &leastNormals,
                        Finish finish) {
  auto factor = [&](const Tile &tile, int64_t batch, bool isLeft) {
    auto shape = llvm::ArrayRef(tile.type.shape).take_back(2);
    return Factor(tile.floats, batch * shape[0] * shape[1], shape, isLeft,
                  leastNormals[!isLeft]);
  };
  int64_t columns = right.type.shape.back();
  int64_t perBatch = left.type.shape[left.type.rank() - 2] * columns;
  std::optional<Products> products;
  return Lanes<decltype(finish(0, OpenSum()))>::generate(
      left.size() / left.type.shape.back() * columns, [&](int64_t lane) {
        int64_t within = lane & (perBatch - 1);
        if (within == 0)
          products.emplace(factor(left, lane / perBatch, true),
                           factor(right, lane / perBatch, false));
        return finish(lane, products->at(within));
      });
}

static Tile integerDot(const Tile &left, const Tile &right,
                       const Tile &accumulator, const Contract &contract) {
  // No partial sum is further than this from the accumulator.
  int64_t reach = left.type.shape.back() * INT8_MIN * INT8_MIN;
  auto widen = [](const Tile &tile) {
    return cast(tile, DType::F64, program::Rounding::Unstated, {});
  };
  auto none = Lanes<double>::uniform(0);
  auto sums = sumProducts(
      widen(left), widen(right), {none, none},
      [&](int64_t lane, const OpenSum &sum) {
        if (sum.traits & OpenSum::IsUndefined)
          return Range::undefined();
        Range start = accumulator.integers[lane];
        if (contract.saturatesDots && !start.isUndefined() &&
            (start.low - reach < INT32_MIN || start.high + reach > INT32_MAX))
          return Range::all(DType::I32);
        Range whole{int64_t(std::ceil(sum.low)), int64_t(std::floor(sum.high))};
        return add(start, whole, accumulator.type.dtype);
      });
  return {.type = accumulator.type, .integers = sums};
}

/// What a tf32 dot may use in place of `x`, which it may also leave alone.
static Enclosure narrowToTf32(const Enclosure &x, const Contract &contract) {
  Enclosure used = x | tf32Format.round(x, RoundingMode::TowardZero);
  return contract.roundsToTf32
             ? used | tf32Format.round(x, RoundingMode::NearestAway)
             : used;
}

/// The same for a tf32x3 dot. Narrowing the lesser part of an operand loses
/// 2^-20 of it, and so does leaving out the product of two such parts, which
/// the two operands share. The lesser part of an infinity is NaN.
static Enclosure splitInTwo(const Enclosure &x) {
  Enclosure greater = tf32Format.round(x, RoundingMode::NearestAway);
  if (greater.may(Enclosure::Infinities))
    return x | Enclosure::only(Enclosure::NonFinite);
  if (!x.hasInterval() || (x.isExact() && greater == x))
    return x;
  double error = x.magnitude() * 0x1.8p-20 + tf32Format.leastSubnormal();
  return x | doubleFormat.between(x.low - error, x.high + error);
}

/// The rate of a dot of this depth, whether on a tensor core or by adds. It
/// has one rounding to spare, which `OpenSum::close` takes off. A core drops
/// bits of at most `truncated` products, and aligns to at most `share` of the
/// peak.
static double rateOf(int64_t depth, const BlockSum *core, double roundoff,
                     int64_t truncated, double share) {
  // Rounding every product costs two steps, as they total at most two peaks.
  double byAdds = double(depth + 2) * roundoff;
  if (!core)
    return byAdds;
  // A short dot is padded to a whole instruction, and may fill no block.
  constexpr int64_t longestInstruction = 32;
  int64_t padded = std::max(depth, longestInstruction);
  auto blocks = double(
      std::min((padded + core->products - 1) / core->products, depth + 1));
  double aligning =
      (double(truncated) + blocks) * powerOfTwo(-core->alignedBits);
  double keeping = blocks * powerOfTwo(-core->keptBits);
  return std::max(byAdds,
                  (aligning + keeping) * share + (blocks + 1) * roundoff);
}

/// For each lane of an fp8 operand, line after line, a q such that its value is
/// a multiple of 2^q.
static std::vector<int16_t> quantaByLine(const Tile &tile, bool isLeft) {
  const Format &format = Format::of(tile.type.dtype);
  int64_t columns = tile.type.shape.back();
  int64_t rows = tile.type.shape[tile.type.rank() - 2];
  std::vector<int16_t> quanta(tile.size());
  for (int64_t lane = 0; lane < tile.size(); ++lane) {
    const Enclosure &set = tile.floats[lane];
    int quantum = quantumOf(set);
    if (quantum == noQuantum)
      quantum =
          exponentOf(std::max({set.low, -set.high, format.leastNormal()})) -
          (format.precision - 1);
    int64_t within = lane % (rows * columns);
    int64_t transposed = within % columns * rows + within / columns;
    quanta[isLeft ? lane : lane - within + transposed] = int16_t(quantum);
  }
  return quanta;
}

/// An fp8 product has so few bits that aligning it often drops none, and then
/// it adds nothing to the rate. That depends on the peak, so the sums that this
/// gives may gain no more terms.
static Lanes<OpenSum> spareExactProducts(const Lanes<OpenSum> &sums,
                                         const Tile &left, const Tile &right,
                                         const BlockSum &core,
                                         double usualRate) {
  std::vector<int16_t> rows = quantaByLine(left, true),
                       columns = quantaByLine(right, false);
  int64_t depth = left.type.shape.back(), width = right.type.shape.back();
  int64_t height = left.type.shape[left.type.rank() - 2];
  return Lanes<OpenSum>::generate(left.size() / depth * width, [&](int64_t at) {
    OpenSum sum = sums[at];
    double reach = sum.peak() * (1 + growthOf(sum.rate));
    if (!(sum.peak() > singleFormat.leastNormal() &&
          reach < singleFormat.largest))
      return sum;
    int lastKept = exponentOf(reach) - core.alignedBits;
    const int16_t *row = &rows[at / width * depth];
    const int16_t *column =
        &columns[(at / (height * width) * width + at % width) * depth];
    int truncated = 0;
    for (int64_t k = 0; k < depth; ++k)
      truncated += row[k] + column[k] < lastKept;
    double share = std::min(1.0, powerOfTwo(exponentOf(reach)) / sum.peak());
    sum.rate -= usualRate -
                rateOf(depth, &core, singleFormat.roundoff(), truncated, share);
    return sum;
  });
}

static const BlockSum *coreFor(std::string_view operands,
                               const Contract &contract) {
  auto entry = contract.dots.find(std::string(operands));
  return entry == contract.dots.end() ? nullptr : &entry->second;
}

static OpenSum accumulate(OpenSum products, const BlockSum *core, double rate,
                          const OpenSum &start) {
  products.dtype = start.dtype;
  // Even zero products truncate a tensor core's accumulator.
  products.rate = core || products.terms > 0 ? rate : 0;
  if (core) {
    products.precision = std::min(core->alignedBits, core->keptBits) + 1;
    products.traits |= OpenSum::Truncates;
  }
  return products += start;
}

Tile dot(const Tile &left, const Tile &right, const Tile &accumulator,
         program::Precision precision, const Contract &contract) {
  if (left.integers)
    return integerDot(left, right, accumulator, contract);

  bool isTf32 = precision != program::Precision::Ieee;
  bool splits = precision == program::Precision::Tf32x3;
  const BlockSum *core =
      coreFor(isTf32 ? "tf32" : name(left.type.dtype), contract);
  // A tensor core aligns a subnormal operand as if it were the least normal.
  auto least = Lanes<double>::uniform(
      core ? Format::of(left.type.dtype).leastNormal() : 0);
  auto used = [&](const Tile &tile) {
    auto narrow = [&](const Enclosure &x) {
      return splits ? splitInTwo(x) : narrowToTf32(x, contract);
    };
    return isTf32 ? Tile{tile.type, mapLanes(narrow, tile.floats)} : tile;
  };

  DType dtype = accumulator.type.dtype;
  int64_t depth = left.type.shape.back() * (splits ? 3 : 1);
  double rate = rateOf(depth, core, Format::of(dtype).roundoff(), depth, 1);
  auto sums = sumProducts(
      used(left), used(right), {least, least},
      [&](int64_t lane, const OpenSum &sum) {
        return accumulate(sum, core, rate, OpenSum::termAt(accumulator, lane));
      });
  if (!core || !isFp8(left.type.dtype))
    return tileOfSums(accumulator.type, sums, contract);

  Tile result =
      tileOfSums(accumulator.type,
                 spareExactProducts(sums, left, right, *core, rate), contract);
  if (result.sums)
    result.sums = sums;
  return result;
}

/// The unit for two e2m1 factors aligns each group's sum by its scales alone,
/// even if that sum is zero, but keeps ten bits more than the others do. So it
/// drops no more than they would beside a term of this magnitude.
static double reachOfScales(const ScaledFactor &left, const ScaledFactor &right,
                            int64_t lane) {
  int64_t width = right.numbers.type.shape[1];
  int64_t groups = std::ssize(right.scaleSizes) / width;
  double greatest = 0;
  for (int64_t group = 0; group < groups; ++group)
    greatest =
        std::max(greatest, left.scaleSizes[lane / width * groups + group] *
                               right.scaleSizes[lane % width * groups + group]);
  return greatest * 0x1p-10;
}

Tile scaledDot(const program::Op &op, llvm::ArrayRef<Tile> values,
               const Contract &contract) {
  const ScaledFactor left(op, 0, values, contract),
      right(op, 1, values, contract);
  const Tile &accumulator = values[op.operands[2]];
  // Block-scaled instructions have longer blocks, and keep as many bits.
  const BlockSum *core = coreFor("bf16", contract);
  bool alignsByScales =
      core && llvm::all_of(std::array{0, 1}, [&](int side) {
        return scalesOf(op, side) && values[op.operands[side]].integers;
      });
  int64_t depth = left.numbers.type.shape[1];
  double rate = rateOf(depth, core, singleFormat.roundoff(), depth, 1);
  auto none = Lanes<double>::uniform(0);
  auto sums = sumProducts(
      left.numbers, right.numbers,
      {core ? left.leastNormals : none, core ? right.leastNormals : none},
      [&](int64_t lane, OpenSum sum) {
        if (alignsByScales) {
          double reach = reachOfScales(left, right, lane);
          sum.positive = std::max(sum.positive, reach);
          sum.negative = std::max(sum.negative, reach);
        }
        return accumulate(sum, core, rate, OpenSum::termAt(accumulator, lane));
      });
  return tileOfSums(accumulator.type, sums, contract);
}

} // namespace tilefuzz::oracle
