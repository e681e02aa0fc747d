// Loads and stores, and the rules on bounds and on two accesses to one address.

#include "oracle/Buffers.h"

#include "oracle/UndefinedOp.h"
#include "program/Limits.h"

#include <fmt/format.h>

namespace tilefuzz::oracle {

using program::Bytes;

namespace {

/// The accesses to one element so far.
struct Use {
  enum Kind : uint64_t { None, LoadedByOneLane, LoadedByMany, Stored };
  static constexpr int lastLine = (1 << 17) - 1;

  Kind kind : 2 = None;
  /// Of the latest access, or 0 if that is unknown or too large.
  uint64_t line : 17 = 0;
  /// Which lane of which shape in which instance: see `firstLaneOf`.
  uint64_t lane : 45 = 0;
};

} // namespace

struct Buffers::Entry {
  program::ValueId value = 0;
  std::string name;
  int64_t elements = 0;
  program::Recipe recipe;
  Tile argument;
  std::shared_ptr<const Bytes> initial;
  /// Empty until the first access.
  std::vector<Use> uses;
  std::vector<std::shared_ptr<const Store>> stores;
};

/// A number for lane 0 that tells apart instances, and shapes that differ in
/// more than extents of 1. The other lanes follow it.
static uint64_t firstLaneOf(const program::Shape &shape, int64_t instance) {
  static_assert(program::limits::tileElements <= 1 << 16 &&
                program::limits::instances <= 1 << 12);
  uint64_t size = 1, sizes = 1;
  for (int64_t extent : shape)
    sizes |= size *= extent;
  return (uint64_t(instance) << 17 | sizes) << 16;
}

static Tile argumentOf(const program::Type &type, size_t parameter,
                       const Bytes &contents) {
  if (type.isNumber())
    return Tile::exactly(type, readElement(contents, type.dtype, 0));
  return {.type = type,
          .integers = Lanes<Range>::uniform(Range::exactly(0)),
          .buffer = parameter};
}

void Buffers::update(const program::Program &program, size_t inputSet) {
  entries.resize(program.parameters.size());
  for (size_t index = 0; index < entries.size(); ++index) {
    const program::Parameter &parameter = program.parameters[index];
    const program::Recipe &recipe = parameter.recipes.at(inputSet);
    const auto &[type, name] = program.values[parameter.value];
    std::shared_ptr<Entry> &entry = entries[index];
    bool isSame = entry && entry->value == parameter.value &&
                  entry->argument.type == type && entry->recipe == recipe;
    if (isSame && entry->elements == parameter.elements)
      continue;
    entry = std::make_shared<Entry>(
        isSame
            ? *entry
            : Entry{.value = parameter.value, .name = name, .recipe = recipe});
    entry->elements = parameter.elements;
    entry->initial = std::make_shared<Bytes>(
        materialize(recipe, type.dtype, parameter.elements));
    entry->argument = argumentOf(type, index, *entry->initial);
  }
}

const Tile &Buffers::argument(size_t parameter) const {
  return entries[parameter]->argument;
}

std::string Buffers::nameOf(size_t parameter) const {
  const std::string &name = entries[parameter]->name;
  return name.empty() ? fmt::format("parameter {}", parameter) : name;
}

const Bytes &Buffers::initial(size_t parameter) const {
  return *entries[parameter]->initial;
}

llvm::ArrayRef<std::shared_ptr<const Store>>
Buffers::stores(size_t parameter) const {
  return entries[parameter]->stores;
}

bool Buffers::isWritten(size_t parameter, int64_t element) const {
  const std::vector<Use> &uses = entries[parameter]->uses;
  return element < uses.size() && uses[element].kind == Use::Stored;
}

/// Adds an access to `use`, unless it conflicts with the earlier ones.
static bool addUse(Use &use, bool isStore, uint64_t lane, int line) {
  bool isAlone = use.kind == Use::None ||
                 (use.kind == Use::LoadedByOneLane && use.lane == lane);
  if (use.kind == Use::Stored || (isStore && !isAlone))
    return false;
  Use::Kind loaded = isAlone ? Use::LoadedByOneLane : Use::LoadedByMany;
  use = {isStore ? Use::Stored : loaded,
         uint64_t(line <= Use::lastLine ? line : 0), lane};
  return true;
}

static std::string describe(const Use &use) {
  return fmt::format(
      "{}{}", use.kind == Use::Stored ? "is also stored" : "another lane loads",
      use.line ? fmt::format(" on line {}", int(use.line)) : "");
}

Buffers::Entry &Buffers::record(const Access &access, bool isStore,
                                int64_t instance, program::Location location) {
  std::shared_ptr<Entry> &shared = entries[access.buffer];
  if (shared.use_count() > 1)
    shared = std::make_shared<Entry>(*shared);
  Entry &entry = *shared;
  entry.uses.resize(entry.elements);
  bool readsOutput =
      !isStore && entry.recipe.kind == program::Recipe::Kind::Poison;
  uint64_t firstLane = firstLaneOf(access.shape, instance);
  auto fail = [&](int64_t offset, std::string_view why) {
    throw UndefinedOp(fmt::format("{} {}[{}], {}", isStore ? "writes" : "reads",
                                  nameOf(access.buffer), offset, why));
  };
  access.forEach([&](int64_t lane, int64_t offset) {
    if (offset < 0 || offset >= entry.elements)
      fail(offset, fmt::format("outside its {} elements", entry.elements));
    if (readsOutput)
      fail(offset, "which is in an output buffer");
    if (!addUse(entry.uses[offset], isStore, firstLane + lane, location.line))
      fail(offset, "which " + describe(entry.uses[offset]));
  });
  return entry;
}

Tile Buffers::load(const Access &access, int64_t instance,
                   program::Location location) {
  const Entry &entry = record(access, false, instance, location);
  DType dtype = entry.argument.type.dtype;
  Tile result{program::Type::number(dtype, access.shape)};
  auto read = [&]<typename Set>(Lanes<Set> &lanes, auto decode) {
    lanes = Lanes<Set>::generate(result.size(), [&](int64_t lane) {
      if (!access.mask[lane].low)
        return Set::undefined();
      Bits bits = readElement(*entry.initial, dtype, access.offsets[lane].low);
      return Set::exactly(decode(dtype, bits));
    });
  };
  if (isFloat(dtype))
    read(result.floats, program::decodeFloat);
  else
    read(result.integers, program::decodeInteger);
  return result;
}

void Buffers::store(const Access &access, const Tile &value, int64_t instance,
                    program::Location location) {
  Entry &entry = record(access, true, instance, location);
  access.forEach([&](int64_t lane, int64_t offset) {
    if (value.isUndefined(lane))
      throw UndefinedOp(
          fmt::format("writes {}[{}] from a lane that was masked off",
                      nameOf(access.buffer), offset));
  });
  auto store = std::make_shared<Store>(Store{access, value, location});
  store->value.unrounded = {};
  store->value.sums = {};
  entry.stores.push_back(std::move(store));
}

} // namespace tilefuzz::oracle
