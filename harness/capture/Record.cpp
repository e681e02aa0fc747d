// Reads the files that the hook leaves in the spool folder.

#include "harness/capture/Record.h"

#include "harness/targets/triton/OwnIr.h"
#include "harness/workers/Files.h"
#include "reports/StoredJson.h"
#include "reports/Text.h"

namespace fs = std::filesystem;
namespace json = llvm::json;

namespace tilefuzz::harness::capture {

static constexpr reports::StoredFormat format{"tilefuzz-launch", 1};

// NOLINTBEGIN(misc-use-internal-linkage): LLVM finds these by their arguments.
bool fromJSON(const json::Value &value, Storage &storage, json::Path at) {
  json::ObjectMapper mapper(value, at);
  std::optional<std::string> file;
  if (!mapper || !mapper.map("size", storage.size) ||
      !mapper.map("file", file) ||
      !mapper.map("starts_late", storage.startsLate))
    return false;
  storage.file = file.value_or("");
  return true;
}

bool fromJSON(const json::Value &value, Argument &argument, json::Path at) {
  json::ObjectMapper mapper(value, at);
  std::string dtype;
  if (!mapper || !mapper.map("name", argument.name) ||
      !mapper.map("storage", argument.storage) ||
      !mapper.mapOptional("offset", argument.offset) ||
      !mapper.mapOptional("dtype", dtype) ||
      !mapper.mapOptional("value", argument.value))
    return false;
  argument.dtype = program::dtypeNamed(dtype);
  return true;
}
// NOLINTEND(misc-use-internal-linkage)

std::vector<fs::path> filesIn(const fs::path &spool,
                              std::string_view extension) {
  std::vector<fs::path> files = listDirectory(spool);
  std::erase_if(files,
                [&](auto &file) { return file.extension() != extension; });
  return files;
}

Record readRecord(const fs::path &file) {
  Record record;
  program::Launch &launch = record.launch;
  std::vector<int> grid;
  format.read(file, [&](const json::Value &value, json::Path at) {
    json::ObjectMapper mapper(value, at);
    if (const json::Object *options = value.getAsObject()->getObject("options"))
      record.settings = triton::settingsIn(*options);
    return mapper.map("name", record.name) && mapper.map("ir", record.ir) &&
           mapper.map("label", record.label) &&
           mapper.map("script", record.script) && mapper.map("grid", grid) &&
           mapper.map("warps", launch.warps) &&
           mapper.map("stages", launch.stages) &&
           mapper.map("ctas", launch.ctas) && mapper.map("arch", record.arch) &&
           mapper.map("python", record.python) &&
           mapper.map("caller", record.caller) &&
           mapper.map("arguments", record.arguments) &&
           mapper.map("storages", record.storages) &&
           mapper.map("notes", record.notes) &&
           mapper.map("is_stale", record.isStale) &&
           mapper.map("only_compiles", record.onlyCompiles);
  });
  for (auto [extent, given] : llvm::zip(launch.grid, grid))
    extent = std::max(given, 1);
  // To Triton, 0 stages are as few as 1.
  launch.stages = std::max(launch.stages, 1);
  for (Storage &storage : record.storages)
    if (!storage.file.empty())
      storage.file = file.parent_path() / storage.file;

  if (fs::path report = fs::path(file).replace_extension(".incident");
      fs::exists(report))
    record.incident = readFile(report);
  fs::path refusal = fs::path(file).replace_extension(".refusal");
  record.isRefused = fs::exists(refusal);
  fs::path end =
      record.isRefused ? refusal : fs::path(file).replace_extension(".end");
  record.failure = fs::exists(end) ? reports::oneLine(readFile(end))
                                   : "the program ended during this launch";
  return record;
}

std::vector<Problem> problemsIn(const fs::path &spool) {
  using Kind = Problem::Kind;
  std::vector<Problem> problems;
  for (auto [kind, suffix] : {std::pair(Kind::Unsaved, ".problem"),
                              {Kind::Limit, ".limit"},
                              {Kind::Choice, ".choice"}})
    for (const fs::path &file : filesIn(spool, suffix))
      problems.push_back({kind, reports::oneLine(readFile(file))});
  std::ranges::sort(problems, {}, &Problem::text);
  return problems;
}

} // namespace tilefuzz::harness::capture
