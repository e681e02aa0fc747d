// Casts, with the liberties that a contract grants.

#include "oracle/FloatArithmetic.h"
#include "oracle/IntegerArithmetic.h"
#include "oracle/OpenSum.h"
#include "oracle/Ops.h"

#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::oracle {

using enum Enclosure::Flag;

namespace {

/// A cast to a float, under all the liberties that match it.
class FloatCast {
public:
  FloatCast(DType from, DType to, program::Rounding rounding,
            const Contract &contract);

  Enclosure operator()(const Enclosure &x) const;
  Enclosure operator()(const Range &x) const;

private:
  DType from, to;
  const Format &format;
  RoundingMode mode;
  /// Below this, a value is subnormal in one of the two types.
  double leastNormal;
  CastLiberty may;
  /// The formats that the value may pass through, most precise first.
  llvm::SmallVector<std::pair<const Format *, RoundingMode>, 3> detours;

  Enclosure round(const Enclosure &x) const;
  Enclosure saturate(Enclosure rounded) const;
  Enclosure mangled(const Enclosure &x) const;
  double toDouble(Wide value) const;
};

} // namespace

FloatCast::FloatCast(DType from, DType to, program::Rounding rounding,
                     const Contract &contract)
    : from(from), to(to), format(Format::of(to)),
      mode(rounding == program::Rounding::TowardZero
               ? RoundingMode::TowardZero
               : RoundingMode::NearestEven),
      leastNormal(format.leastNormal()) {
  if (isFloat(from))
    leastNormal = std::max(leastNormal, Format::of(from).leastNormal());
  for (const CastLiberty &liberty : contract.casts) {
    if (liberty.from.value_or(from) != from || liberty.to.value_or(to) != to)
      continue;
    // No target narrows a value on its way to a type at least as wide.
    if (liberty.via && liberty.via != from &&
        bitWidth(*liberty.via) > bitWidth(to)) {
      detours.emplace_back(&Format::of(*liberty.via), mode);
      if (liberty.viaTruncates)
        detours.emplace_back(&Format::of(*liberty.via),
                             RoundingMode::TowardZero);
    }
    may.tiesAway |= liberty.tiesAway && mode == RoundingMode::NearestEven;
    may.overflows |= liberty.overflows;
    may.flushesSubnormals |= liberty.flushesSubnormals;
    may.manglesSubnormals |= liberty.manglesSubnormals;
    may.manglesNonFinite |= liberty.manglesNonFinite;
  }
  llvm::sort(detours, [](const auto &a, const auto &b) {
    return std::pair(a.first->precision, a.second) >
           std::pair(b.first->precision, b.second);
  });
}

Enclosure FloatCast::round(const Enclosure &x) const {
  Enclosure rounded = format.round(x, mode);
  return may.tiesAway ? rounded | format.round(x, RoundingMode::NearestAway)
                      : rounded;
}

Enclosure FloatCast::saturate(Enclosure rounded) const {
  if (!isFp8(to) || !rounded.may(Infinities))
    return rounded;
  if (rounded.may(PlusInfinity))
    rounded = rounded | Enclosure::exactly(format.largest);
  if (rounded.may(MinusInfinity))
    rounded = rounded | Enclosure::exactly(-format.largest);
  if (may.overflows && info(to).hasInfinity)
    return rounded;
  rounded.flags = (rounded.flags & ~Infinities) | (may.overflows ? NaN : 0);
  return rounded;
}

/// What `x` may become other than by rounding.
Enclosure FloatCast::mangled(const Enclosure &x) const {
  Enclosure result;
  if (may.flushesSubnormals || may.manglesSubnormals)
    result = flushedZeros(x, leastNormal);
  if (may.manglesSubnormals && result.may(Zeros))
    result = format.between(result.may(MinusZero) ? -leastNormal : 0.0,
                            result.may(PlusZero) ? leastNormal : -0.0);
  if (may.manglesNonFinite && x.may(NonFinite))
    result = Enclosure::all(to);
  return result;
}

Enclosure FloatCast::operator()(const Enclosure &x) const {
  Enclosure arrived = x;
  for (auto [detour, detourMode] : detours)
    arrived = arrived | detour->round(arrived, detourMode);
  return saturate(round(arrived)) | mangled(x);
}

double FloatCast::toDouble(Wide value) const {
  auto nearest = static_cast<double>(value);
  if (to == DType::F64 || std::abs(nearest) < 0x1p53)
    return nearest;
  return roundToOdd(nearest, double(value - Wide(nearest)));
}

Enclosure FloatCast::operator()(const Range &x) const {
  if (x.isUndefined())
    return Enclosure::undefined();
  Wide low = x.least(from), high = x.greatest(from);
  Enclosure real{low == 0 ? 1 : toDouble(low), high == 0 ? -1 : toDouble(high)};
  Enclosure result = real.hasInterval() ? (*this)(real) : Enclosure();
  result.flags = (result.flags & ~Zeros) | (x.contains(0) ? PlusZero : 0);
  return result;
}

static Range toInteger(const Enclosure &x, DType, DType to) {
  if (to == DType::I1)
    return compare(program::OpKind::Ne, x, Enclosure::exactly(0));
  if (x.isUndefined())
    return Range::undefined();
  double low = std::trunc(x.least()), high = std::trunc(x.greatest());
  double limit = powerOfTwo(bitWidth(to) - !isUnsigned(to));
  if (x.may(NonFinite) || low < (isUnsigned(to) ? 0 : -limit) || high >= limit)
    return Range::undefined();
  return wrap(Wide(low), Wide(high), to);
}

static Range toInteger(const Range &x, DType from, DType to) {
  if (to == DType::I1)
    return compare(program::OpKind::Ne, x, Range::exactly(0), from);
  return x.isUndefined() ? x : wrap(x.low, x.high, to);
}

/// Compilers erase a widening that is narrowed again, and do a multiply whose
/// operands were widened in the narrow type. Either lets a later add fuse.
static void seeThrough(Tile &result, const Tile &x) {
  DType from = x.type.dtype, to = result.type.dtype;
  if (isFp8(to) || !x.floats)
    return;
  bool widens = bitWidth(to) > bitWidth(from);
  if (x.sums && (widens || x.sums[0].dtype == to))
    result.sums = x.sums;
  if (!x.unrounded)
    return;
  double leastNormal = Format::of(from).leastNormal();
  result.unrounded = mapLanes(
      [&](const Enclosure &after, const Enclosure &before,
          const Enclosure &unrounded) {
        // Narrow operands have an exact wide product, unless it leaves the
        // range.
        bool mayBeNarrow = before == unrounded || before.flags ||
                           before.magnitude() < leastNormal;
        return after == before || mayBeNarrow ? after | unrounded : after;
      },
      result.floats, x.floats, x.unrounded);
}

Tile cast(const Tile &x, DType to, program::Rounding rounding,
          const Contract &contract) {
  DType from = x.type.dtype;
  Tile result{.type = x.type.withDType(to), .filler = x.filler};
  if (isInteger(to)) {
    auto convert = [&](const auto &set) { return toInteger(set, from, to); };
    result.integers =
        x.floats ? mapLanes(convert, x.floats) : mapLanes(convert, x.integers);
    return result;
  }
  FloatCast convert(from, to, rounding, contract);
  result.floats =
      x.floats ? mapLanes(convert, x.floats) : mapLanes(convert, x.integers);
  seeThrough(result, x);
  return result;
}

} // namespace tilefuzz::oracle
