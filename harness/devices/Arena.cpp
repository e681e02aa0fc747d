// Places buffers between guard zones, and checks the zones afterwards.

#include "harness/devices/Arena.h"

#include <fmt/format.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <cstring>

namespace tilefuzz::harness {

using program::Argument;

Arena::Arena(const std::vector<Argument> &arguments,
             const program::Memory &memory)
    : image(guardBytes, guardByte) {
  for (const Argument &argument : arguments) {
    Slot slot = {0, false};
    if (argument.kind == Argument::Kind::Scalar) {
      const program::Bytes &bytes = memory.at(argument.parameter);
      std::memcpy(&slot.value, bytes.data(),
                  std::min(bytes.size(), sizeof slot.value));
    } else if (argument.kind == Argument::Kind::Constant) {
      slot.value = argument.value;
    } else if (argument.namesBuffer()) {
      slot = {place(memory.at(argument.parameter), argument.parameter) +
                  argument.offset,
              true};
    } else if (argument.bytes > 0) {
      slot = {place(program::Bytes(argument.bytes), std::nullopt), true};
    }
    slots.push_back(slot);
  }
}

uint64_t Arena::place(const program::Bytes &contents,
                      std::optional<uint32_t> parameter) {
  for (const Region &region : regions)
    if (parameter && region.parameter == parameter)
      return region.offset;
  uint64_t offset = image.size();
  regions.push_back({offset, contents.size(), parameter});
  image.insert(image.end(), contents.begin(), contents.end());
  image.resize(
      llvm::alignTo(image.size() + guardBytes, program::bufferAlignment),
      guardByte);
  return offset;
}

std::vector<uint64_t> Arena::argumentValues(uint64_t base) const {
  std::vector<uint64_t> values;
  values.reserve(slots.size());
  for (const Slot &slot : slots)
    values.push_back(slot.isOffset ? base + slot.value : slot.value);
  return values;
}

std::optional<std::string> Arena::findDamage() const {
  auto describe = [](const Region &region, uint64_t at) {
    return fmt::format("a write outside {}, at byte {} of its {}",
                       region.parameter
                           ? fmt::format("parameter {}", *region.parameter)
                           : "the scratch memory",
                       static_cast<int64_t>(at - region.offset), region.size);
  };
  uint64_t from = 0;
  for (size_t next = 0; next <= regions.size() && !regions.empty(); ++next) {
    bool isLast = next == regions.size();
    uint64_t to = isLast ? image.size() : regions[next].offset;
    uint64_t at = std::find_if(image.begin() + from, image.begin() + to,
                               [](uint8_t byte) { return byte != guardByte; }) -
                  image.begin();
    if (at != to) {
      bool isNearerPrevious = isLast || (next > 0 && at - from < to - at);
      return describe(regions[isNearerPrevious ? next - 1 : next], at);
    }
    if (!isLast)
      from = to + regions[next].size;
  }
  return std::nullopt;
}

void Arena::copyBuffersTo(program::Memory &memory) const {
  for (const Region &region : regions)
    if (region.parameter)
      std::copy_n(image.begin() + region.offset, region.size,
                  memory[*region.parameter].begin());
}

} // namespace tilefuzz::harness
