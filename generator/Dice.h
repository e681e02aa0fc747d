// Random choices among options.
//
// C++ leaves the order of a call's arguments open, and that of an operator's
// operands. So an expression may hold only one thing that draws or emits,
// unless they stand in one braced list, which runs from left to right.

#pragma once

#include "program/Random.h"

#include <llvm/ADT/ArrayRef.h>

#include <numeric>

namespace tilefuzz::generator {

class Dice : public program::Random {
public:
  using Random::Random;

  /// An option that is listed twice is twice as likely.
  template <typename T>
  T pick(std::initializer_list<T> options) {
    return options.begin()[below(options.size())];
  }

  template <typename Range>
  auto pickFrom(const Range &options) {
    return options[below(options.size())];
  }

  /// An index, as likely as its weight. Nothing if all weights are zero.
  std::optional<size_t> weighted(llvm::ArrayRef<int> weights) {
    int64_t total = std::accumulate(weights.begin(), weights.end(), int64_t(0));
    if (total == 0)
      return std::nullopt;
    size_t index = 0;
    for (int64_t left = between(0, total - 1); left >= weights[index]; ++index)
      left -= weights[index];
    return index;
  }

  template <typename Range>
  void shuffle(Range &items) {
    for (size_t count = items.size(); count > 1; --count)
      std::swap(items[count - 1], items[below(count)]);
  }
};

} // namespace tilefuzz::generator
