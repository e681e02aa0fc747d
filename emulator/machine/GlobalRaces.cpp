// Keeps the last accesses to each contested byte, and compares new ones with
// them.

#include "emulator/machine/GlobalRaces.h"

#include "emulator/machine/Launch.h"

#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::emulator {

static constexpr uint64_t pageBytes = GlobalMemory::pageBytes;

GlobalRaces::Id GlobalRaces::begin(const Event &event) {
  constexpr size_t limit = 1 << 28;
  if (events.size() == limit)
    refuse("the launch has too many accesses that may race");
  events.push_back(event);
  return events.size() - 1;
}

GlobalRaces::Byte &GlobalRaces::byteAt(uint64_t address) {
  if (uint64_t page = address / pageBytes; page != lastPage.first)
    lastPage = {page, pages.try_emplace(page, pageBytes).first->second.data()};
  return lastPage.second[address % pageBytes];
}

void GlobalRaces::release(Id event) {
  std::vector<Id> &releases = clusters[events[event].cluster].releases;
  if (auto place = llvm::lower_bound(releases, event);
      place == releases.end() || *place != event)
    releases.insert(place, event);
}

void GlobalRaces::acquire(Id event, uint64_t address) {
  clusters[events[event].cluster].acquired = event;
  // A flag that is raised by a plain store works too.
  if (pages.contains(address / pageBytes))
    if (Id raised = byteAt(address).write)
      release(raised);
}

bool GlobalRaces::isOrdered(Id earlier, Id later, const Clock &after) {
  const Event &first = events[earlier], &second = events[later];
  if (earlier == 0 || (first.isStrong && second.isStrong))
    return true;
  if (first.cluster == second.cluster &&
      (first.warp == second.warp || first.time <= after.times[first.warp]))
    return true;
  const std::vector<Id> &releases = clusters[first.cluster].releases;
  auto next = llvm::lower_bound(releases, earlier);
  return next != releases.end() && *next < clusters[second.cluster].acquired;
}

void GlobalRaces::note(Id read, uint64_t address, uint8_t value, Id store) {
  const Event &reader = events[read], &writer = events[store];
  if (alternatives.size() < maxAlternatives)
    alternatives.try_emplace({reader.cluster, reader.sinceStart, address},
                             Alternative{value, /*lacksFence=*/false,
                                         writer.warp, writer.cluster,
                                         writer.instruction});
}

void GlobalRaces::read(Id event, const Clock &after, uint64_t address,
                       std::span<const uint8_t> value) {
  const Event &self = events[event];
  for (uint8_t seen : value) {
    Byte &byte = byteAt(address);
    if (byte.overwritten != seen && !isOrdered(byte.write, event, after))
      note(event, address, byte.overwritten, byte.write);
    else if (auto contest = contests.find(address); contest != contests.end())
      note(event, address, contest->second.lost, contest->second.first);

    const Event &last = events[byte.read];
    bool keepsFarther =
        byte.otherRead && events[byte.otherRead].cluster != self.cluster;
    if (last.cluster != self.cluster ||
        (last.warp != self.warp && !keepsFarther))
      byte.otherRead = byte.read;
    byte.read = event;
    ++address;
  }
}

void GlobalRaces::write(Id event, const Clock &after, const Region &region,
                        uint64_t address, std::span<const uint8_t> value) {
  bool isStrong = events[event].isStrong;
  for (uint8_t stored : value) {
    uint8_t before = region.bytes[address - region.base];
    Byte &byte = byteAt(address);
    bool changes = stored != before;
    for (Id read : {byte.read, byte.otherRead})
      if (changes && !isOrdered(read, event, after))
        note(read, address, stored, event);

    Id rival = isStrong ? byte.plainWrite : byte.write;
    bool follows = isOrdered(rival, event, after);
    if (!follows && changes && contests.size() < maxAlternatives)
      contests.try_emplace(address, Contest{&region, rival, event, before});
    else if (auto contest = contests.find(address);
             contest != contests.end() && follows && !isStrong &&
             isOrdered(contest->second.first, event, after))
      contests.erase(contest);
    // An atomic that changes nothing, such as a failed swap, is only a read.
    if (byte.write != event && (changes || !isStrong)) {
      byte.write = event;
      byte.overwritten = before;
    }
    if (!isStrong)
      byte.plainWrite = event;
    ++address;
  }
}

std::optional<Stop> GlobalRaces::lastingContest(const Request &request) const {
  if (contests.empty())
    return std::nullopt;
  const auto &[address, contest] = *contests.begin();
  auto describe = [&](Id id) {
    const Event &event = events[id];
    return fmt::format("{} with {}",
                       request.describeWarp(event.cluster, event.warp),
                       event.instruction->describe());
  };
  return Stop(
      Outcome::Status::Race,
      fmt::format("race: what stays at {} depends on which writes it "
                  "last, {} or {}",
                  contest.region->describe(address), describe(contest.first),
                  describe(contest.second)),
      {events[contest.first].instruction, events[contest.second].instruction},
      Outcome::Place::GlobalMemory);
}

} // namespace tilefuzz::emulator
