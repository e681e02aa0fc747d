// Keeps `capabilities.json`: per target and architecture, the features that no
// campaign has seen supported.

#include "harness/store/Capabilities.h"

#include "program/Text.h"
#include "reports/StoredJson.h"

namespace json = llvm::json;

namespace tilefuzz::harness {

static constexpr reports::StoredFormat format{"tilefuzz-capabilities", 1};

std::map<std::string, std::string>
findLostCapabilities(const std::filesystem::path &out,
                     const reports::Setup &setup, const TargetInfo &info) {
  std::filesystem::path path = out / "capabilities.json";
  std::map<std::string, std::vector<std::string>> neverSeen;
  int language = 1;
  std::error_code ignored;
  if (std::filesystem::exists(path, ignored))
    format.read(path, [&](const json::Value &value, json::Path at) {
      json::ObjectMapper fields(value, at);
      return fields && fields.map("unsupported", neverSeen) &&
             fields.mapOptional("language", language);
    });
  // A record from an older language says nothing of the features since.
  if (language < program::formatVersion)
    neverSeen.clear();

  auto [record, isFirst] = neverSeen.try_emplace(setup.name + " " + setup.arch);
  std::map<std::string, std::string> lost;
  std::vector<std::string> stillUnseen;
  for (const auto &[feature, reason] : info.unsupported)
    if (isFirst || llvm::is_contained(record->second, feature))
      stillUnseen.push_back(feature);
    else
      lost[feature] = reason;
  record->second = std::move(stillUnseen);

  json::Object targets;
  for (const auto &[target, features] : neverSeen)
    targets[target] = features;
  storeFile(path,
            format.render(json::Object{{"language", program::formatVersion},
                                       {"unsupported", std::move(targets)}}));
  return lost;
}

} // namespace tilefuzz::harness
