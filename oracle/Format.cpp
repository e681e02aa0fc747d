// The less common roundings.

#include "oracle/Format.h"

namespace tilefuzz::oracle {

double Format::round(double value, RoundingMode mode) const {
  if (mode == RoundingMode::NearestEven || precision == 53 ||
      !std::isfinite(value))
    return round(value);
  double step = ulp(value);
  double truncated = std::trunc(value / step) * step;
  if (mode == RoundingMode::TowardZero)
    return std::clamp(truncated, -largest, largest);
  bool isTie = std::abs(value - truncated) == step / 2;
  return round(isTie ? truncated + std::copysign(step, value) : value);
}

Enclosure Format::round(const Enclosure &set, RoundingMode mode) const {
  if (mode == RoundingMode::NearestEven || !set.hasInterval())
    return round(set);
  return between(round(set.low, mode), round(set.high, mode)) |
         Enclosure::only(set.flags);
}

Enclosure Format::betweenAny(double first, double last) const {
  assert(first <= last);
  Enclosure set;
  if (first == -INFINITY)
    set.flags |= Enclosure::MinusInfinity;
  if (last == INFINITY)
    set.flags |= Enclosure::PlusInfinity;
  if (first <= 0 && last >= 0)
    set.flags |= (std::signbit(first) ? Enclosure::MinusZero : 0) |
                 (std::signbit(last) ? 0 : Enclosure::PlusZero);
  double low = first == 0 ? leastSubnormal() : std::max(first, -largest);
  double high = last == 0 ? -leastSubnormal() : std::min(last, largest);
  return low <= high ? Enclosure{low, high, set.flags} : set;
}

} // namespace tilefuzz::oracle
