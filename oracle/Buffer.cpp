// The contents of a buffer, before, during and after a launch.

#include "oracle/Buffer.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::oracle {

Buffer::Buffer(const program::Program &program, size_t parameter,
               const program::Recipe &recipe)
    : parameter(parameter), id(program.parameters[parameter].value),
      label(program.values[id].name), recipe(recipe),
      value{.type = program.typeOf(id)}, atomics(dtype()) {
  if (label.empty())
    label = fmt::format("parameter {}", parameter);
}

bool Buffer::standsFor(const program::Program &program,
                       const program::Recipe &other) const {
  return program.parameters[parameter].value == id &&
         program.typeOf(id) == value.type && other == recipe;
}

void Buffer::resize(int64_t length) {
  elements = length;
  bytes =
      std::make_shared<program::Bytes>(materialize(recipe, dtype(), length));
  if (value.type.isNumber())
    value = Tile::exactly(value.type, readElement(*bytes, dtype(), 0));
  else
    value = {.type = value.type,
             .integers = Lanes<Range>::uniform(Range::exactly(0)),
             .buffer = parameter};
}

Cell Buffer::initialAt(int64_t offset) const {
  return Cell::exactly(dtype(), readElement(*bytes, dtype(), offset));
}

Cell Buffer::contentsAt(int64_t offset) const {
  Mark write = history.uses[offset].write;
  if (!write)
    return initialAt(offset);
  if (atomics.holds(offset))
    return atomics.contentsAt(offset);
  return Cell::at(stores[history[write].store]->value, write.lane);
}

Store Buffer::withoutStaleLanes(size_t index) const {
  Store store = *stores[index];
  const Access &access = stores[index]->access;
  auto isFinal = [&](int64_t lane) {
    int64_t offset = access.offsets[lane].low;
    Mark write = history.uses[offset].write;
    return !atomics.holds(offset) && history[write].store == index &&
           write.lane == lane;
  };
  store.access.mask =
      Lanes<Range>::generate(store.value.size(), [&](int64_t lane) {
        return Range::exactly(access.mask[lane].low && isFinal(lane));
      });
  return store;
}

std::vector<std::shared_ptr<const Store>> Buffer::finalStores() const {
  std::vector<std::shared_ptr<const Store>> all = stores;
  for (size_t index = 0; hasStaleLanes && index < all.size(); ++index)
    all[index] = std::make_shared<Store>(withoutStaleLanes(index));
  for (Store &outcome : atomics.outcomes(parameter))
    all.push_back(std::make_shared<Store>(std::move(outcome)));
  if (dependence.contents)
    for (std::shared_ptr<const Store> &store : all)
      store = std::make_shared<Store>(
          store->access, Tile::anything(store->value.type), store->location);
  std::vector<int64_t> spared;
  for (int64_t offset = 0; dependence.places && offset < elements; ++offset)
    if (history.uses.empty() || !history.uses[offset].write)
      spared.push_back(offset);
  if (spared.empty())
    return all;
  // Another order may write these, but they count as no output of this one.
  Store possible{Access::toEach(parameter, spared)};
  possible.value =
      Tile::anything(program::Type::number(dtype(), possible.access.shape));
  possible.value.filler = Lanes<bool>::uniform(true);
  all.push_back(std::make_shared<Store>(std::move(possible)));
  return all;
}

bool Buffer::isWritten(int64_t element) const {
  return dependence.places ||
         (element < history.uses.size() && history.uses[element].write);
}

Footprint Buffer::footprint() const {
  Footprint result = touched;
  for (auto [element, use] : llvm::enumerate(history.uses))
    if (use.load || use.write) {
      result.first = result.end == 0 ? int64_t(element) : result.first;
      result.end = int64_t(element) + 1;
    }
  return result;
}

} // namespace tilefuzz::oracle
