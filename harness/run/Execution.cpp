// Encodes and decodes the memory of launches.

#include "harness/run/Execution.h"

#include "program/ArtifactJson.h"
#include "program/NamedEnum.h"

#include <llvm/ADT/StringExtras.h>

namespace json = llvm::json;

namespace tilefuzz::harness {

using program::Memory;

program::FailureKind kindIn(const Reply &reply) {
  if (reply.text("message") == "CUDA_ERROR_ASSERT")
    return program::FailureKind::DeviceAssertion;
  return enumNamed<program::FailureKind>(reply.text("kind"))
      .value_or(program::FailureKind::Other);
}

static json::Value encodeBytes(const program::Bytes &bytes,
                               std::string *attachment) {
  if (!attachment)
    return program::bytesToJSON(bytes);
  attachment->append(llvm::toStringRef(bytes));
  return bytes.size();
}

/// Takes them from the front of `attachment`, if there is one.
static bool decodeBytes(const json::Value &value, program::Bytes &bytes,
                        std::optional<std::string_view> &attachment) {
  json::Path::Root root;
  if (!attachment)
    return program::bytesFromJSON(value, bytes, root);
  std::optional<uint64_t> count = value.getAsUINT64();
  if (!count || *count > attachment->size())
    return false;
  bytes = llvm::arrayRefFromStringRef(attachment->substr(0, *count)).vec();
  attachment->remove_prefix(*count);
  return true;
}

json::Value encodeLaunches(llvm::ArrayRef<Memory> launches,
                           llvm::ArrayRef<Memory> known,
                           std::string *attachment) {
  json::Array all;
  for (auto [launch, memory] : llvm::enumerate(launches)) {
    size_t first = llvm::find(launches, memory) - launches.begin();
    if (known.empty() && first < launch) {
      all.push_back(first);
      continue;
    }
    json::Array parameters;
    for (auto [index, bytes] : llvm::enumerate(memory)) {
      bool isKnown = launch < known.size() && known[launch][index] == bytes;
      parameters.push_back(isKnown ? nullptr : encodeBytes(bytes, attachment));
    }
    all.push_back(std::move(parameters));
  }
  return all;
}

static std::optional<Memory>
decodeMemory(const json::Array *parameters, const Memory *known,
             std::optional<std::string_view> &attachment) {
  if (!parameters || (known && known->size() != parameters->size()))
    return std::nullopt;
  Memory memory = known ? *known : Memory(parameters->size());
  for (auto [bytes, value] : llvm::zip_equal(memory, *parameters)) {
    if (known && value.getAsNull())
      continue;
    size_t size = bytes.size();
    if (!decodeBytes(value, bytes, attachment) ||
        (known && bytes.size() != size))
      return std::nullopt;
  }
  return memory;
}

std::optional<std::vector<Memory>>
decodeLaunches(const json::Value *value, llvm::ArrayRef<Memory> known,
               std::optional<std::string_view> attachment) {
  const json::Array *all = value ? value->getAsArray() : nullptr;
  if (!all || (!known.empty() && all->size() > known.size()))
    return std::nullopt;
  std::vector<Memory> launches;
  for (auto [launch, parameters] : llvm::enumerate(*all)) {
    if (std::optional<uint64_t> first = parameters.getAsUINT64();
        first && *first < launch && known.empty()) {
      launches.push_back(launches[*first]);
      continue;
    }
    std::optional<Memory> memory =
        decodeMemory(parameters.getAsArray(),
                     known.empty() ? nullptr : &known[launch], attachment);
    if (!memory)
      return std::nullopt;
    launches.push_back(std::move(*memory));
  }
  return launches;
}

} // namespace tilefuzz::harness
