// Loads, stores and atomics, and the rules on bounds and on two accesses to one
// address. docs/language.md states them.

#include "oracle/Buffer.h"
#include "oracle/UndefinedOp.h"
#include "program/Codec.h"

#include <fmt/format.h>

namespace tilefuzz::oracle {

using program::OpKind;

static Mark atLane(Mark mark, int64_t lane) {
  mark.lane = static_cast<uint16_t>(lane);
  return mark;
}

/// Records the execution, and gives the mark of its first lane.
Mark Buffer::begin(const Visit &visit) {
  history.uses.resize(elements);
  Execution &execution = history.executions.emplace_back(
      visit.op, visit.access.shape, visit.instance, visit.clock);
  execution.store = stores.size();
  touched.isRead |= execution.isLoad || execution.isAtomic();
  touched.isWritten |= !execution.isLoad;
  return {.execution = static_cast<uint32_t>(history.executions.size() - 1)};
}

std::string Buffer::sentence(const Visit &visit, int64_t offset,
                             std::string_view rest) const {
  return fmt::format("{} {}[{}]{}", writesMemory(visit.op) ? "writes" : "reads",
                     label, offset, rest);
}

Use &Buffer::reach(const Visit &visit, int64_t offset) {
  if (offset < 0 || offset >= elements) [[unlikely]] {
    (offset < 0 ? touched.underruns : touched.overruns) = true;
    throw UndefinedOp(sentence(
        visit, offset, fmt::format(", outside its {} elements", elements)));
  }
  Use &use = history.uses[offset];
  if (recipe.kind != program::Recipe::Kind::Poison || use.write)
    return use;
  const Execution &execution = history.executions.back();
  if (execution.isLoad || execution.isAtomic())
    throw UndefinedOp(
        sentence(visit, offset,
                 execution.isLoad ? ", which is in an output buffer"
                                  : ", which has no contents to combine with"));
  return use;
}

void Buffer::requireDefined(const Visit &visit, const Tile &tile,
                            int64_t lane) const {
  if (tile.floats ? tile.floats[lane].isUndefined()
                  : tile.integers[lane].isUndefined())
    throw UndefinedOp::meetingLane(
        sentence(visit, visit.access.offsets[lane].low,
                 " from a lane that was masked off"));
}

void Buffer::refuse(const Visit &visit, int64_t offset, Mark other,
                    Mark own) const {
  throw UndefinedOp(
      sentence(visit, offset, ", which " + history.describe(other, own)));
}

void Buffer::refuseIfStrict(const Visit &visit, int64_t offset, Mark other,
                            Mark own) const {
  if (visit.reading == Reading::Strict)
    refuse(visit, offset, other, own);
}

/// Whether to go on as if two accesses came in the order in which they are run
/// here. `record` is the history that has both.
bool Buffer::tolerates(Visit &visit, int64_t offset, Order order,
                       const History &record, Mark other, Mark own) {
  if (order == Order::Apart && visit.synchronizes)
    dependence.contents = true;
  else if (order == Order::Likely && visit.warning.empty())
    visit.warning = sentence(visit, offset,
                             ", which " + record.describe(other, own) +
                                 " with no barrier between");
  return order <= Order::Likely ||
         (order == Order::Apart && visit.synchronizes);
}

/// Whether the lane `own` of a load may see the element before or after a
/// write.
bool Buffer::isRacing(Visit &visit, int64_t offset, Mark own) {
  auto racesWith = [&](Mark write, Order order, const History &record) {
    if (tolerates(visit, offset, order, record, write, own))
      return false;
    if (visit.race.empty())
      visit.race =
          sentence(visit, offset, ", which " + record.describe(write, own));
    return true;
  };
  if (Mark write = history.uses[offset].write)
    if (Order order = history.orderOf(write, own); order != Order::Promised) {
      refuseIfStrict(visit, offset, write, own);
      if (contentsAt(offset) != initialAt(offset) &&
          racesWith(write, order, history))
        return true;
    }
  if (!future)
    return false;
  auto later = future->rivals.find(offset);
  return later != future->rivals.end() &&
         llvm::any_of(later->second, [&](Mark rival) {
           return rival.execution > own.execution &&
                  racesWith(rival, future->history.orderOf(own, rival),
                            future->history);
         });
}

Tile Buffer::load(Visit &visit) {
  const Access &access = visit.access;
  Mark first = begin(visit);
  auto type = program::Type::number(dtype(), access.shape);
  if (touched.isWritten || future)
    return tileOfCells(type, [&](int64_t lane) {
      if (!access.mask[lane].low)
        return Cell::undefined();
      int64_t offset = access.offsets[lane].low;
      history.merge(reach(visit, offset).load, atLane(first, lane));
      return isRacing(visit, offset, atLane(first, lane)) ? Cell::undefined()
                                                          : contentsAt(offset);
    });

  // Most loads are of a buffer that nothing writes.
  access.forEach([&](int64_t lane, int64_t offset) {
    history.merge(reach(visit, offset).load, atLane(first, lane));
  });
  Tile result{type};
  auto read = [&]<typename Set>(Lanes<Set> &lanes, auto decode) {
    lanes = Lanes<Set>::generate(result.size(), [&](int64_t lane) {
      return access.mask[lane].low
                 ? Set::exactly(decode(access.offsets[lane].low))
                 : Set::undefined();
    });
  };
  withCodec(dtype(), [&](auto codec) {
    if constexpr (isFloat(decltype(codec)::dtype))
      read(result.floats, [&](int64_t at) {
        return codec.decodeFloat(codec.read(*bytes, at));
      });
    else
      read(result.integers, [&](int64_t at) {
        return codec.decodeInteger(codec.read(*bytes, at));
      });
  });
  return result;
}

/// Holds a write against the loads before it. One that `changes` nothing is
/// harmless to them.
void Buffer::followLoads(Visit &visit, int64_t offset, Mark own, bool changes) {
  Mark &load = history.uses[offset].load;
  Order order = history.orderOf(load, own);
  // A strict reading has updates in place only by plain stores.
  if (order != Order::Promised ||
      (history[own].isAtomic() &&
       history[load].clock.barriers == visit.clock.barriers))
    refuseIfStrict(visit, offset, load, own);
  if (!changes)
    return;
  if (order == Order::Apart && visit.synchronizes)
    dependence.contents = true;
  else if (order != Order::Promised)
    rivals[offset].push_back(own);
  // What orders this write after those loads orders the instance's later ones.
  if (order != Order::Apart)
    load = {};
}

/// A plain store to an element that has been written before.
void Buffer::overwrite(Visit &visit, int64_t offset, Mark own,
                       const Cell &stored) {
  Mark &write = history.uses[offset].write;
  Order order = history.orderOf(write, own);
  Cell before = contentsAt(offset);
  hasStaleLanes = true;
  atomics.forget(offset);
  if (order != Order::Promised)
    refuseIfStrict(visit, offset, write, own);
  bool followsStore = !history[write].isAtomic();
  if (order != Order::Promised && followsStore && before == stored)
    return history.merge(write, own);
  if (tolerates(visit, offset, order, history, write, own)) {
    write = own;
    return;
  }
  if (!followsStore || !before.overlaps(stored, dtype()))
    refuse(visit, offset, write, own);
  // They may well be one value, computed in two ways.
  atomics.assign(offset, before | stored, visit.op.location);
  history.merge(write, own);
}

void Buffer::store(Visit &visit, const Tile &stored) {
  Mark first = begin(visit);
  // Memory holds rounded values, and nothing is fused through it.
  Store whole{visit.access, stored, visit.op.location};
  whole.value.unrounded = {};
  whole.value.sums = {};
  stores.push_back(std::make_shared<Store>(std::move(whole)));
  visit.access.forEach([&](int64_t lane, int64_t offset) {
    Use &use = reach(visit, offset);
    requireDefined(visit, stored, lane);
    Mark own = atLane(first, lane);
    if (use.load)
      followLoads(visit, offset, own,
                  Cell::at(stored, lane) != contentsAt(offset));
    if (use.write)
      overwrite(visit, offset, own, Cell::at(stored, lane));
    else
      use.write = own;
  });
}

/// Holds an atomic against the write before it.
void Buffer::followWrite(Visit &visit, int64_t offset, Mark own) {
  Mark &write = history.uses[offset].write;
  const Execution &earlier = history[write], &later = history[own];
  Order order = history.orderOf(write, own);
  bool commutes =
      throughPointers(earlier.kind) == throughPointers(later.kind) &&
      later.kind != OpKind::AtomicXchg && later.kind != OpKind::AtomicCas;
  bool needsOrder = !commutes || earlier.needsOrder || later.needsOrder;
  if (order != Order::Promised && needsOrder) {
    refuseIfStrict(visit, offset, write, own);
    if (!earlier.isAtomic() &&
        !tolerates(visit, offset, order, history, write, own))
      refuse(visit, offset, write, own);
    if (earlier.isAtomic() && !history.isSameLane(write, own))
      (commutes ? dependence.fetches : dependence.contents) = true;
  }
  hasStaleLanes |= !earlier.isAtomic();
  if (earlier.isAtomic())
    history.merge(write, own);
  else
    write = own;
}

Tile Buffer::update(Visit &visit, const Tile &operand, const Tile *expected) {
  const Access &access = visit.access;
  Mark first = begin(visit);
  return tileOfCells(operand.type, [&](int64_t lane) {
    if (!access.mask[lane].low)
      return Cell::undefined();
    int64_t offset = access.offsets[lane].low;
    Use &use = reach(visit, offset);
    requireDefined(visit, operand, lane);
    if (expected)
      requireDefined(visit, *expected, lane);
    Cell before = contentsAt(offset);
    Mark own = atLane(first, lane);
    if (use.load)
      followLoads(visit, offset, own, /*changes=*/true);
    if (use.write)
      followWrite(visit, offset, own);
    else
      use.write = own;
    atomics.apply(visit.op, offset, before, Cell::at(operand, lane),
                  expected ? expected->integers[lane] : Range());
    return before;
  });
}

} // namespace tilefuzz::oracle
