// Keeps each page's owners and old contents.

#include "emulator/machine/GlobalMemory.h"

#include "emulator/machine/AddressMap.h"

#include <llvm/ADT/STLExtras.h>

#include <cstring>
#include <thread>

namespace tilefuzz::emulator {
namespace {

// An owner is 0, a warp's number with or without `hasWritten`, or one of these.
constexpr uint32_t hasWritten = 1u << 31;
constexpr uint32_t manyReaders = hasWritten - 1;
constexpr uint32_t onlyAtomics = manyReaders | hasWritten;

/// Says whether the touch may conflict with an earlier one. The loops have no
/// branches, so that they vectorise.
bool claim(std::span<uint32_t> owners, GlobalMemory::Touch touch,
           uint32_t self) {
  uint32_t clashes = 0;
  if (touch == GlobalMemory::Touch::Read) {
    for (uint32_t &owner : owners) {
      bool isOwn = (owner & ~hasWritten) == self;
      uint32_t written = owner & hasWritten;
      clashes |= isOwn ? 0 : written;
      owner = isOwn ? owner : owner == 0 ? self : manyReaders | written;
    }
    return clashes;
  }
  uint32_t mark =
      touch == GlobalMemory::Touch::Atomic ? onlyAtomics : self | hasWritten;
  uint32_t reader = touch == GlobalMemory::Touch::Atomic ? 0 : self;
  for (uint32_t &owner : owners) {
    clashes |= uint32_t(owner != 0) & (owner != mark) & (owner != reader);
    owner = mark;
  }
  return clashes;
}

uint32_t wordAt(std::span<const uint8_t> bytes, size_t offset) {
  uint32_t word = 0;
  std::memcpy(&word, &bytes[offset],
              std::min(sizeof word, bytes.size() - offset));
  return word;
}

} // namespace

GlobalMemory::GlobalMemory(const Code &code, std::span<const Buffer> buffers) {
  // The decoder has given the module's variables the first addresses.
  for (auto [index, global] : llvm::enumerate(code.globals))
    add({fmt::format("variable `{}`", global.name),
         variables.emplace_back(global.bytes), bufferAddress(index)});
  for (const Buffer &buffer : buffers)
    add(buffer);
}

void GlobalMemory::add(const Buffer &buffer) {
  Area area{{buffer.name, buffer.bytes, buffer.address},
            unsigned(std::countr_zero(buffer.elementBytes | 8)),
            buffer.marksUnwritten};
  area.pages.reset(static_cast<Page **>(
      std::calloc(buffer.bytes.size() / pageBytes + 1, sizeof(Page *))));
  if (!area.pages)
    throw std::bad_alloc();
  areas.try_emplace(buffer.address >> regionBits, std::move(area));
}

GlobalMemory::Area &GlobalMemory::areaAt(uint64_t address) {
  auto found = areas.find(address >> regionBits);
  if (found == areas.end())
    throw Stop(
        Outcome::Status::Fault,
        fmt::format("out of bounds: the global address {:#x} is in no buffer",
                    address),
        {}, Outcome::Place::NoBuffer);
  return found->second;
}

GlobalMemory::Page &GlobalMemory::pageOf(Area &area, uint64_t index) {
  std::atomic_ref entry(area.pages[index]);
  if (Page *page = entry.load(std::memory_order_acquire))
    return *page;
  std::unique_lock guard(mutex);
  if (!entry.load())
    entry.store(&pages.emplace_back());
  uint64_t start = index * pageBytes;
  area.firstTouched =
      area.endTouched ? std::min(area.firstTouched, start) : start;
  area.endTouched =
      std::clamp(start + pageBytes, area.endTouched, area.bytes.size());
  return *entry.load();
}

bool GlobalMemory::touch(Area &area, uint64_t address, uint64_t size,
                         Touch touch, uint64_t warp) {
  uint32_t owner = warp % (manyReaders - 1) + 1;
  bool anyContested = false;
  for (uint64_t offset = address - area.base; size > 0;) {
    uint64_t part = std::min(size, pageBytes - offset % pageBytes);
    Page &page = pageOf(area, offset / pageBytes);
    while (isLocking && page.lock.test_and_set(std::memory_order_acquire))
      std::this_thread::yield();
    touchPage(area, offset, part, page, touch, owner);
    anyContested |= page.isContested;
    page.lock.clear(std::memory_order_release);
    offset += part;
    size -= part;
  }
  return anyContested;
}

void GlobalMemory::touchPage(Area &area, uint64_t offset, uint64_t size,
                             Page &page, Touch touch, uint32_t owner) {
  uint64_t within = offset % pageBytes, start = offset - within;
  uint64_t length = std::min(pageBytes, area.bytes.size() - start);
  if (touch != Touch::Read && page.before.empty()) {
    std::span<uint8_t> bytes = area.bytes.subspan(start, length);
    page.before.assign(bytes.begin(), bytes.end());
    std::unique_lock guard(mutex);
    written.push_back({&page, area.base + start, bytes});
  }
  if (!isWatching)
    return;
  if (page.owners.empty())
    page.owners.resize(((length - 1) >> area.elementBits) + 1);
  uint64_t first = within >> area.elementBits;
  uint64_t last = (within + size - 1) >> area.elementBits;
  if (claim({&page.owners[first], last - first + 1}, touch, owner))
    contested = page.isContested = true;
}

GlobalMemory::Changes GlobalMemory::changes() const {
  Changes all;
  all.reserve(written.size());
  for (const Written &each : written)
    all.emplace_back(each.bytes.begin(), each.bytes.end());
  return all;
}

void GlobalMemory::rollBack() {
  for (const Written &each : written)
    std::ranges::copy(each.page->before, each.bytes.begin());
}

void GlobalMemory::apply(const Changes &changes) {
  for (auto [contents, each] : llvm::zip(changes, written))
    std::ranges::copy(contents, each.bytes.begin());
}

bool GlobalMemory::matches(const Changes &changes, Filling filling) const {
  for (auto [index, each] : llvm::enumerate(written)) {
    const program::Bytes &expected =
        index < changes.size() ? changes[index] : each.page->before;
    if (std::memcmp(expected.data(), each.bytes.data(), expected.size()) == 0)
      continue;
    for (size_t at = 0; at < expected.size(); ++at) {
      size_t word = at & ~size_t{3};
      bool isWrittenBack =
          filling != Filling::None && wordAt(expected, word) == unwrittenWord &&
          wordAt(each.page->before, word) == unwrittenWord &&
          each.bytes[at] ==
              uint8_t(fillingAt(filling, each.address + word) >> at % 4 * 8);
      if (each.bytes[at] != expected[at] && !isWrittenBack)
        return false;
    }
  }
  return true;
}

} // namespace tilefuzz::emulator
