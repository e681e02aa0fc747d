// The bulk stores and reductions of a cluster that are still in flight.

#pragma once

#include "emulator/machine/TensorMap.h"
#include "emulator/machine/Timeline.h"

#include <functional>
#include <list>

namespace tilefuzz::emulator {

/// A bulk store reads shared memory at once, but holds it until its thread has
/// waited for the read, and writes global memory only when that is waited for.
class BulkStores {
public:
  enum class Stage { Read, Written };
  /// Folds the second bytes into the first. Empty for a plain store.
  using Reduction =
      std::function<void(std::span<uint8_t>, std::span<const uint8_t>)>;

  void add(Warp &warp, unsigned lane, std::vector<BoxChunk> chunks,
           Reduction reduction);
  void commit(const Warp &warp);
  /// Brings all but the newest `kept` committed groups of each active lane to
  /// `stage`.
  void wait(Warp &warp, uint64_t kept, Stage stage);
  /// Writes what is left when the cluster ends.
  void drain();

  /// Notes what the read of `value` at `time` would have seen after them.
  void noteRead(Timeline &timeline, Time time, uint64_t address,
                std::span<const uint8_t> value) const;
  /// Stops the launch if one of them may overwrite this write. An atomic may
  /// come on either side of a reduction.
  void checkWrite(uint64_t address, std::span<const uint8_t> value,
                  bool isAtomic) const;

private:
  struct Store {
    Warp *warp;
    unsigned lane;
    uint32_t group;
    const Instruction *instruction;
    /// Empty once the read has been waited for.
    std::optional<Access> read;
    Clock issued;
    std::vector<BoxChunk> chunks;
    Reduction reduction;

    /// Changes what global memory holds under `chunk` to what it will hold.
    void apply(const BoxChunk &chunk, std::span<uint8_t> bytes) const;
  };

  void write(const Store &store);
  /// Calls `use(store, address, later)` for each byte of `value` that a store
  /// would change to `later`.
  template <class Use>
  void forEachChange(uint64_t address, std::span<const uint8_t> value,
                     Use use) const;

  std::list<Store> stores;
  /// The groups of each thread, by warp.
  std::map<Agent, Lanes> committed;
  /// The last store to each chunk of global memory.
  std::map<uint64_t, std::pair<const Store *, const BoxChunk *>> targets;
};

} // namespace tilefuzz::emulator
