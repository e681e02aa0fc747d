// Lays out a launch's buffers and fills in its parameters.

#include "emulator/machine/Launch.h"

#include "emulator/Stop.h"
#include "emulator/machine/AddressMap.h"

namespace tilefuzz::emulator {
namespace {

/// Bounds on what a launch may ask of the host.
constexpr uint64_t maxSharedBytes = 1 << 20;
constexpr uint64_t maxAllocationBytes = 1 << 30;

} // namespace

void Region::reject(uint64_t address, uint64_t size, uint64_t alignment) const {
  auto offset = int64_t(address - base);
  throw Stop(
      Outcome::Status::Fault,
      offset >= 0 && offset + size <= bytes.size()
          ? fmt::format(
                "misaligned access: offset {} of {} is not a multiple of {}",
                offset, name, alignment)
          : fmt::format("out of bounds: {} bytes at offset {} of {}, which has "
                        "{} bytes",
                        size, offset, name, bytes.size()),
      isShared);
}

Launch::Launch(const Code &code, const program::Artifact &artifact,
               program::Memory &memory, const Options &options)
    : code(code), artifact(artifact), stepLimit(options.stepLimit) {
  checkShape();
  parameters = {"param memory", own(program::Bytes(code.parameterBytes))};
  constants = {"const memory", own(code.constBytes)};
  // The decoder has given the module's variables the first addresses.
  for (const Code::Global &global : code.globals)
    addBuffer(fmt::format("variable `{}`", global.name), own(global.bytes));
  for (size_t i = 0; i < code.parameters.size(); ++i)
    pass(i, memory);
}

void Launch::checkShape() const {
  if (artifact.arguments.size() != code.parameters.size())
    refuse("`{}` has {} parameters, but the artifact has {} arguments",
           artifact.entry, code.parameters.size(), artifact.arguments.size());
  if (artifact.threads < code.minThreads || artifact.threads > code.maxThreads)
    fault("`{}` cannot be launched with {} threads", artifact.entry,
          artifact.threads);
  uint64_t threadBytes = code.slots * sizeof(uint32_t) + code.localBytes;
  if (code.sharedBytes > maxSharedBytes ||
      threadBytes * std::max(artifact.threads, warpSize) > maxAllocationBytes)
    refuse("a block of `{}` needs more memory than is emulated",
           artifact.entry);
}

std::span<uint8_t> Launch::own(program::Bytes bytes) {
  return storage.emplace_back(std::move(bytes));
}

uint64_t Launch::addBuffer(std::string name, std::span<uint8_t> bytes) {
  buffers.push_back({std::move(name), bytes, bufferAddress(buffers.size())});
  return buffers.back().base;
}

void Launch::pass(size_t index, program::Memory &memory) {
  using Kind = program::Argument::Kind;
  const program::Argument &argument = artifact.arguments[index];
  if (argument.kind == Kind::Scratch ? argument.bytes > maxAllocationBytes
                                     : argument.parameter >= memory.size())
    refuse("argument {} names memory that the launch does not have", index);

  uint64_t address = 0;
  std::span<uint8_t> value(reinterpret_cast<uint8_t *>(&address),
                           sizeof address);
  if (argument.kind == Kind::Scalar)
    value = memory[argument.parameter];
  else if (argument.kind == Kind::Buffer)
    address = addBuffer(fmt::format("buffer {}", argument.parameter),
                        memory[argument.parameter]);
  else if (argument.bytes > 0)
    address = addBuffer(fmt::format("scratch argument {}", index),
                        own(program::Bytes(argument.bytes)));

  const Code::Parameter &parameter = code.parameters[index];
  if (value.size() > parameter.bytes)
    refuse("argument {} has {} bytes, but its parameter has {}", index,
           value.size(), parameter.bytes);
  std::ranges::copy(value, parameters.bytes.data() + parameter.offset);
}

const Region &Launch::bufferAt(uint64_t address) const {
  uint64_t index = (address >> regionBits) - firstBufferRegion;
  if (index >= buffers.size())
    fault("out of bounds: the global address {:#x} is in no buffer", address);
  return buffers[index];
}

} // namespace tilefuzz::emulator
