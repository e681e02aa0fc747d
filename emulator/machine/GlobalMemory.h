// A launch's buffers, with a record of who has touched each page and of what it
// held before. Pages that nobody touches cost nothing.

#pragma once

#include "emulator/Emulator.h"
#include "emulator/machine/Region.h"
#include "emulator/machine/Variation.h"

#include <atomic>
#include <deque>
#include <mutex>

namespace tilefuzz::emulator {

class GlobalMemory {
public:
  static constexpr uint64_t pageBytes = 4096;

  struct Page {
    std::atomic_flag lock;
    /// Whether two warps touched one element, and one of them wrote it.
    bool isContested = false;
    /// For each element, the warp that has touched it.
    std::vector<uint32_t> owners;
    /// Empty until the page is written.
    program::Bytes before;
  };

  struct Area : Region {
    unsigned elementBits = 0;
    bool marksUnwritten = false;
    /// The first page that was touched, and the end of the last, in bytes.
    uint64_t firstTouched = 0, endTouched = 0;
    /// Null where untouched. From `calloc`, which commits no memory.
    std::unique_ptr<Page *[], decltype(&std::free)> pages = {nullptr,
                                                             std::free};
  };

  enum class Touch { Read, Write, Atomic };

  GlobalMemory(const Code &code, std::span<const Buffer> buffers);

  /// The buffer that `address` is in or near.
  Area &areaAt(uint64_t address);

  /// To be called before each access, which must be in bounds. `warp` is
  /// unique in the grid. Says whether any of its pages is contested.
  bool touch(Area &area, uint64_t address, uint64_t size, Touch touch,
             uint64_t warp);
  bool isContested() const { return contested; }
  /// From now on, `touch` only keeps what a write destroys.
  void stopWatching() { isWatching = false; }
  /// To be called before a second thread touches anything.
  void expectThreads() { isLocking = true; }

  /// The pages that have been written so far, in the order of that.
  using Changes = std::vector<program::Bytes>;
  Changes changes() const;
  void rollBack();
  void apply(const Changes &changes);
  /// Whether memory is as it was when `changes` were taken. An unwritten word
  /// that has only been written back, as its `filling`, is no difference.
  bool matches(const Changes &changes, Filling filling) const;

private:
  struct Written {
    const Page *page;
    uint64_t address;
    std::span<uint8_t> bytes;
  };

  void add(const Buffer &buffer);
  Page &pageOf(Area &area, uint64_t index);
  void touchPage(Area &area, uint64_t offset, uint64_t size, Page &page,
                 Touch touch, uint32_t owner);

  /// By region.
  std::map<uint64_t, Area> areas;
  std::deque<program::Bytes> variables;
  bool isWatching = true;
  bool isLocking = false;
  std::atomic<bool> contested = false;
  /// Guards the growth of these two.
  std::mutex mutex;
  std::deque<Page> pages;
  std::vector<Written> written;
};

} // namespace tilefuzz::emulator
