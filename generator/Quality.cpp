// Judges samples, and scales values. The limits are coarse, so that the last
// bits of the oracle's bounds do not decide what is generated.

#include "generator/Quality.h"

#include "generator/Emit.h"

#include <cmath>

namespace tilefuzz::generator {

static bool hasEdges(const Draft &draft, size_t set) {
  return draft.style.inputSets[set] == InputKind::Edges;
}

static bool isSpoiled(const Sample &sample) {
  return sample.nonFinite > 0.55 || sample.loose > 0.03;
}

static bool isFlat(const Sample &sample) {
  return sample.elements >= 4 ? sample.commonest > 0.8
                              : sample.meanMagnitude == 0;
}

void deliver(Draft &draft, ValueId value) {
  for (size_t set = 0; set < draft.preview.inputSets(); ++set) {
    Sample sample = draft.preview.sample(value, set);
    // A loop with no trips leaves its results flat.
    bool mayBeFlat = set + 1 == draft.style.inputSets.size();
    if (!isSpoiled(sample) && (mayBeFlat || !isFlat(sample)))
      continue;
    require(hasEdges(draft, set) && !draft.style.has(Theme::Edges) &&
            draft.dice.chance(0.5));
    draft.preview.dropLastInputSet();
  }
  draft.offer(value);
}

Size sizeOf(Draft &draft, ValueId value) {
  Size size{INFINITY, -INFINITY, 0};
  for (size_t set = 0; set < draft.preview.inputSets(); ++set) {
    if (hasEdges(draft, set))
      continue;
    Sample sample = draft.preview.sample(value, set);
    size.least = std::min(size.least, sample.least);
    size.greatest = std::max(size.greatest, sample.greatest);
    size.typical = std::max(size.typical, sample.meanMagnitude);
  }
  return size;
}

/// Scales by the greatest power of two that is at most 1 / `excess`.
static ValueId shrink(Draft &draft, ValueId value, double excess) {
  if (excess <= 1 || !dtypes::floats.contains(draft.dtypeOf(value)))
    return value;
  require(excess < 0x1p14);
  double factor = 1;
  while (factor * excess > 1)
    factor /= 2;
  Type type = draft.typeOf(value);
  ValueId scale = named(draft, "scale", constant(draft, type, factor));
  return draft.emit("scaled", OpKind::Mul, {value, scale});
}

ValueId scaleWithin(Draft &draft, ValueId value, double bound) {
  return shrink(draft, value, sizeOf(draft, value).magnitude() / bound);
}

/// `min` and `max` ignore NaN, so this makes even edge values fit an integer.
static ValueId clampForInteger(Draft &draft, ValueId value, DType dtype) {
  double limit = bitWidth(dtype) == 8 ? 127 : 16384;
  value = scaleWithin(draft, value, limit);
  bool hasArithmetic = !isFp8(draft.dtypeOf(value));
  if (isUnsigned(dtype) && hasArithmetic && sizeOf(draft, value).least < 0)
    value = apply(draft, OpKind::Abs, {value});
  bool isSafe = draft.attempt([&] { cast(draft, value, dtype); });
  if (isSafe)
    return value;
  require(hasArithmetic && draft.dice.chance(0.5));
  value =
      applyConstant(draft, OpKind::Max, value, isUnsigned(dtype) ? 0 : -limit);
  return applyConstant(draft, OpKind::Min, value, limit);
}

static Rounding drawRounding(Draft &draft, DType from, DType to) {
  if (!isFloat(from) || !isFloat(to) || !draft.wants(Theme::RoundingModes))
    return Rounding::Unstated;
  bool truncates = bitWidth(to) < bitWidth(from) && draft.dice.chance(0.4);
  if (!draft.style.allows(truncates ? "rounding.zero" : "rounding.nearest"))
    return Rounding::Unstated;
  return truncates ? Rounding::TowardZero : Rounding::Nearest;
}

ValueId convert(Draft &draft, ValueId value, DType dtype) {
  DType from = draft.dtypeOf(value);
  if (from == dtype)
    return value;
  if (isFloat(from) && dtypes::integers.contains(dtype))
    value = clampForInteger(draft, value, dtype);
  else if (isFloat(dtype) && info(dtype).exponentBits < 8)
    value = scaleWithin(draft, value, largestFinite(dtype));
  return cast(draft, value, dtype, drawRounding(draft, from, dtype));
}

ValueId combine(Draft &draft, OpKind kind, ValueId x, ValueId y) {
  DType dtype = draft.dtypeOf(x);
  if (!isFloat(dtype))
    return apply(draft, kind, {x, y});
  Size left = sizeOf(draft, x);
  Size right = sizeOf(draft, y);
  if (kind == OpKind::Mul) {
    double excess = left.magnitude() * right.magnitude() / largestFinite(dtype);
    x = shrink(draft, x, excess);
  } else if (kind != OpKind::Div && left.typical > 0 && right.typical > 0) {
    bool isSum = kind == OpKind::Add || kind == OpKind::Sub;
    double tolerated = isSum && bitWidth(dtype) > 16 ? 1024 : 8;
    double ratio = left.typical / right.typical;
    if (ratio > tolerated)
      x = shrink(draft, x, ratio / 2);
    else if (1 / ratio > tolerated)
      y = shrink(draft, y, 0.5 / ratio);
  }
  return apply(draft, kind, {x, y});
}

} // namespace tilefuzz::generator
