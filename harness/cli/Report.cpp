// `tilefuzz report`.

#include "harness/cli/Commands.h"
#include "harness/cli/Console.h"
#include "harness/cli/Outputs.h"
#include "harness/run/WrongTile.h"
#include "harness/store/History.h"
#include "harness/workers/Files.h"
#include "program/Error.h"
#include "reports/Json.h"
#include "reports/Summaries.h"
#include "reports/html/Html.h"

#include <fmt/format.h>

#include <fstream>
#include <set>

namespace fs = std::filesystem;

namespace tilefuzz::harness {

/// Empty if there is no such file. A link is not followed, since a finding may
/// come from anyone and its report may be published.
static std::string excerpt(const fs::path &path) {
  static constexpr size_t longest = 64 << 10;
  if (!isPlainFile(path))
    return "";
  std::string text(longest + 1, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(text.data(), std::ssize(text));
  if (file.gcount() <= longest)
    return text.substr(0, file.gcount());
  return text + "\n... (the whole text is in the finding's folder)";
}

static reports::Entry readEntry(StoredFinding stored,
                                std::vector<std::string> &notices) {
  reports::Entry entry{std::move(stored.finding), std::move(stored.setup)};
  fs::path folder = fs::path(entry.finding.repro).parent_path();
  entry.quotes = {excerpt(entry.finding.repro),
                  excerpt(folder / fs::path(entry.finding.script).filename()),
                  excerpt(folder / "log.txt")};
  entry.source = excerpt(folder / "kernel.py");
  try {
    if (isPlainFile(folder / wrongTileName))
      entry.wrongTile = loadWrongTile(folder / wrongTileName);
  } catch (const InputError &error) {
    notices.emplace_back(error.what());
  }
  return entry;
}

static reports::Digest readDigest(const std::vector<std::string> &campaigns,
                                  bool &isDamaged) {
  std::vector<reports::Source> sources;
  std::vector<std::string> notices;
  std::set<fs::path> seen;
  for (const std::string &campaign : campaigns) {
    std::error_code error;
    if (!seen.insert(fs::canonical(campaign, error)).second && !error)
      continue;
    History history = readHistory(campaign);
    llvm::append_range(notices, history.notices);
    isDamaged |= !history.damage.empty();
    showNotices(history.damage);
    reports::Outcome outcome = history.lastNight();
    for (std::string &problem : outcome.problems)
      problem.insert(0, campaigns.size() > 1 ? campaign + ": " : "");
    reports::Source &source = sources.emplace_back(reports::Source{
        .runs = std::move(history.nights), .outcome = std::move(outcome)});
    for (StoredFinding &stored : history.findings)
      source.entries.push_back(readEntry(std::move(stored), notices));
  }
  return reports::digest(std::move(sources), std::move(notices));
}

/// Removes the pages of findings that have gone, and nothing else.
static void writeFindingPages(const reports::Digest &digest,
                              const fs::path &folder) {
  std::set<fs::path> written;
  for (const reports::Entry &entry : digest.entries) {
    writeFile(folder / entry.page, findingPage(entry));
    written.insert(folder / entry.page);
  }
  std::error_code ignored;
  for (const fs::path &file : listDirectory(folder))
    if (file.extension() == ".html" && !written.contains(file) &&
        llvm::StringRef(excerpt(file)).contains(reports::generatorTag))
      fs::remove(file, ignored);
}

/// Before anything is written. A link is replaced, so what it leads to is safe.
static void refuseForeignFiles(const reports::Digest &digest,
                               const fs::path &out) {
  std::vector<std::pair<fs::path, std::string_view>> marks = {
      {out / "report.json", "\"tilefuzz-report\""},
      {out / "junit.xml", junitMark},
      {out / "summary.md", "## tilefuzz: "},
      {out / "index.html", reports::generatorTag}};
  for (const reports::Entry &entry : digest.entries)
    marks.emplace_back(out / "findings" / entry.page, reports::generatorTag);
  refuseLink(out / "findings");
  for (const auto &[file, mark] : marks)
    if (isPlainFile(file))
      refuseForeignFile(file, mark);
}

ExitStatus reportCommand(const Arguments &arguments) {
  bool isDamaged = false;
  reports::Digest digest = readDigest(arguments.paths, isDamaged);
  showNotices(digest.notices);
  fs::path out = arguments.output;
  if (out.empty())
    refuseLink(out = fs::path(arguments.paths.at(0)) / "report");
  refuseForeignFiles(digest, out);
  std::string json = reports::render(digest);
  writeFindingPages(digest, out / "findings");
  writeFile(out / "report.json", json);
  writeFile(out / "junit.xml", junit(digest));
  writeFile(out / "summary.md", markdown(digest));
  writeFile(out / "index.html", overviewPage(digest));
  emitResult(arguments.json ? json
                            : fmt::format("{}: {}\n{}", digest.headline(),
                                          (out / "index.html").string(),
                                          summary(digest.outcome)));
  // A job goes on to publish the report, and that most of all after a failure.
  return isDamaged ? ExitStatus::BadInput : ExitStatus::Clean;
}

} // namespace tilefuzz::harness
