// Membership, representatives and text for enclosures and ranges.

#include "oracle/Enclosure.h"

#include "oracle/Format.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>

#include <numeric>

namespace tilefuzz::oracle {

/// The values that have a flag, in the order in which they are preferred.
static constexpr std::array<double, 5> flaggedValues = {0.0, -0.0, INFINITY,
                                                        -INFINITY, NAN};

Enclosure Enclosure::between(double first, double last, DType dtype) {
  return Format::of(dtype).between(first, last);
}

Enclosure Enclosure::all(DType dtype) {
  double largest = Format::of(dtype).largest;
  return between(-largest, largest, dtype) |
         only(info(dtype).hasInfinity ? NonFinite : NaN);
}

bool Enclosure::contains(double value) const {
  if (unsigned flag = exactly(value).flags)
    return may(flag);
  return low <= value && value <= high;
}

double Enclosure::representative(DType dtype) const {
  if (hasInterval()) {
    double middle = Format::of(dtype).round(std::midpoint(low, high));
    return contains(middle) ? middle : high;
  }
  for (double value : flaggedValues)
    if (contains(value))
      return value;
  return 0;
}

Range Range::all(DType dtype) {
  if (dtype == DType::I1 || (isUnsigned(dtype) && dtype != DType::U64))
    return {0, int64_t(llvm::maxUIntN(bitWidth(dtype)))};
  return {llvm::minIntN(bitWidth(dtype)), llvm::maxIntN(bitWidth(dtype))};
}

int64_t Range::representative() const {
  return isUndefined() ? 0 : std::midpoint(low, high);
}

std::string toString(const Enclosure &set, DType dtype) {
  if (set.isUndefined())
    return "undefined";
  auto text = [&](double value) {
    return formatElement(dtype, encodeFloat(dtype, value));
  };
  std::vector<std::string> parts;
  if (set.low == set.high)
    parts.push_back(text(set.low));
  else if (set.hasInterval())
    parts.push_back(fmt::format("[{}, {}]", text(set.low), text(set.high)));
  for (double value : flaggedValues)
    if (set.contains(value))
      parts.push_back(text(value));
  return llvm::join(parts, " or ");
}

std::string toString(const Range &range, DType dtype) {
  if (range.isUndefined())
    return "undefined";
  if (dtype == DType::U64 && range.wrapsAround() && range != Range::all(dtype))
    return toString(Range{0, range.high}, dtype) + " or " +
           toString(Range{range.low, -1}, dtype);
  return range.isExact() ? fmt::format("{}", range.least(dtype))
                         : fmt::format("[{}, {}]", range.least(dtype),
                                       range.greatest(dtype));
}

} // namespace tilefuzz::oracle
