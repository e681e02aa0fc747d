// Writes and checks the format and version of stored JSON.

#include "reports/StoredJson.h"

#include "program/Error.h"
#include "program/TextFile.h"
#include "reports/Json.h"

#include <fmt/format.h>

namespace json = llvm::json;

namespace tilefuzz::reports {

std::string StoredFormat::render(json::Object fields) const {
  fields["format"] = std::string(name);
  fields["version"] = version;
  return reports::render(std::move(fields));
}

void StoredFormat::read(
    const std::filesystem::path &path,
    llvm::function_ref<bool(const json::Value &, json::Path)> decode) const {
  auto reject = [&](const std::string &cause) {
    return InputError(fmt::format("{}: {}", path.string(), cause));
  };
  llvm::Expected<json::Value> value = json::parse(readText(path));
  if (!value)
    throw reject("not JSON: " + llvm::toString(value.takeError()));
  const json::Object *object = value->getAsObject();
  if (!object || object->getString("format") != llvm::StringRef(name) ||
      !object->getInteger("version"))
    throw reject(fmt::format("not a {} file", name));
  if (*object->getInteger("version") > version)
    throw reject(
        fmt::format("the file has format version {}, and this tilefuzz "
                    "reads up to {}; use a newer tilefuzz",
                    *object->getInteger("version"), version));
  json::Path::Root root("the file");
  if (!decode(*value, root))
    throw reject(llvm::toString(root.getError()));
}

} // namespace tilefuzz::reports
