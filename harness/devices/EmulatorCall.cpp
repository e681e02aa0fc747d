// Gives buffers their addresses, and fills in tensor maps.

#include "harness/devices/EmulatorCall.h"

#include "emulator/machine/AddressMap.h"
#include "emulator/machine/TensorMap.h"
#include "harness/devices/MappedArray.h"

#include <fmt/format.h>

#include <cstring>

namespace tilefuzz::harness {

using Kind = program::Argument::Kind;

static program::Bytes encode(const program::TensorBox &box,
                             const MappedArray &array) {
  emulator::TensorMap map = {};
  map.address = array.address;
  std::ranges::copy(array.strides, map.strides.begin());
  std::ranges::copy(array.extents, map.extents.begin());
  std::ranges::copy(array.boxExtents, map.box.begin());
  map.steps.fill(1);
  map.lastAxis = array.extents.size() - 1;
  map.elementType = box.elementType;
  map.swizzle = box.swizzle;
  auto bytes = std::bit_cast<std::array<uint8_t, sizeof map>>(map);
  return {bytes.begin(), bytes.end()};
}

uint64_t EmulatorCall::addressOf(const std::string &name,
                                 program::Bytes &bytes) {
  // The kernel's own variables take the regions before.
  constexpr uint64_t firstRegion = 1 << 15;
  for (const emulator::Buffer &buffer : call.buffers)
    if (buffer.name == name)
      return buffer.address;
  call.buffers.push_back(
      {name, bytes, emulator::bufferAddress(firstRegion + call.buffers.size()),
       /*elementBytes=*/1});
  return call.buffers.back().address;
}

uint64_t EmulatorCall::valueOf(size_t index, const program::Argument &argument,
                               program::Memory &memory) {
  if (argument.namesBuffer())
    return addressOf(fmt::format("buffer {}", argument.parameter),
                     memory.at(argument.parameter)) +
           argument.offset;
  if (argument.kind == Kind::Scratch && argument.bytes > 0)
    return addressOf(fmt::format("scratch argument {}", index),
                     scratch.emplace_back(argument.bytes));
  uint64_t value = argument.value;
  if (argument.kind == Kind::Scalar) {
    const program::Bytes &bytes = memory.at(argument.parameter);
    std::memcpy(&value, bytes.data(), std::min(bytes.size(), sizeof value));
  }
  return value;
}

EmulatorCall::EmulatorCall(const program::Artifact &artifact,
                           program::Memory &memory)
    : call{artifact.grid} {
  std::vector<uint64_t> values;
  values.reserve(artifact.arguments.size());
  for (const program::Argument &argument : artifact.arguments)
    values.push_back(valueOf(values.size(), argument, memory));
  for (auto [index, argument] : llvm::enumerate(artifact.arguments)) {
    program::Bytes &bytes = call.arguments.emplace_back();
    if (argument.kind == Kind::TensorMap)
      bytes =
          encode(argument.box,
                 MappedArray(argument.box, std::span(values).subspan(index)));
    else
      for (uint64_t rest = values[index]; rest != 0; rest >>= 8)
        bytes.push_back(uint8_t(rest));
  }
}

} // namespace tilefuzz::harness
