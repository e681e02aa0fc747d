// An immutable array with one entry for each element of a tile.

#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <memory>

namespace tilefuzz::oracle {

/// Copies share their storage, and a uniform array stores one entry.
template <typename T>
class Lanes {
public:
  /// No array at all.
  Lanes() = default;

  static Lanes uniform(const T &value) {
    return generate(1, [&](int64_t) { return value; });
  }

  /// Entry `lane` is `make(lane)`, called in increasing order.
  template <typename Make>
  static Lanes generate(int64_t count, Make &&make) {
    static_assert(std::is_trivially_destructible_v<T>);
    Lanes lanes;
    T *entries = static_cast<T *>(::operator new(count * sizeof(T)));
    lanes.storage.reset(entries, [](T *unused) { ::operator delete(unused); });
    lanes.count = count;
    lanes.mask = count == 1 ? 0 : -1;
    for (int64_t lane = 0; lane < count; ++lane)
      new (entries + lane) T(make(lane));
    return lanes;
  }

  explicit operator bool() const { return count > 0; }
  /// How many entries are stored: 1 if uniform.
  int64_t stored() const { return count; }
  const T &operator[](int64_t lane) const { return storage.get()[lane & mask]; }
  const T *begin() const { return storage.get(); }
  const T *end() const { return storage.get() + count; }

private:
  std::shared_ptr<T> storage;
  int64_t count = 0;
  int64_t mask = 0;
};

/// Applies `function` lane by lane, and just once if all operands are uniform.
template <typename Function, typename... T>
auto mapLanes(Function &&function, const Lanes<T> &...operands) {
  using Result = std::decay_t<decltype(function(operands[0]...))>;
  assert((bool(operands) && ...));
  return Lanes<Result>::generate(
      std::max({operands.stored()...}),
      [&](int64_t lane) { return function(operands[lane]...); });
}

} // namespace tilefuzz::oracle
