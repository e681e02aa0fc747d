// Reads and writes the files of a finding.

#include "harness/triage/FindingFolder.h"

#include "harness/triage/SavedArtifact.h"
#include "harness/triage/Signature.h"
#include "harness/triage/StoredJson.h"
#include "program/Text.h"
#include "reports/BlameWords.h"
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
static constexpr std::string_view listName = ".files";
static constexpr size_t mostDuplicates = 10;

bool standsForBacklog(const reports::Finding &finding) {
  return finding.ran && finding.waiting;
}

bool isBetterRepro(const reports::Finding &one, const reports::Finding &other) {
  auto rank = [](const reports::Finding &finding) {
    return std::tuple(finding.waiting, !finding.minimized, !finding.confirmed,
                      finding.ops);
  };
  return rank(one) < rank(other);
}

std::string nameFor(const program::Program &program) {
  return fmt::format("{:016x}", llvm::xxHash64(print(program)));
}

bool continues(const reports::Setup &now, const reports::Setup &earlier) {
  auto essentials = [](const reports::Setup &setup) {
    return std::tie(setup.name, setup.arch, setup.faults, setup.optimizePtx,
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

std::string FindingFolder::freeId(const fs::path &campaign,
                                  const StoredFinding &stored) {
  std::string plain = findingId(stored.finding.verdict, stored.setup.name,
                                stored.finding.signature);
  std::string id = plain;
  for (int count = 2; FindingFolder(campaign, id).exists(); ++count)
    id = fmt::format("{}-{}", plain, count);
  return id;
}

std::optional<fs::path> FindingFolder::campaign() const {
  fs::path parent = fs::weakly_canonical(repro()).parent_path().parent_path();
  return parent.filename() == "findings" ? std::optional(parent.parent_path())
                                         : std::nullopt;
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
  // Older records have one word for a search that failed and one not yet made.
  if (stored.finding.waiting && stored.finding.blame == reports::unknownBlame)
    stored.finding.blame = reports::undeterminedBlame;
  // A folder that was renamed or copied goes by its own name.
  stored.finding.id =
      fs::weakly_canonical(root / recordName).parent_path().filename();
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
  replaceCase(all);
}

void FindingFolder::copyCase(const FindingFolder &from) const {
  std::map<std::string, std::string> files;
  for (const std::string &file : from.caseFiles())
    files[file] = readFile(from.root / file);
  replaceCase(files);
}

std::vector<std::string> FindingFolder::caseFiles() const {
  std::error_code ignored;
  std::string list =
      fs::exists(root / listName, ignored) ? readFile(root / listName) : "";
  std::vector<std::string> files;
  for (llvm::StringRef file : llvm::split(list, '\n'))
    if (!file.contains('/') && fs::is_regular_file(root / file.str(), ignored))
      files.push_back(file.str());
  return files;
}

void FindingFolder::replaceCase(
    const std::map<std::string, std::string> &files) const {
  std::vector<std::string> earlier = caseFiles();
  for (const auto &[file, contents] : files)
    writeFile(root / file, contents);
  std::error_code ignored;
  for (const std::string &file : earlier)
    if (!files.contains(file))
      fs::remove(root / file, ignored);
  writeFile(root / listName,
            llvm::join(llvm::make_first_range(files), "\n") + "\n");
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
  // Its history is the database's to tell.
  json::Value record = finding;
  for (const char *field : {"state", "first_seen", "last_seen", "link"})
    record.getAsObject()->erase(field);
  writeFile(root / recordName,
            format.render(json::Object{{"finding", std::move(record)},
                                       {"setup", stored.setup}}));
}

} // namespace tilefuzz::harness
