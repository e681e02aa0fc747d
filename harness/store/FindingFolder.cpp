// Reads and writes the files of a finding.

#include "harness/store/FindingFolder.h"

#include "harness/run/SavedArtifact.h"
#include "harness/run/WrongTile.h"
#include "harness/store/Upgrade.h"
#include "harness/triage/Signature.h"
#include "program/Error.h"
#include "program/Text.h"
#include "program/TextFile.h"
#include "reports/BlameWords.h"
#include "reports/Json.h"
#include "reports/Markdown.h"
#include "reports/StoredJson.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/xxhash.h>

#include <random>

namespace fs = std::filesystem;
namespace json = llvm::json;

namespace tilefuzz::harness {

static constexpr reports::StoredFormat format{"tilefuzz-finding", 1};
static constexpr std::string_view recordName = "finding.json";
static constexpr std::string_view reportName = "report.md";
static constexpr std::string_view draftSuffix = ".draft";
static constexpr std::string_view ptxName = "minimal.ptx";
static constexpr std::string_view auditedName = "audited.txt";
static constexpr size_t mostDuplicates = 10;

static std::string artifactName() {
  return std::string("minimal").append(artifactSuffix);
}

bool standsForBacklog(const reports::Finding &finding) {
  return finding.ran && finding.waiting;
}

program::Program readStoredCase(const fs::path &file) {
  refuseLink(file);
  return program::parse(readText(file), file.string());
}

std::string freshKey() {
  std::random_device entropy;
  return fmt::format("{:08x}{:08x}", entropy(), entropy());
}

bool shareKey(const reports::Finding &one, const reports::Finding &other) {
  return llvm::any_of(one.keys, [&](const std::string &key) {
    return llvm::is_contained(other.keys, key);
  });
}

void addKeys(reports::Finding &finding, const reports::Finding &from) {
  for (const std::string &key : from.keys)
    if (!llvm::is_contained(finding.keys, key))
      finding.keys.push_back(key);
}

bool isFindingId(llvm::StringRef text) {
  static const llvm::Regex number("^(-[0-9a-f]+)+$");
  return llvm::any_of(program::verdictTable, [&](const auto &row) {
    llvm::StringRef rest = text;
    return rest.consume_front(row.name) && number.match(rest);
  });
}

std::string nameFor(const program::Program &program) {
  return fmt::format("{:016x}", llvm::xxHash64(print(program)));
}

bool continuesOnAnyArch(const reports::Setup &now,
                        const reports::Setup &earlier) {
  auto essentials = [](const reports::Setup &setup) {
    return std::tie(setup.name, setup.faults, setup.optimizePtx, setup.skip);
  };
  return essentials(now) == essentials(earlier);
}

bool continues(const reports::Setup &now, const reports::Setup &earlier) {
  return now.arch == earlier.arch && continuesOnAnyArch(now, earlier);
}

std::vector<FindingFolder> FindingFolder::allIn(const fs::path &campaign) {
  std::vector<FindingFolder> folders;
  for (const fs::path &path : listDirectory(campaign / "findings"))
    if (path.extension() != draftSuffix &&
        (FindingFolder(path).exists() ||
         isFindingId(path.filename().string()))) {
      refuseLink(path);
      folders.emplace_back(path);
    }
  return folders;
}

std::string FindingFolder::freeId(const fs::path &campaign,
                                  const StoredFinding &stored) {
  const auto &[finding, setup] = stored;
  std::string plain =
      isFindingId(finding.id)
          ? finding.id
          : findingId(finding.verdict, setup.name, finding.signature);
  std::string id = plain;
  std::error_code ignored;
  for (int count = 2; fs::exists(campaign / "findings" / id, ignored); ++count)
    id = fmt::format("{}-{}", plain, count);
  return id;
}

std::optional<fs::path> FindingFolder::campaign() const {
  fs::path parent = fs::weakly_canonical(repro()).parent_path().parent_path();
  return parent.filename() == "findings" ? std::optional(parent.parent_path())
                                         : std::nullopt;
}

fs::path FindingFolder::report() const { return root / reportName; }

void FindingFolder::remove() const {
  std::error_code ignored;
  fs::remove_all(root, ignored);
}

bool FindingFolder::exists() const {
  std::error_code ignored;
  return fs::exists(root / recordName, ignored);
}

std::vector<fs::path> FindingFolder::duplicates() const {
  refuseLink(root / "duplicates");
  std::vector<fs::path> files = listDirectory(root / "duplicates");
  std::erase_if(files, [](const fs::path &file) {
    return file.extension() != ".tile" || !isPlainFile(file);
  });
  return files;
}

std::set<std::string> FindingFolder::audited() const {
  std::string text =
      isPlainFile(root / auditedName) ? readFile(root / auditedName) : "";
  std::set<std::string> traits;
  for (llvm::StringRef line : llvm::split(text, '\n'))
    if (!line.empty())
      traits.insert(line.str());
  return traits;
}

void FindingFolder::addAudited(std::set<std::string> traits) const {
  traits.merge(audited());
  writeFile(root / auditedName, llvm::join(traits, "\n") + '\n');
}

StoredFinding FindingFolder::load() const {
  for (const fs::path &path :
       {root / recordName, repro(), original(), root / "duplicates"})
    refuseLink(path);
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
  // A record without keys was listed as known by its id.
  if (stored.finding.keys.empty())
    stored.finding.keys = {stored.finding.id};
  return stored;
}

Exemplar FindingFolder::loadWithRepro() const {
  return upgraded({load(), readStoredCase(repro())});
}

std::vector<SavedCase> FindingFolder::cases() const {
  std::vector<SavedCase> all;
  for (const fs::path &file :
       llvm::concat<fs::path>(std::vector{repro(), original()}, duplicates()))
    all.push_back({file, readStoredCase(file)});
  return all;
}

void FindingFolder::create(
    llvm::function_ref<void(const FindingFolder &)> fill) const {
  FindingFolder draft(root.string().append(draftSuffix));
  draft.remove();
  fill(draft);
  storeRename(draft.root, root);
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
    all[std::string(ptxName)] = trial.artifact->ptx;
    all[artifactName()] =
        SavedArtifact::from(rig, smallest.program, *trial.artifact).render();
  }
  replaceCase(all);
}

void FindingFolder::copyCase(const FindingFolder &from) const {
  std::map<std::string, std::string> files;
  for (const fs::path &file : listDirectory(from.root))
    if (std::string name = file.filename();
        isPlainFile(file) && name != recordName && name != reportName)
      files[name] = readFile(file);
  replaceCase(files);
}

/// Only a case that awaits triage is ever replaced, and that has no exhibits.
void FindingFolder::replaceCase(
    const std::map<std::string, std::string> &files) const {
  for (const auto &[file, contents] : files)
    storeFile(root / file, contents);
  std::error_code ignored;
  for (const std::string &file :
       {std::string(ptxName), artifactName(), std::string(wrongTileName)})
    if (!files.contains(file))
      fs::remove(root / file, ignored);
}

void FindingFolder::saveDuplicate(const program::Program &program) const {
  if (duplicates().size() < mostDuplicates)
    storeFile(root / "duplicates" / (nameFor(program) + ".tile"),
              print(program));
}

void FindingFolder::saveRecord(const StoredFinding &stored) const {
  // The folder may be moved, so the record holds no path to it.
  reports::Finding finding = stored.finding;
  finding.repro = repro().filename();
  auto quote = [&](const std::string &file) {
    fs::path path = root / fs::path(file).filename();
    return isPlainFile(path) ? readFile(path) : "";
  };
  storeFile(report(), bugReport(finding, stored.setup,
                                {quote(finding.repro), quote(finding.script),
                                 quote("log.txt")}));
  storeFile(root / recordName, format.render(json::Object{
                                   {"finding", reports::storedFields(finding)},
                                   {"setup", stored.setup}}));
}

} // namespace tilefuzz::harness
