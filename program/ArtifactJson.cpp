// Writes and reads Artifacts as JSON.

#include "program/ArtifactJson.h"

#include <llvm/Support/Base64.h>

namespace json = llvm::json;

namespace tilefuzz::program {

std::optional<int> parseArch(std::string_view text) {
  llvm::StringRef digits = text;
  int arch = 0;
  digits.consume_back("a");
  if (!digits.consume_front("sm_") || digits.getAsInteger(10, arch) ||
      arch < 10 || arch > 999)
    return std::nullopt;
  return arch;
}

std::string archName(int arch) { return "sm_" + std::to_string(arch); }

static bool reject(json::Path path, llvm::StringLiteral message) {
  path.report(message);
  return false;
}

json::Value bytesToJSON(const Bytes &bytes) {
  return llvm::encodeBase64(bytes);
}

bool bytesFromJSON(const json::Value &value, Bytes &bytes, json::Path path) {
  std::optional<llvm::StringRef> text = value.getAsString();
  std::vector<char> decoded;
  if (!text || llvm::errorToBool(llvm::decodeBase64(*text, decoded)))
    return reject(path, "expected base64");
  bytes.assign(decoded.begin(), decoded.end());
  return true;
}

json::Value toJSON(const Argument &argument) {
  switch (argument.kind) {
  case Argument::Kind::Buffer:
    if (argument.offset != 0)
      return json::Object{{"buffer", argument.parameter},
                          {"offset", argument.offset}};
    return json::Object{{"buffer", argument.parameter}};
  case Argument::Kind::Scalar:
    return json::Object{{"scalar", argument.parameter}};
  case Argument::Kind::Scratch:
    return json::Object{{"scratch", argument.bytes}};
  case Argument::Kind::Constant:
    return json::Object{{"constant", argument.value}};
  case Argument::Kind::TensorMap:
    return json::Object{{"tensor_map", argument.parameter},
                        {"offset", argument.offset},
                        {"box", argument.box.extents},
                        {"element_type", argument.box.elementType},
                        {"element_bytes", argument.box.elementBytes},
                        {"swizzle", argument.box.swizzle}};
  }
  __builtin_unreachable();
}

static bool readCount(const json::Value *value, uint32_t &count,
                      json::Path path) {
  std::optional<uint64_t> number = value ? value->getAsUINT64() : std::nullopt;
  if (!number || *number > INT32_MAX)
    return reject(path, "expected a whole number from 0 to 2^31 - 1");
  count = static_cast<uint32_t>(*number);
  return true;
}

static bool readBox(const json::Object &object, TensorBox &box,
                    json::Path path) {
  const json::Array *extents = object.getArray("box");
  if (!extents || extents->empty() || extents->size() > TensorBox::mostAxes)
    return reject(path.field("box"), "expected one to five extents");
  for (const json::Value &extent : *extents)
    if (!readCount(&extent, box.extents.emplace_back(), path.field("box")))
      return false;
  auto read = [&](llvm::StringRef key, uint32_t &count) {
    return readCount(object.get(key), count, path.field(key));
  };
  return read("element_type", box.elementType) &&
         read("element_bytes", box.elementBytes) &&
         read("swizzle", box.swizzle);
}

bool fromJSON(const json::Value &value, Argument &argument, json::Path path) {
  const json::Object *object = value.getAsObject();
  argument = {};
  if (object && object->get("buffer"))
    return readCount(object->get("buffer"), argument.parameter, path) &&
           json::ObjectMapper(value, path)
               .mapOptional("offset", argument.offset);
  if (object && object->get("scalar")) {
    argument.kind = Argument::Kind::Scalar;
    return readCount(object->get("scalar"), argument.parameter, path);
  }
  if (object && object->get("scratch")) {
    uint32_t bytes = 0;
    bool valid = readCount(object->get("scratch"), bytes, path);
    argument = {Argument::Kind::Scratch, 0, bytes};
    return valid;
  }
  if (object && object->get("constant")) {
    argument.kind = Argument::Kind::Constant;
    return readCount(object->get("constant"), argument.value, path);
  }
  if (object && object->get("tensor_map")) {
    argument.kind = Argument::Kind::TensorMap;
    return readCount(object->get("tensor_map"), argument.parameter, path) &&
           json::ObjectMapper(value, path)
               .mapOptional("offset", argument.offset) &&
           readBox(*object, argument.box, path);
  }
  return reject(
      path, "expected a buffer, a scalar, scratch, a constant or a tensor map");
}

json::Value toJSON(const Artifact &artifact) {
  json::Object object{{"ptx", artifact.ptx},
                      {"entry", artifact.entry},
                      {"arch", archName(artifact.arch)},
                      {"arguments", artifact.arguments},
                      {"grid", json::Array(artifact.grid)},
                      {"threads", artifact.threads},
                      {"shared_bytes", artifact.sharedBytes}};
  if (artifact.cluster != 1)
    object["cluster"] = artifact.cluster;
  if (!artifact.cubin.empty())
    object["cubin"] = bytesToJSON(artifact.cubin);
  return object;
}

bool fromJSON(const json::Value &value, Artifact &artifact, json::Path path) {
  json::ObjectMapper mapper(value, path);
  std::string arch;
  if (!mapper || !mapper.map("ptx", artifact.ptx) ||
      !mapper.map("entry", artifact.entry) || !mapper.map("arch", arch) ||
      !mapper.map("arguments", artifact.arguments))
    return false;
  if (!areMapsComplete(artifact.arguments))
    return reject(
        path.field("arguments"),
        "expected each tensor map to be followed by its extents and strides");
  artifact.arch = parseArch(arch).value_or(0);
  if (artifact.arch == 0)
    return reject(path.field("arch"), "expected a name such as sm_90");

  const json::Object &object = *value.getAsObject();
  const json::Array *grid = object.getArray("grid");
  if (!grid || grid->size() != artifact.grid.size())
    return reject(path.field("grid"), "expected three block counts");
  for (size_t axis = 0; axis < artifact.grid.size(); ++axis)
    if (!readCount(&(*grid)[axis], artifact.grid[axis], path.field("grid")))
      return false;
  artifact.cluster = 1;
  const json::Value *cluster = object.get("cluster");
  if (cluster && !readCount(cluster, artifact.cluster, path.field("cluster")))
    return false;
  if (artifact.cluster == 0 || artifact.grid[0] % artifact.cluster != 0)
    return reject(path.field("cluster"),
                  "expected a divisor of the first block count");
  const json::Value *cubin = object.get("cubin");
  return readCount(object.get("threads"), artifact.threads,
                   path.field("threads")) &&
         readCount(object.get("shared_bytes"), artifact.sharedBytes,
                   path.field("shared_bytes")) &&
         (!cubin || bytesFromJSON(*cubin, artifact.cubin, path.field("cubin")));
}

} // namespace tilefuzz::program
