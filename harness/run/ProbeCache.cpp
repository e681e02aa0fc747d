// A file is a line with the checksum of the state and of the rest, then JSON.

#include "harness/run/ProbeCache.h"

#include "harness/workers/Files.h"
#include "program/Error.h"
#include "program/TextFile.h"

#include <fmt/format.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/xxhash.h>

#include <sys/stat.h>

namespace fs = std::filesystem;
namespace json = llvm::json;

namespace tilefuzz::harness {

using Kind = ProbeResult::Kind;

static constexpr const char *ownProgram = "/proc/self/exe";

/// Empty if the user has none.
static fs::path cacheFolder() {
  for (auto [variable, beneath] : {std::pair("TILEFUZZ_CACHE", "probes"),
                                   {"XDG_CACHE_HOME", "tilefuzz/probes"},
                                   {"HOME", ".cache/tilefuzz/probes"}})
    if (const char *value = std::getenv(variable); value && *value)
      return fs::path(value) / beneath;
  return {};
}

static std::string digestOf(const std::string &text) {
  return fmt::format("{:016x}", llvm::xxh3_64bits(text));
}

std::string stampOfProgram(const std::string &name) {
  auto path = llvm::sys::findProgramByName(name);
  struct stat status = {};
  if (!path || stat(path->c_str(), &status) != 0)
    return "";
  return fmt::format("{} {} {} {}.{}", *path, status.st_ino, status.st_size,
                     status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

static bool fromJSON(const json::Value &value, ProbeResult &result,
                     json::Path path) {
  json::ObjectMapper mapper(value, path);
  int kind = 0;
  bool isWhole =
      mapper && mapper.map("kind", kind) && mapper.map("reason", result.reason);
  result.kind = static_cast<Kind>(kind);
  return isWhole;
}

static std::map<std::string, ProbeResult> load(const fs::path &file,
                                               const std::string &state) {
  if (!isPlainFile(file))
    return {};
  std::string text;
  try {
    text = readFile(file);
  } catch (const InputError &) {
    return {};
  }
  auto [checksum, body] = llvm::StringRef(text).split('\n');
  if (checksum != digestOf(state + body.str()))
    return {};
  using Results = std::map<std::string, ProbeResult>;
  return llvm::expectedToOptional(json::parse<Results>(body))
      .value_or(Results());
}

ProbeCache::ProbeCache(std::string_view subject, std::string_view given) {
  std::string build = stampOfProgram(ownProgram);
  fs::path folder = cacheFolder();
  if (build.empty() || folder.empty())
    return;
  // Two installations do not take turns in one file.
  std::error_code ignored;
  file = folder /
         digestOf(fmt::format(
             "{} {}", fs::read_symlink(ownProgram, ignored).string(), subject));
  state = fmt::format("{} {} {}", build, subject, given);
  earlier = load(file, state);
}

ProbeResult ProbeCache::recall(const std::string &name,
                               llvm::function_ref<ProbeResult()> probe) {
  auto found = earlier.find(name);
  bool isKnown = found != earlier.end();
  if (isKnown && found->second.kind <= Kind::Lacks)
    return results[name] = found->second;
  ProbeResult result = probe();
  if (!isKnown || found->second.kind != result.kind) {
    earlier.clear();
    hasChanged = true;
  }
  return results[name] = result;
}

void ProbeCache::save() const {
  if (file.empty() || !hasChanged)
    return;
  json::Object rows;
  for (const auto &[name, result] : results)
    rows[name] = json::Object{{"kind", int(result.kind)},
                              {"reason", validText(result.reason)}};
  std::string body;
  llvm::raw_string_ostream(body) << json::Value(std::move(rows)) << '\n';
  try {
    writeFile(file, digestOf(state + body) + "\n" + body);
  } catch (const EnvironmentError &) {
    return;
  }
}

} // namespace tilefuzz::harness
