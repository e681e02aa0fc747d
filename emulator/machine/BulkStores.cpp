// Completes bulk stores as late as the ISA allows.

#include "emulator/machine/BulkStores.h"

#include "emulator/machine/Cluster.h"
#include "emulator/machine/MemoryPort.h"

namespace tilefuzz::emulator {

void BulkStores::add(Warp &warp, unsigned lane, std::vector<BoxChunk> chunks,
                     Reduction reduction) {
  // A kernel need never wait for the writes, so old ones simply happen.
  constexpr size_t mostUnwritten = 256;
  for (; stores.size() >= mostUnwritten && !stores.front().read;
       stores.pop_front())
    write(stores.front());
  checkBacklog(stores.size());
  MemoryPort port(warp);
  port.onChipAccess().end = Access::unfinished;
  for (BoxChunk &chunk : chunks)
    port.load({Space::Shared, chunk.sharedAddress}, lane, chunk.data);
  const Store &store = stores.emplace_back(
      &warp, lane, committed[warp.agent][lane], &warp.instruction(),
      port.onChipAccess(), warp.clock, std::move(chunks), std::move(reduction));
  for (const BoxChunk &chunk : store.chunks)
    if (chunk.size > 0)
      targets[chunk.globalAddress] = {&store, &chunk};
}

void BulkStores::commit(const Warp &warp) {
  for (unsigned lane : EachBit{warp.active()})
    ++committed[warp.agent][lane];
}

void BulkStores::wait(Warp &warp, uint64_t kept, Stage stage) {
  const Lanes &groups = committed[warp.agent];
  auto isDue = [&](const Store &store) {
    return store.warp == &warp && (warp.active() >> store.lane & 1) &&
           groups[store.lane] - store.group > kept;
  };
  // A tick, so that barriers before the wait do not cover the reads.
  warp.tick();
  for (Store &store : stores) {
    if (!isDue(store))
      continue;
    if (std::optional<Access> read = std::exchange(store.read, std::nullopt))
      for (const BoxChunk &chunk : store.chunks)
        warp.block.shared.finishRead(*read, chunk.sharedAddress,
                                     BoxChunk::bytes);
    if (stage == Stage::Written)
      write(store);
  }
  if (stage == Stage::Written)
    stores.remove_if(isDue);
}

void BulkStores::drain() {
  for (const Store &store : stores)
    write(store);
  stores.clear();
}

void BulkStores::Store::apply(const BoxChunk &chunk,
                              std::span<uint8_t> bytes) const {
  if (reduction)
    reduction(bytes, chunk.data);
  else
    std::copy_n(chunk.data.begin(), bytes.size(), bytes.begin());
}

void BulkStores::write(const Store &store) {
  Warp &warp = *store.warp;
  MemoryPort port(warp, *store.instruction, store.issued, warp.agent,
                  store.reduction ? MemoryPort::Ordering::Strong
                                  : MemoryPort::Ordering::Weak);
  for (const BoxChunk &chunk : store.chunks) {
    if (chunk.size == 0)
      continue;
    if (auto target = targets.find(chunk.globalAddress);
        target != targets.end() && target->second.second == &chunk)
      targets.erase(target);
    Location to{Space::Global, chunk.globalAddress};
    std::array<uint8_t, BoxChunk::bytes> data;
    std::span bytes(data.data(), chunk.size);
    if (store.reduction)
      port.load(to, store.lane, bytes, BoxChunk::bytes);
    store.apply(chunk, bytes);
    port.store(to, store.lane, bytes, BoxChunk::bytes);
  }
}

template <class Use>
void BulkStores::forEachChange(uint64_t address, std::span<const uint8_t> value,
                               Use use) const {
  uint64_t end = address + value.size();
  for (auto target = targets.lower_bound(address - address % BoxChunk::bytes);
       target != targets.end() && target->first < end; ++target) {
    auto [store, chunk] = target->second;
    uint64_t start = target->first;
    std::array<uint8_t, BoxChunk::bytes> later;
    std::copy_n(
        store->warp->launch.memory.areaAt(start).at(start, chunk->size, 1),
        chunk->size, later.begin());
    store->apply(*chunk, {later.data(), chunk->size});
    for (uint64_t byte = std::max(start, address);
         byte < std::min(start + chunk->size, end); ++byte)
      if (later[byte - start] != value[byte - address])
        use(*store, byte, later[byte - start]);
  }
}

void BulkStores::noteRead(Timeline &timeline, Time time, uint64_t address,
                          std::span<const uint8_t> value) const {
  forEachChange(address, value,
                [&](const Store &store, uint64_t byte, uint8_t later) {
                  timeline.note(time, byte,
                                {later, /*lacksFence=*/false, store.warp->agent,
                                 timeline.cluster(), store.instruction});
                });
}

void BulkStores::checkWrite(uint64_t address, std::span<const uint8_t> value,
                            bool isAtomic) const {
  forEachChange(address, value, [&](const Store &store, uint64_t, uint8_t) {
    if (!isAtomic || !store.reduction)
      breach(Rule::BulkWrite, "the write may come before or after that of",
             store.instruction);
  });
}

} // namespace tilefuzz::emulator
