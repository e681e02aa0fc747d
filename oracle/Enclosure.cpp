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
  if (dtype == DType::I1)
    return {0, 1};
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

std::string toString(const Range &range) {
  if (range.isUndefined())
    return "undefined";
  return range.isExact() ? std::to_string(range.low)
                         : fmt::format("[{}, {}]", range.low, range.high);
}

} // namespace tilefuzz::oracle
