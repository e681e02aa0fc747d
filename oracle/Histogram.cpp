// Counts the lanes that must fall in each bin, and those that may.

#include "oracle/Ops.h"

namespace tilefuzz::oracle {

Tile histogram(const Tile &x, const Tile *mask, int64_t bins) {
  Tile result{program::Type::number(DType::I32, {bins})};
  std::vector<int64_t> certain(bins);
  // How many more lanes may fall in a bin than in the one before it.
  std::vector<int64_t> steps(bins + 1);
  for (int64_t lane = 0; lane < x.size(); ++lane) {
    Range counts = mask ? mask->integers[lane] : Range::exactly(1);
    Range bin = x.integers[lane];
    if (counts == Range::exactly(0))
      continue;
    if (counts.isUndefined() || bin.isUndefined()) {
      result.integers = Lanes<Range>::uniform(Range::undefined());
      return result;
    }
    if (bin.low < 0 || bin.high >= bins)
      bin = {0, bins - 1};
    else if (counts.isExact() && bin.isExact())
      ++certain[bin.low];
    ++steps[bin.low];
    --steps[bin.high + 1];
  }
  int64_t possible = 0;
  result.integers = Lanes<Range>::generate(bins, [&](int64_t bin) {
    return Range{certain[bin], possible += steps[bin]};
  });
  return result;
}

} // namespace tilefuzz::oracle
