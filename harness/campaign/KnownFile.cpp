// Reads and edits lines such as these:
//
//   tilefuzz-known 1
//   mismatch-a2077c19 https://example.org/issues/1
//     # mismatch in ttgir/fuse_nested_loops with for.flatten for.nested
//     like triton mismatch fuse_nested_loops for.flatten for.nested for|while

#include "harness/campaign/KnownFile.h"

#include "harness/triage/Recognition.h"
#include "harness/triage/Signature.h"
#include "program/Analysis.h"
#include "program/Error.h"
#include "program/Text.h"
#include "reports/Text.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace fs = std::filesystem;

namespace tilefuzz::harness {

static constexpr llvm::StringRef formatName = "tilefuzz-known";
static constexpr int version = 1;
static constexpr const char *noteName = "known file";
static constexpr llvm::StringRef noCure = "-";

fs::path KnownFile::of(const fs::path &campaign) {
  std::optional<Database> database = Database::forReading(campaign);
  std::string chosen = database ? database->note(noteName) : "";
  return chosen.empty() ? campaign / "known.txt" : fs::path(chosen);
}

void KnownFile::choose(Database &database, const fs::path &file) {
  if (!file.empty())
    readFile(file);
  database.setNote(noteName, file.empty() ? "" : fs::absolute(file).string());
}

KnownFile::KnownFile(fs::path path) : file(std::move(path)) {
  std::error_code ignored;
  std::string text = fs::exists(file, ignored) ? readFile(file) : "";
  llvm::StringRef rest = text;
  rest.consume_front("\xEF\xBB\xBF");
  while (!rest.empty()) {
    lines.push_back(rest.split('\n').first.rtrim().str());
    rest = rest.split('\n').second;
  }
  parse();
}

void KnownFile::parse() {
  entries.clear();
  for (auto [index, line] : llvm::enumerate(lines)) {
    auto reject = [&](std::string_view cause) {
      return InputError(
          fmt::format("{}:{}: {}", file.string(), index + 1, cause));
    };
    llvm::SmallVector<llvm::StringRef> words;
    llvm::SplitString(line, words);
    if (words.empty())
      continue;
    if (llvm::isSpace(line[0]) && !entries.empty() &&
        entries.back().end == index)
      entries.back().end = index + 1;
    if (words[0].starts_with("#"))
      continue;

    if (int found = 0; words[0] == formatName) {
      if (words.size() != 2 || words[1].getAsInteger(10, found) ||
          found > version)
        throw reject(fmt::format("this tilefuzz reads format versions up to "
                                 "{}; use a newer tilefuzz",
                                 version));
    } else if (words[0] == "like") {
      if (entries.empty() || words.size() < 4 ||
          !program::verdictNamed(words[2]))
        throw reject("expected 'like TARGET VERDICT CURE FEATURE...', under a "
                     "finding's id");
      entries.back().target = words[1];
      entries.back().likeness = {.verdict = *program::verdictNamed(words[2]),
                                 .minimized = true,
                                 .ran = true,
                                 .cure =
                                     words[3] == noCure ? "" : words[3].str(),
                                 .trigger = {words.begin() + 4, words.end()}};
    } else if (program::verdictNamed(words[0].rsplit('-').first) ||
               program::verdictNamed(
                   words[0].rsplit('-').first.rsplit('-').first)) {
      llvm::StringRef link =
          llvm::StringRef(line).ltrim().drop_front(words[0].size()).trim();
      entries.push_back({.id = words[0].str(),
                         .link = link.str(),
                         .begin = index,
                         .end = index + 1});
    } else {
      throw reject(fmt::format("{:?} is not a finding's id, such as "
                               "assert-3fa2c1d9",
                               words[0].str()));
    }
  }
}

std::optional<std::string>
KnownFile::linkOf(const StoredFinding &stored) const {
  const auto &[finding, setup] = stored;
  std::string plainId =
      findingId(finding.verdict, setup.name, finding.signature);
  for (const Entry &entry : entries)
    if (entry.id == finding.id || entry.id == plainId)
      return entry.link;
  // The id of a wrong result rests on where its reduction happened to end.
  std::optional<Features> present;
  for (const Entry &entry : entries) {
    if (entry.target != setup.name || !finding.ran || !finding.minimized)
      continue;
    if (!present)
      present = features(program::parseFile(finding.repro));
    reports::Finding likeness = entry.likeness;
    likeness.gpuOnly = finding.gpuOnly;
    if (covers(likeness, finding, *present))
      return entry.link;
  }
  return std::nullopt;
}

void KnownFile::replace(const std::string &id,
                        const std::vector<std::string> &with) {
  if (lines.empty())
    lines.push_back(fmt::format("{} {}", formatName.str(), version));
  auto old = llvm::find_if(entries, [&](auto &each) { return each.id == id; });
  auto at = old == entries.end() ? lines.end()
                                 : lines.erase(lines.begin() + old->begin,
                                               lines.begin() + old->end);
  lines.insert(at, with.begin(), with.end());
  parse();
  writeFile(file, llvm::join(lines, "\n") + "\n");
}

void KnownFile::mark(const StoredFinding &stored, const std::string &link) {
  const reports::Finding &finding = stored.finding;
  if (llvm::any_of(link, [](char c) { return c == '\n' || c == '\r'; }))
    throw InputError("a link must be one line");
  if (finding.ran && finding.waiting)
    throw InputError(fmt::format(
        "{} stands for failures that await triage; finish that with 'tilefuzz "
        "fuzz --count 0'",
        finding.id));
  std::vector<std::string> entry = {
      link.empty() ? finding.id : finding.id + " " + link,
      "  # " + reports::oneLine(finding.signature)};
  if (finding.ran && !finding.trigger.empty() &&
      llvm::none_of(stored.setup.name, llvm::isSpace))
    entry.push_back(fmt::format(
        "  like {} {} {} {}", stored.setup.name, name(finding.verdict),
        finding.cure.empty() ? noCure.str() : finding.cure,
        fmt::join(finding.trigger, " ")));
  replace(finding.id, entry);
}

void KnownFile::unmark(const std::string &id) { replace(id, {}); }

} // namespace tilefuzz::harness
