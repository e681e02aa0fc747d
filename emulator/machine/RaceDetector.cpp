// Keeps the last accesses to each shared byte, and compares new ones with them.

#include "emulator/machine/RaceDetector.h"

#include "emulator/machine/AddressMap.h"

#include <algorithm>

namespace tilefuzz::emulator {

void Clock::join(const Clock &other) {
  for (unsigned warp = 0; warp < times.size(); ++warp)
    times[warp] = std::max(times[warp], other.times[warp]);
}

RaceDetector::RaceDetector(const Code &code, unsigned warps, bool isReplay)
    : code(code), warps(warps), isReplay(isReplay) {
  if (isReplay)
    return;
  size_t words = (code.sharedBytes + wordBytes - 1) / wordBytes;
  writes.resize(code.sharedBytes);
  settled.resize(words);
  reads.resize(words * warps);
}

void RaceDetector::startBlock(uint64_t index) {
  block = index;
  // Long before the clock could wrap.
  if (time >= Access::unfinished / 4) {
    time = 0;
    std::ranges::fill(writes, Write{});
    std::ranges::fill(settled, 0);
    std::ranges::fill(reads, Read{});
  }
  blockStart = ++time;
}

Access RaceDetector::begin(const Instruction &instruction, unsigned warp,
                           const Clock &after) {
  ++time;
  Time horizon =
      *std::min_element(after.times.begin(), after.times.begin() + warps);
  return {&instruction, warp, time, time, &after, horizon};
}

void RaceDetector::note(Time read, uint32_t offset,
                        const Alternative &alternative) {
  if (alternatives.size() < mostAlternatives)
    alternatives.try_emplace({block, sinceStart(read), sharedBase + offset},
                             alternative);
}

void RaceDetector::read(const Access &access, uint32_t offset,
                        std::span<const uint8_t> value) {
  if (isReplay)
    return;
  Time latest = 0;
  uint32_t last = (offset + value.size() - 1) / wordBytes;
  for (size_t word = offset / wordBytes; word <= last; ++word) {
    latest = std::max(latest, settled[word]);
    reads[word * warps + access.warp] = {access.start, access.end};
  }
  if (latest > access.horizon)
    checkWrites(access, offset, value);
}

void RaceDetector::checkWrites(const Access &access, uint32_t offset,
                               std::span<const uint8_t> value) {
  for (uint32_t i = 0; i < value.size(); ++i) {
    const Write &last = writes[offset + i];
    bool unordered = last.time > access.after->times[last.warp];
    bool contested = last.contested && last.time > blockStart;
    if ((unordered || contested) && last.overwritten != value[i])
      note(access.start, offset + i,
           {last.overwritten, last.warp, block,
            &code.instructions[last.instruction]});
  }
}

void RaceDetector::finishRead(const Access &access, uint32_t offset,
                              uint32_t size) {
  if (isReplay)
    return;
  for (size_t word = offset / wordBytes; word * wordBytes < offset + size;
       ++word)
    if (Read &last = reads[word * warps + access.warp];
        last.start == access.start)
      last.end = time;
}

void RaceDetector::write(const Access &access, uint32_t offset,
                         const uint8_t *before,
                         std::span<const uint8_t> value) {
  if (isReplay)
    return;
  checkReads(access, offset, before, value);
  uint32_t instruction = access.instruction - code.instructions.data();
  for (uint32_t i = 0; i < value.size(); ++i) {
    Write &last = writes[offset + i];
    bool unordered =
        last.warp != access.warp && last.time > access.after->times[last.warp];
    bool changes = before[i] != value[i];
    // Another lane of this instruction may have left the record already, and
    // storing the winner of a contest again does not settle it.
    if (last.time == access.start || (unordered && !changes && last.contested))
      continue;
    last = {access.start, instruction, uint8_t(access.warp), before[i],
            unordered && changes};
    Time &word = settled[(offset + i) / wordBytes];
    bool escapesHorizon = last.contested || access.warp == copyEngine;
    word = escapesHorizon ? Access::unfinished : std::max(word, access.start);
  }
}

void RaceDetector::checkReads(const Access &access, uint32_t offset,
                              const uint8_t *before,
                              std::span<const uint8_t> value) {
  uint32_t end = offset + value.size();
  for (uint32_t word = offset / wordBytes; word * wordBytes < end; ++word) {
    for (unsigned warp = 0; warp < warps; ++warp) {
      const Read &last = reads[size_t(word) * warps + warp];
      if (last.end <= access.after->times[warp] || last.start <= blockStart)
        continue;
      // An alternative for a byte that the read did not cover has no effect.
      for (uint32_t byte = std::max(offset, word * wordBytes);
           byte < std::min(end, (word + 1) * wordBytes); ++byte)
        if (before[byte - offset] != value[byte - offset])
          note(last.start, byte,
               {value[byte - offset], uint8_t(access.warp), block,
                access.instruction});
    }
  }
}

void RaceDetector::writeAtomically(uint32_t offset, uint32_t size) {
  if (!isReplay)
    std::fill_n(writes.begin() + offset, size, Write{});
}

} // namespace tilefuzz::emulator
