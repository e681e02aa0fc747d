// Reads and edits lines such as these:
//
//   tilefuzz-known 2
//   mismatch-a2077c19 https://example.org/issues/1
//     # mismatch in ttgir/fuse_nested_loops with for.flatten for.nested
//     record {"finding": {...}, "setup": {...}}
//     | tile 1
//     | launch grid(1) warps(1) stages(1)

#include "harness/store/KnownFile.h"

#include "harness/store/Lock.h"
#include "harness/store/Upgrade.h"
#include "harness/triage/Cause.h"
#include "harness/triage/Signature.h"
#include "program/Text.h"
#include "program/TextFile.h"
#include "reports/Json.h"
#include "reports/Text.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace fs = std::filesystem;
namespace json = llvm::json;

namespace tilefuzz::harness {

static constexpr llvm::StringRef formatName = "tilefuzz-known";
static constexpr int version = 2;
static constexpr const char *pathNote = "known file";
static constexpr const char *relativeNote = "known file, from the folder";
static constexpr const char *textNote = "known file's text";

static std::string textOf(const fs::path &file) {
  std::error_code ignored;
  return fs::exists(file, ignored) ? readText(file) : "";
}

KnownFile::KnownFile(const fs::path &file) : KnownFile(file, textOf(file)) {}

KnownFile::KnownFile(fs::path path, std::string_view text)
    : file(std::move(path)) {
  for (llvm::StringRef rest = text; !rest.empty();
       rest = rest.split('\n').second)
    lines.push_back(rest.split('\n').first.rtrim().str());
  for (size_t index = 0; index < lines.size(); ++index)
    parseLine(index);
  for (Entry &entry : entries)
    parseRepro(entry);
  if (int64_t bare = std::ranges::count(entries, false, [](const Entry &entry) {
        return entry.repro.has_value();
      }))
    remarks.push_back(
        fmt::format("{} has {} without a reproducer. A fresh campaign folder "
                    "cannot recognise a wrong result or a hang without one; "
                    "'findings mark' adds it",
                    file.string(), reports::counted(bare, "finding")));
}

InputError KnownFile::reject(size_t index, std::string_view cause) const {
  return InputError(fmt::format("{}:{}: {}", file.string(), index + 1, cause));
}

void KnownFile::parseLine(size_t index) {
  llvm::StringRef line = lines[index];
  auto [word, rest] = llvm::getToken(line);
  rest = rest.trim();
  if (word.empty())
    return;
  if (word.starts_with("#")) {
    if (llvm::isSpace(line[0]) && !entries.empty() &&
        entries.back().end == index)
      ++entries.back().end;
  } else if (int found = 0; word == formatName) {
    if (rest.getAsInteger(10, found) || found > version)
      throw reject(index, fmt::format("this tilefuzz reads format versions up "
                                      "to {}; use a newer tilefuzz",
                                      version));
    headerLine = index;
  } else if (isFindingId(word)) {
    entries.push_back({word.str(), rest.str(), index, index + 1});
  } else if (entries.empty() ||
             !(word.starts_with("|") || word == "record" || word == "like")) {
    // A folder from elsewhere may name any file, which must not reach a log.
    throw reject(
        index,
        fmt::format("{} is not a finding's id, such as assert-3fa2c1d9",
                    headerLine ? fmt::format("{:?}", reports::oneLine(word))
                               : "its first word"));
  } else {
    // A `like` line of version 1 is no evidence, so it only belongs to its
    // entry.
    Entry &entry = entries.back();
    entry.end = index + 1;
    if (word.starts_with("|"))
      entry.text += line.ltrim().substr(word == "|" ? 2 : 1).str() + "\n";
    if (word != "record")
      return;
    llvm::Expected<json::Value> value = json::parse(rest);
    if (!value)
      throw reject(index, "not JSON: " + llvm::toString(value.takeError()));
    json::Path::Root root("the record");
    json::ObjectMapper mapper(*value, root);
    StoredFinding &stored = entry.record.emplace();
    if (!mapper || !mapper.map("finding", stored.finding) ||
        !mapper.map("setup", stored.setup))
      throw reject(index, llvm::toString(root.getError()));
    stored.finding.id = entry.id;
  }
}

void KnownFile::parseRepro(Entry &entry) const {
  if (!entry.record && entry.text.empty())
    return;
  if (!entry.record || entry.text.empty() || entry.record->finding.keys.empty())
    throw reject(
        entry.begin,
        "its record or its reproducer is missing; delete its lines, and "
        "mark it again");
  try {
    entry.repro = program::parse(entry.text, "its repro");
  } catch (const InputError &error) {
    throw reject(entry.begin, error.what());
  }
}

/// The checkout that holds both may have moved, or only the folder.
static std::optional<fs::path> findChosen(Database &database,
                                          const fs::path &campaign) {
  std::error_code ignored;
  for (const fs::path &place : {campaign / database.note(relativeNote),
                                fs::path(database.note(pathNote))})
    if (fs::is_regular_file(place, ignored))
      return fs::weakly_canonical(place);
  return std::nullopt;
}

static fs::path ownFile(const fs::path &campaign) {
  refuseLink(campaign / "known.txt");
  return campaign / "known.txt";
}

KnownFile KnownFile::of(const fs::path &campaign) {
  std::optional<Database> database = Database::forReading(campaign);
  if (!database || database->note(pathNote).empty())
    return KnownFile(ownFile(campaign));
  if (std::optional<fs::path> chosen = findChosen(*database, campaign))
    return KnownFile(*chosen);
  KnownFile kept(database->note(pathNote), database->note(textNote));
  kept.remarks.push_back(fmt::format(
      "the file of known findings, {}, is gone, so {}",
      reports::oneLine(kept.file.string()),
      kept.lines.empty() ? "the findings that it listed count as new"
                         : "its contents from the start of the run are used"));
  return kept;
}

void KnownFile::choose(Database &database, const fs::path &campaign,
                       const fs::path &file) {
  std::string text = file.empty() ? "" : readText(file);
  // A mistake in it should show now, and not in the morning.
  KnownFile checked(file, text);
  database.setNote(textNote, text);
  database.setNote(relativeNote,
                   file.empty() ? "" : fs::relative(file, campaign).string());
  database.setNote(pathNote, file.empty() ? "" : fs::absolute(file).string());
}

fs::path KnownFile::placeToMark(const fs::path &campaign) {
  std::optional<Database> database = Database::forReading(campaign);
  if (!database || database->note(pathNote).empty())
    return ownFile(campaign);
  std::optional<fs::path> chosen = findChosen(*database, campaign);
  if (!chosen || !KnownFile(*chosen).headerLine)
    throw InputError(fmt::format(
        "the campaign's file of known findings, {}, is gone or does not start "
        "with '{}'; name the file with --known",
        reports::oneLine(database->note(pathNote)), formatName.str()));
  return *chosen;
}

std::vector<Exemplar> KnownFile::exemplars() const {
  std::vector<Exemplar> all;
  for (const Entry &entry : entries)
    if (entry.record && entry.repro)
      all.push_back(upgraded({*entry.record, *entry.repro}));
  return all;
}

bool KnownFile::Entry::isOf(const reports::Finding &finding) const {
  return record ? shareKey(record->finding, finding)
                : llvm::is_contained(finding.keys, id);
}

std::map<std::string, std::string>
KnownFile::linksOf(llvm::ArrayRef<Exemplar> findings) const {
  // In a folder that was fuzzed without this file, no key is an entry's. But a
  // finding may have its very repro, or the error that its id is made from.
  auto isEvidently = [](const Entry &entry, const Exemplar &found) {
    const auto &[finding, setup] = found.stored;
    if (!entry.record || !entry.repro)
      return hasTellingSignature(finding) &&
             entry.id ==
                 findingId(finding.verdict, setup.name, finding.signature);
    return entry.record->setup.name == setup.name &&
           entry.record->finding.signature == finding.signature &&
           entry.record->finding.message == finding.message &&
           print(*entry.repro) == print(found.repro);
  };
  std::map<std::string, std::string> links;
  for (const Entry &entry : entries) {
    bool hasOwn = llvm::any_of(findings, [&](const Exemplar &each) {
      return entry.isOf(each.stored.finding);
    });
    for (const Exemplar &each : findings)
      if (hasOwn ? entry.isOf(each.stored.finding) : isEvidently(entry, each))
        links.emplace(each.stored.finding.id, entry.link);
  }
  return links;
}

/// What tells its bug from others, and nothing of the machine that found it.
static std::string recordOf(StoredFinding stored) {
  reports::Finding &finding = stored.finding;
  finding.hits = 0;
  finding.repro = finding.joinedTo = finding.script = finding.passCommand =
      finding.confirmation = "";
  finding.confirmed = false;
  reports::Setup setup{.name = stored.setup.name,
                       .release = stored.setup.release,
                       .arch = stored.setup.arch,
                       .faults = stored.setup.faults,
                       .device = stored.setup.device,
                       .optimizePtx = stored.setup.optimizePtx,
                       .skip = stored.setup.skip};
  std::string text;
  llvm::raw_string_ostream(text) << json::Value(json::Object{
      {"finding", reports::storedFields(finding)}, {"setup", setup}});
  return text;
}

void KnownFile::save() const {
  // The user's own link to the file stays one.
  storeFile(fs::weakly_canonical(file), llvm::join(lines, "\n") + "\n");
}

static Descriptor lockToEdit(const fs::path &file) {
  std::error_code ignored;
  fs::create_directories(fs::absolute(file).parent_path(), ignored);
  return lockFile(file, /*waits=*/true);
}

void KnownFile::mark(const fs::path &file, const Exemplar &marked,
                     std::string link) {
  const reports::Finding &finding = marked.stored.finding;
  if (llvm::any_of(link, [](char c) { return c == '\n' || c == '\r'; }))
    throw InputError("a link must be one line");
  if (!isFindingId(finding.id))
    throw InputError(fmt::format(
        "{} is not a finding's id; restore the folder's original name",
        finding.id));
  if (standsForBacklog(finding))
    throw InputError(fmt::format("{} is a placeholder for failures that await "
                                 "triage; finish that with 'tilefuzz "
                                 "fuzz --count 0'",
                                 finding.id));

  Descriptor lock = lockToEdit(file);
  KnownFile known(file);
  std::vector<std::string> &lines = known.lines;
  std::string header = fmt::format("{} {}", formatName.str(), version);
  if (known.headerLine)
    lines[*known.headerLine] = header;
  else if (lines.empty())
    lines.push_back(header);
  // Another bug may have the same id, and then keeps its entry.
  auto old = llvm::find_if(known.entries, [&](const Entry &each) {
    return each.id == finding.id && (!each.record || each.isOf(finding));
  });
  auto at = lines.end();
  std::vector<std::string> added = {"  # " +
                                    reports::oneLine(finding.signature)};
  if (old != known.entries.end()) {
    link = link.empty() ? old->link : link;
    for (size_t index = old->begin; index < old->end; ++index)
      if (llvm::StringRef(lines[index]).ltrim().starts_with("#") &&
          !llvm::is_contained(added, lines[index]))
        added.push_back(lines[index]);
    at = lines.erase(lines.begin() + old->begin, lines.begin() + old->end);
  }
  added.insert(added.begin(),
               link.empty() ? finding.id : finding.id + " " + link);
  added.push_back("  record " + recordOf(marked.stored));
  std::string text = print(marked.repro);
  for (llvm::StringRef line : llvm::split(llvm::StringRef(text).rtrim(), '\n'))
    added.push_back(llvm::StringRef("  | " + line.str()).rtrim().str());
  lines.insert(at, added.begin(), added.end());
  known.save();
}

void KnownFile::unmark(const fs::path &file, const reports::Finding &finding) {
  Descriptor lock = lockToEdit(file);
  KnownFile known(file);
  for (const Entry &entry : llvm::reverse(known.entries))
    if (entry.isOf(finding) || (!entry.record && entry.id == finding.id))
      known.lines.erase(known.lines.begin() + entry.begin,
                        known.lines.begin() + entry.end);
  known.save();
}

} // namespace tilefuzz::harness
