// An immutable array with one entry for each element of a tile.

#pragma once

#include <llvm/ADT/IntrusiveRefCntPtr.h>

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
    static_assert(std::is_trivially_destructible_v<T> &&
                  alignof(T) <= alignof(Storage));
    Lanes lanes;
    lanes.storage = new (::operator new(sizeof(Storage) + count * sizeof(T)))
        Storage(count);
    lanes.mask = count == 1 ? 0 : -1;
    T *entries = lanes.entries();
    for (int64_t lane = 0; lane < count; ++lane)
      new (entries + lane) T(make(lane));
    return lanes;
  }

  explicit operator bool() const { return stored() > 0; }
  /// How many entries are stored: 1 if uniform.
  int64_t stored() const { return storage ? storage->count : 0; }
  const T &operator[](int64_t lane) const { return entries()[lane & mask]; }
  const T *begin() const { return storage ? entries() : nullptr; }
  const T *end() const { return begin() + stored(); }

private:
  /// The entries follow it, in the same allocation.
  struct Storage : llvm::ThreadSafeRefCountedBase<Storage> {
    explicit Storage(int64_t count) : count(count) {}
    static void operator delete(void *whole) { ::operator delete(whole); }
    int64_t count;
  };

  llvm::IntrusiveRefCntPtr<Storage> storage;
  int64_t mask = 0;

  T *entries() const { return reinterpret_cast<T *>(storage.get() + 1); }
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
