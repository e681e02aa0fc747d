// Loads and stores, and the rules on bounds and on two accesses to one address.

#include "oracle/Buffers.h"

#include "oracle/UndefinedOp.h"
#include "program/Codec.h"
#include "program/Limits.h"

#include <fmt/format.h>

namespace tilefuzz::oracle {

using program::Bytes;

namespace {

/// The accesses to one element so far.
struct Use {
  enum Kind : uint64_t { None, LoadedByOneLane, LoadedByMany, Stored, Atomic };
  static constexpr int lastLine = (1 << 16) - 1;

  Kind kind : 3 = None;
  /// Of the latest access, or 0 if that is unknown or too large.
  uint64_t line : 16 = 0;
  /// Which lane of which shape in which instance: see `firstLaneOf`. For
  /// atomics, which all lanes may share, their OpKind.
  uint64_t owner : 45 = 0;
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
  Atomics atomics;
  /// Without its ends, which `uses` tell.
  Footprint footprint;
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

std::vector<std::shared_ptr<const Store>>
Buffers::stores(size_t parameter) const {
  const Entry &entry = *entries[parameter];
  std::vector<std::shared_ptr<const Store>> all = entry.stores;
  for (Store &outcome :
       entry.atomics.outcomes(parameter, entry.argument.type.dtype))
    all.push_back(std::make_shared<Store>(std::move(outcome)));
  return all;
}

bool Buffers::isWritten(size_t parameter, int64_t element) const {
  const std::vector<Use> &uses = entries[parameter]->uses;
  return element < uses.size() && uses[element].kind >= Use::Stored;
}

Footprint Buffers::footprint(size_t parameter) const {
  const Entry &entry = *entries[parameter];
  Footprint result = entry.footprint;
  for (auto [element, use] : llvm::enumerate(entry.uses))
    if (use.kind != Use::None) {
      result.first = result.end == 0 ? int64_t(element) : result.first;
      result.end = int64_t(element) + 1;
    }
  return result;
}

/// Adds the access `next` to `use`, unless it conflicts with the earlier ones.
static bool addUse(Use &use, Use next) {
  bool isSameOwner = use.owner == next.owner;
  bool isAllowed = use.kind == Use::None;
  if (next.kind == Use::Atomic) {
    isAllowed |= use.kind == Use::Atomic && isSameOwner;
  } else if (use.kind == Use::LoadedByOneLane && isSameOwner) {
    isAllowed = true;
  } else if (next.kind != Use::Stored && !isAllowed && use.kind < Use::Stored) {
    isAllowed = true;
    next.kind = Use::LoadedByMany;
  }
  if (isAllowed)
    use = next;
  return isAllowed;
}

static std::string describe(const Use &use, Use::Kind next) {
  std::string what =
      next == Use::Atomic ? "is also loaded" : "another lane loads";
  if (use.kind == Use::Stored)
    what = "is also stored";
  if (use.kind == Use::Atomic)
    what = fmt::format("'{}' also writes", name(program::OpKind(use.owner)));
  return use.line ? fmt::format("{} on line {}", what, int(use.line)) : what;
}

Buffers::Entry &Buffers::record(const program::Op &op, const Access &access,
                                int64_t instance) {
  std::shared_ptr<Entry> &shared = entries[access.buffer];
  if (shared.use_count() > 1)
    shared = std::make_shared<Entry>(*shared);
  Entry &entry = *shared;
  entry.uses.resize(entry.elements);
  Use::Kind kind = writesMemory(op) ? Use::Stored : Use::LoadedByOneLane;
  if (op.form() == program::OpForm::Atomic)
    kind = Use::Atomic;
  entry.footprint.isRead |= kind != Use::Stored;
  entry.footprint.isWritten |= writesMemory(op);
  bool readsOutput =
      kind != Use::Stored && entry.recipe.kind == program::Recipe::Kind::Poison;
  uint64_t firstLane = firstLaneOf(access.shape, instance);
  uint64_t line = op.location.line <= Use::lastLine ? op.location.line : 0;
  auto fail = [&](int64_t offset, std::string_view why) {
    throw UndefinedOp(fmt::format("{} {}[{}], {}",
                                  writesMemory(op) ? "writes" : "reads",
                                  nameOf(access.buffer), offset, why));
  };
  access.forEach([&](int64_t lane, int64_t offset) {
    if (offset < 0 || offset >= entry.elements) {
      (offset < 0 ? entry.footprint.underruns : entry.footprint.overruns) =
          true;
      fail(offset, fmt::format("outside its {} elements", entry.elements));
    }
    if (readsOutput)
      fail(offset, kind == Use::Atomic ? "which has no contents to combine with"
                                       : "which is in an output buffer");
    uint64_t owner = kind == Use::Atomic ? uint64_t(op.kind) : firstLane + lane;
    if (!addUse(entry.uses[offset], {kind, line, owner}))
      fail(offset, "which " + describe(entry.uses[offset], kind));
  });
  return entry;
}

Tile Buffers::load(const program::Op &op, const Access &access,
                   int64_t instance) {
  const Entry &entry = record(op, access, instance);
  DType dtype = entry.argument.type.dtype;
  Tile result{program::Type::number(dtype, access.shape)};
  const Bytes &bytes = *entry.initial;
  auto read = [&]<typename Set>(Lanes<Set> &lanes, auto decode) {
    lanes = Lanes<Set>::generate(result.size(), [&](int64_t lane) {
      return access.mask[lane].low
                 ? Set::exactly(decode(access.offsets[lane].low))
                 : Set::undefined();
    });
  };
  withCodec(dtype, [&](auto codec) {
    if constexpr (isFloat(decltype(codec)::dtype))
      read(result.floats, [&](int64_t at) {
        return codec.decodeFloat(codec.read(bytes, at));
      });
    else
      read(result.integers, [&](int64_t at) {
        return codec.decodeInteger(codec.read(bytes, at));
      });
  });
  return result;
}

void Buffers::write(const program::Op &op, const Access &access,
                    const Tile &value, int64_t instance) {
  Entry &entry = record(op, access, instance);
  auto requireDefined = [&](const auto &lanes) {
    access.forEach([&](int64_t lane, int64_t offset) {
      if (lanes[lane].isUndefined())
        throw UndefinedOp(
            fmt::format("writes {}[{}] from a lane that was masked off",
                        nameOf(access.buffer), offset));
    });
  };
  value.floats ? requireDefined(value.floats) : requireDefined(value.integers);
  // Memory holds rounded values, and nothing is fused through it.
  Store store{access, value, op.location};
  store.value.unrounded = {};
  store.value.sums = {};
  if (op.form() == program::OpForm::Atomic)
    entry.atomics.apply(op.kind, store, *entry.initial);
  else
    entry.stores.push_back(std::make_shared<Store>(std::move(store)));
}

} // namespace tilefuzz::oracle
