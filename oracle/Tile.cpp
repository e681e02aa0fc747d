// Queries on tiles.

#include "oracle/Tile.h"

#include "oracle/Format.h"

#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::oracle {

Tightness &Tightness::operator+=(const Tightness &other) {
  exact += other.exact;
  bounded += other.bounded;
  undecided += other.undecided;
  return *this;
}

Summary &Summary::operator|=(const Summary &other) {
  isExact &= other.isExact;
  hasUndefined |= other.hasUndefined;
  mayBeNaN |= other.mayBeNaN;
  mayBeInfinite |= other.mayBeInfinite;
  mayBeZero |= other.mayBeZero;
  least = std::min(least, other.least);
  greatest = std::max(greatest, other.greatest);
  return *this;
}

Tile Tile::exactly(program::Type type, llvm::ArrayRef<Bits> bits) {
  assert(type.isNumber());
  assert(bits.size() == 1 || bits.size() == type.elements());
  DType dtype = type.dtype;
  Tile tile{std::move(type)};
  if (isFloat(dtype))
    tile.floats = Lanes<Enclosure>::generate(bits.size(), [&](int64_t lane) {
      return Enclosure::exactly(decodeFloat(dtype, bits[lane]));
    });
  else
    tile.integers = Lanes<Range>::generate(bits.size(), [&](int64_t lane) {
      return Range::exactly(decodeInteger(dtype, bits[lane]));
    });
  return tile;
}

Tile Tile::anything(program::Type type) {
  DType dtype = type.dtype;
  if (isFloat(dtype))
    return {std::move(type), Lanes<Enclosure>::uniform(Enclosure::all(dtype))};
  return {.type = std::move(type),
          .integers = Lanes<Range>::uniform(Range::all(dtype))};
}

bool Tile::isUndefined(int64_t lane) const {
  return floats ? floats[lane].isUndefined() : integers[lane].isUndefined();
}

bool Tile::isExact(int64_t lane) const {
  return floats ? floats[lane].isExact() : integers[lane].isExact();
}

bool Tile::isExact() const {
  auto exact = [](const auto &set) { return set.isExact(); };
  return llvm::all_of(floats, exact) && llvm::all_of(integers, exact);
}

bool Tile::allows(int64_t lane, Bits bits) const {
  if (floats)
    return floats[lane].contains(decodeFloat(type.dtype, bits));
  int64_t value = decodeInteger(type.dtype, bits);
  // The byte that holds an i1 may have no other bit set.
  return encodeInteger(type.dtype, value) == bits &&
         integers[lane].contains(value);
}

Bits Tile::representative(int64_t lane) const {
  if (floats)
    return encodeFloat(type.dtype, floats[lane].representative(type.dtype));
  return encodeInteger(valueDType(), integers[lane].representative());
}

std::string Tile::describe(int64_t lane) const {
  return floats ? toString(floats[lane], type.dtype)
                : toString(integers[lane], valueDType());
}

Summary Tile::summary() const {
  Summary summary;
  Enclosure hull;
  for (const Enclosure &set : floats) {
    summary.isExact &= set.isExact() || set.isUndefined();
    hull = hull | set;
  }
  summary.hasUndefined = hull.isUndefined();
  summary.mayBeNaN = hull.may(Enclosure::NaN);
  summary.mayBeInfinite = hull.may(Enclosure::Infinities);
  summary.mayBeZero = hull.may(Enclosure::Zeros);
  summary.least = hull.least();
  summary.greatest = hull.greatest();
  for (const Range &range : integers) {
    if (range.isUndefined()) {
      summary.hasUndefined = true;
      continue;
    }
    summary.isExact &= range.isExact();
    summary.mayBeZero |= range.contains(0);
    summary.least = std::min(summary.least, double(range.least(valueDType())));
    summary.greatest =
        std::max(summary.greatest, double(range.greatest(valueDType())));
  }
  return summary;
}

namespace {

/// A lane that may be finite and not zero.
struct Spread {
  double magnitude;
  /// Zero if the lane is exact. Infinite if not even its kind is known.
  double width;
  double ulp;
};

} // namespace

static std::optional<Spread> spreadOf(const Enclosure &set, DType dtype) {
  if (!set.hasInterval())
    return std::nullopt;
  double width =
      set.may(Enclosure::NonFinite) ? INFINITY : set.greatest() - set.least();
  return Spread{std::abs(set.low + (set.high / 2 - set.low / 2)), width,
                Format::of(dtype).ulp(set.magnitude())};
}

static std::optional<Spread> spreadOf(const Range &range, DType dtype) {
  if (range.isUndefined() || range == Range::exactly(0))
    return std::nullopt;
  double width = range == Range::all(dtype)
                     ? INFINITY
                     : double(uint64_t(range.high) - uint64_t(range.low));
  return Spread{
      std::abs(double(Range::exactly(range.representative()).least(dtype))),
      width, 1};
}

Tightness Tile::tightness(const Lanes<Range> &mask) const {
  Tightness tightness;
  std::vector<double> magnitudes;
  std::vector<double> wide;
  for (int64_t lane = 0, count = size(); lane < count; ++lane) {
    if ((mask && mask[lane].low == 0) || (filler && filler[lane]))
      continue;
    std::optional<Spread> spread = floats
                                       ? spreadOf(floats[lane], type.dtype)
                                       : spreadOf(integers[lane], type.dtype);
    if (!spread)
      continue;
    magnitudes.push_back(spread->magnitude);
    if (spread->width == 0)
      ++tightness.exact;
    else if (spread->width <= 2 * spread->ulp)
      ++tightness.bounded;
    else
      wide.push_back(spread->width);
  }
  if (wide.empty())
    return tightness;
  auto median = magnitudes.begin() + magnitudes.size() / 2;
  std::ranges::nth_element(magnitudes, median);
  for (double width : wide)
    ++(width > *median / 4 ? tightness.undecided : tightness.bounded);
  return tightness;
}

Tile Tile::withLane(int64_t lane, Bits bits) const {
  Tile result = exactly(type, bits);
  auto patch = [&]<typename T>(Lanes<T> &replacement, const Lanes<T> &old) {
    if (old)
      replacement = Lanes<T>::generate(size(), [&](int64_t index) {
        return index == lane ? replacement[0] : old[index];
      });
  };
  patch(result.floats, floats);
  patch(result.integers, integers);
  return result;
}

} // namespace tilefuzz::oracle
