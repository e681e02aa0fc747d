// Hands out columns, and checks that accesses stay within them.

#include "emulator/machine/TensorMemory.h"

namespace tilefuzz::emulator {

static constexpr uint32_t wordBytes = 4;

static size_t offsetOf(TensorAddress at) {
  return (size_t{at.lane} * tensorColumns + at.column) * wordBytes;
}

TensorMemory::TensorMemory(const Launch &launch, Timeline &timeline,
                           unsigned rank)
    : OnChipMemory(launch, timeline,
                   {.name = launch.nameOnChip("tensor memory", rank),
                    .base = tensorBase + windowOfRank(rank),
                    .space = Space::Tensor},
                   offsetOf({tensorLanes, 0})) {}

void TensorMemory::start() {
  allocations.clear();
  mostColumns = tensorColumns;
  mayAllocate = true;
}

std::optional<uint32_t> TensorMemory::allocate(uint32_t count,
                                               const Instruction &by) {
  constexpr uint32_t leastColumns = 32;
  if (!std::has_single_bit(count) || count < leastColumns ||
      count > mostColumns)
    fault("{} columns of tensor memory are no power of two from {} to {}",
          count, leastColumns, mostColumns);
  if (!mayAllocate)
    fault("the block has given up its right to allocate tensor memory");
  // From the top, as if another block held the rest, since a kernel may not
  // count on column 0. All earlier allocations are at least as large.
  for (uint32_t end = tensorColumns; end > 0; end -= count) {
    uint32_t first = end - count;
    auto above = allocations.upper_bound(first);
    if (above != allocations.begin() &&
        std::prev(above)->first + std::prev(above)->second.count > first)
      continue;
    allocations.emplace(first, Allocation{count, &by});
    mostColumns = count;
    for (uint32_t lane = 0; lane < tensorLanes; ++lane)
      wipe(offsetOf({lane, first}), size_t{count} * wordBytes);
    return first;
  }
  return std::nullopt;
}

LastUses TensorMemory::free(uint32_t first, uint32_t count) {
  auto found = allocations.find(first);
  if (found == allocations.end() || found->second.count != count)
    fault("no {} columns of {} were allocated at column {}", count, name,
          first);
  return allocations.extract(found).mapped().uses;
}

void TensorMemory::checkAllFree() const {
  for (const auto &[first, allocation] : allocations)
    throw Stop(Outcome::Status::Fault,
               fmt::format("{} is not freed: the block ends with the {} "
                           "columns from {}. {}",
                           name, allocation.count, allocation.by->describe(),
                           cite(Rule::AllFreed)),
               {allocation.by});
}

Location TensorMemory::locate(TensorAddress at, uint32_t count,
                              const Moment &use) {
  uint32_t reached = at.column;
  for (auto &[first, allocation] : allocations) {
    if (reached >= at.column + count || reached - first >= allocation.count)
      continue;
    reached = first + allocation.count;
    allocation.uses.add(use);
  }
  if (at.lane >= tensorLanes || reached < at.column + count)
    fault("out of bounds: lane {}, column {} of {} is not allocated", at.lane,
          at.lane >= tensorLanes ? at.column : reached, name);
  return {Space::Tensor, base + offsetOf(at)};
}

} // namespace tilefuzz::emulator
