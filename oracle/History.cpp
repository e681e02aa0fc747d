// Compares the clocks and the lanes of two accesses.

#include "oracle/History.h"

#include "program/Limits.h"

#include <fmt/format.h>

namespace tilefuzz::oracle {

using program::OpForm;

Execution::Execution(const program::Op &op, const program::Shape &extents,
                     int64_t instance, Clock clock)
    : instance(instance), clock(clock), shape(1), kind(op.kind),
      isLoad(!writesMemory(op)), needsOrder(program::needsOrder(op)),
      line(op.location.line), origin(op.location.origin) {
  static_assert(program::limits::tileElements <= 1 << 16, "see Mark::lane");
  uint32_t size = 1;
  for (int64_t extent : extents)
    shape |= size *= extent;
}

bool History::isSameLane(Mark earlier, Mark later) const {
  const Execution &first = (*this)[earlier], &second = (*this)[later];
  return earlier.sharing == Mark::OneLane && earlier.lane == later.lane &&
         first.instance == second.instance && first.shape == second.shape;
}

Order History::orderOf(Mark earlier, Mark later) const {
  const Execution &first = (*this)[earlier], &second = (*this)[later];
  if (earlier.sharing == Mark::Instances || first.instance != second.instance)
    return Order::Apart;
  // A descriptor's copy is no thread's own access, and a barrier orders those.
  bool isCopy = info(first.kind).form == OpForm::StoreDesc ||
                info(second.kind).form == OpForm::LoadDesc ||
                info(second.kind).form == OpForm::StoreDesc;
  if (first.clock.barriers < second.clock.barriers && (first.isLoad || !isCopy))
    return Order::Promised;
  if (isSameLane(earlier, later))
    return first.isLoad ? Order::Promised : Order::Likely;
  return first.clock.meetings < second.clock.meetings ? Order::Likely
                                                      : Order::Unordered;
}

void History::merge(Mark &earlier, Mark later) const {
  if (earlier && earlier.sharing == Mark::Instances) {
    later.sharing = Mark::Instances;
  } else if (earlier && !isSameLane(earlier, later)) {
    Order order = orderOf(earlier, later);
    if (order != Order::Promised)
      later.sharing = order == Order::Apart ? Mark::Instances : Mark::Lanes;
  }
  earlier = later;
}

std::string History::describe(Mark other, Mark own) const {
  const Execution &execution = (*this)[other];
  std::string what = "is also stored";
  if (execution.isLoad)
    what = (*this)[own].isAtomic() ? "is also loaded" : "another lane loads";
  if (execution.isAtomic())
    what = fmt::format("'{}' also writes", name(execution.kind));
  if (execution.origin)
    return fmt::format("{} at {}:{}", what, execution.origin->file,
                       execution.origin->line);
  return execution.line ? fmt::format("{} on line {}", what, execution.line)
                        : what;
}

} // namespace tilefuzz::oracle
