// Looks each read up in the replay's variation.

#include "emulator/machine/DoubtfulReads.h"

#include "emulator/machine/Cluster.h"

#include <cstring>

namespace tilefuzz::emulator {
namespace {

Stop raceOf(const DoubtfulReads &reader, const Region &region, uint64_t address,
            const Alternative &other) {
  const Cluster &cluster = reader.cluster;
  const Launch &launch = cluster.launch;
  bool isGlobal = region.space == Space::Global;
  auto who = [&](Agent agent, uint64_t of) {
    return isGlobal ? launch.describeWarp(of, agent)
                    : cluster.describeAgent(agent);
  };
  auto rank = [&](Agent agent) {
    return launch.agents.warpOf(agent) / launch.warpsPerBlock();
  };
  std::string message = fmt::format(
      "race: what {} reads at {} with {} depends on when {} writes it with {}",
      who(reader.agent, cluster.index()), region.describe(address),
      reader.instruction.describe(), who(other.storer, other.storingCluster),
      other.store->describe());
  if (isGlobal && other.store->work == Work::BulkStore &&
      other.storingCluster == cluster.index())
    message += ". " + cite(Rule::BulkWrite);
  else if (!isGlobal)
    message += ". " + ruleBetween(reader.instruction.work, other.store->work,
                                  other.lacksFence ? Gap::ProxyFence
                                  : rank(reader.agent) == rank(other.storer)
                                      ? Gap::Barrier
                                      : Gap::ClusterBarrier);
  return {Outcome::Status::Race,
          message,
          {&reader.instruction, other.store},
          isGlobal ? Outcome::Place::GlobalMemory : Outcome::Place::Elsewhere};
}

} // namespace

void DoubtfulReads::fillUnwritten(const Region &region,
                                  const uint8_t *isWritten, uint64_t address,
                                  std::span<uint8_t> value) const {
  const Launch &launch = cluster.launch;
  const Variation &variation = launch.variation;
  uint64_t start = address - region.base, end = start + value.size();
  if (isWritten &&
      !std::memchr(&isWritten[start / 4], 0, (end + 3) / 4 - start / 4))
    return;
  for (uint64_t word = start & ~uint64_t{3}; word < end; word += 4) {
    if (isWritten
            ? isWritten[word / 4]
            : word + 4 > region.bytes.size() ||
                  std::memcmp(&region.bytes[word], &unwrittenWord, 4) != 0)
      continue;
    if (!variation.isReplay()) {
      cluster.seen.unwritten.insert(&instruction);
      return;
    }
    if (variation.filling == Filling::None ||
        (variation.reader && variation.reader != &instruction))
      return;
    uint32_t filling = fillingAt(variation.filling, region.base + word);
    uint64_t first = std::max(word, start);
    for (uint64_t byte = first; byte < std::min(word + 4, end); ++byte)
      value[byte - start] = filling >> byte % 4 * 8;
    if (cluster.seen.substitutions.empty())
      cluster.seen.substitutions.try_emplace(
          cluster.index(), Outcome::Status::Unwritten,
          fmt::format(
              "the result depends on {}, which nobody wrote, and which "
              "{} reads with {}",
              region.describe(region.base + first),
              launch.describeWarp(cluster.index(), launch.agents.warpOf(agent)),
              instruction.describe()),
          std::vector{&instruction});
  }
}

void DoubtfulReads::substitute(const Region &region, Time time,
                               uint64_t address,
                               std::span<uint8_t> value) const {
  const Alternatives &all = *cluster.launch.variation.alternatives;
  ByteRead first{cluster.index(), cluster.timeline.sinceStart(time), address};
  ByteRead end{first.cluster, first.time, address + value.size()};
  for (auto entry = all.lower_bound(first);
       entry != all.end() && entry->first < end; ++entry) {
    const auto &[read, other] = *entry;
    value[read.address - address] = other.value;
    if (cluster.seen.substitutions.empty())
      cluster.seen.substitutions.try_emplace(
          cluster.index(), raceOf(*this, region, read.address, other));
  }
}

} // namespace tilefuzz::emulator
