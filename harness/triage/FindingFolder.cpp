// Reads and writes the files of a finding.

#include "harness/triage/FindingFolder.h"

#include "harness/triage/SavedArtifact.h"
#include "harness/triage/StoredJson.h"
#include "program/Error.h"
#include "program/Text.h"
#include "reports/Json.h"
#include "reports/Markdown.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

namespace fs = std::filesystem;
namespace json = llvm::json;

namespace tilefuzz::harness {

static constexpr StoredFormat format{"tilefuzz-finding", 1};
static constexpr std::string_view recordName = "finding.json";
static constexpr size_t mostDuplicates = 10;

std::string nameFor(const program::Program &program) {
  return fmt::format("{:016x}", llvm::xxHash64(print(program)));
}

bool continues(const reports::Setup &now, const reports::Setup &earlier) {
  auto essentials = [](const reports::Setup &setup) {
    return std::tie(setup.target, setup.arch, setup.faults, setup.optimizePtx,
                    setup.skip);
  };
  return essentials(now) == essentials(earlier);
}

std::vector<FindingFolder> FindingFolder::allIn(const fs::path &campaign) {
  std::vector<FindingFolder> folders;
  for (const fs::path &path : listDirectory(campaign / "findings"))
    if (FindingFolder(path).exists())
      folders.emplace_back(path);
  return folders;
}

bool FindingFolder::claim() const {
  std::error_code error;
  fs::create_directories(root.parent_path(), error);
  bool isNew = !error && fs::create_directory(root, error);
  if (error)
    throw EnvironmentError(
        fmt::format("cannot make {}: {}", root.string(), error.message()));
  return isNew;
}

void FindingFolder::remove() const {
  std::error_code ignored;
  fs::remove_all(root, ignored);
}

bool FindingFolder::exists() const {
  std::error_code ignored;
  return fs::exists(root / recordName, ignored);
}

std::vector<fs::path> FindingFolder::duplicates() const {
  std::vector<fs::path> files = listDirectory(root / "duplicates");
  std::erase_if(files, [](auto &file) { return file.extension() != ".tile"; });
  return files;
}

StoredFinding FindingFolder::load() const {
  StoredFinding stored;
  format.read(root / recordName, [&](const json::Value &value, json::Path at) {
    json::ObjectMapper mapper(value, at);
    return mapper.map("finding", stored.finding) &&
           mapper.map("setup", stored.setup);
  });
  stored.finding.repro = repro();
  return stored;
}

void FindingFolder::saveCase(
    const Rig &rig, const program::Program &originalProgram,
    const FailingCase &smallest,
    const std::map<std::string, std::string> &files) const {
  const Trial &trial = smallest.trial;
  std::map<std::string, std::string> all = files;
  all[original().filename()] = print(originalProgram);
  all[repro().filename()] = print(smallest.program);
  all["log.txt"] = trial.log.empty() ? trial.message + "\n" : trial.log;
  if (trial.artifact) {
    all["minimal.ptx"] = trial.artifact->ptx;
    all[std::string("minimal").append(artifactSuffix)] =
        SavedArtifact::from(rig, smallest.program, *trial.artifact).render();
  }
  // Only what an earlier case wrote goes, and nothing that a user added.
  static constexpr std::string_view listName = ".files";
  std::error_code ignored;
  std::string earlier =
      fs::exists(root / listName, ignored) ? readFile(root / listName) : "";
  for (const auto &[file, contents] : all)
    writeFile(root / file, contents);
  for (llvm::StringRef file : llvm::split(earlier, '\n'))
    if (!file.empty() && !file.contains('/') && !all.contains(file.str()))
      fs::remove(root / file.str(), ignored);
  writeFile(root / listName,
            llvm::join(llvm::make_first_range(all), "\n") + "\n");
}

void FindingFolder::saveDuplicate(const program::Program &program) const {
  if (duplicates().size() < mostDuplicates)
    writeFile(root / "duplicates" / (nameFor(program) + ".tile"),
              print(program));
}

void FindingFolder::saveRecord(const StoredFinding &stored) const {
  // The folder may be moved, so the record holds no path to it.
  reports::Finding finding = stored.finding;
  finding.repro = repro().filename();
  auto quote = [&](const std::string &file) {
    std::error_code ignored;
    fs::path path = root / fs::path(file).filename();
    return fs::is_regular_file(path, ignored) ? readFile(path) : "";
  };
  writeFile(report(), bugReport(finding, stored.setup,
                                {quote(finding.repro), quote(finding.script),
                                 quote("log.txt")}));
  writeFile(root / recordName,
            format.render(
                json::Object{{"finding", finding}, {"setup", stored.setup}}));
}

} // namespace tilefuzz::harness
