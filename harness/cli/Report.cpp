// `tilefuzz report`.

#include "harness/campaign/History.h"
#include "harness/cli/Commands.h"
#include "harness/cli/Console.h"
#include "harness/triage/WrongTile.h"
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
  std::error_code ignored;
  if (!fs::is_regular_file(fs::symlink_status(path, ignored)))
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
  std::error_code ignored;
  try {
    if (fs::exists(folder / wrongTileName, ignored))
      entry.wrongTile = loadWrongTile(folder / wrongTileName);
  } catch (const InputError &error) {
    notices.emplace_back(error.what());
  }
  return entry;
}

static reports::Digest readDigest(const std::vector<std::string> &campaigns) {
  std::vector<reports::Source> sources;
  std::vector<std::string> notices;
  std::set<fs::path> seen;
  for (const std::string &campaign : campaigns) {
    std::error_code error;
    if (!seen.insert(fs::canonical(campaign, error)).second && !error)
      continue;
    History history = readHistory(campaign);
    llvm::append_range(notices, history.notices);
    reports::Source &source = sources.emplace_back(std::move(history.nights));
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
        reports::isReportPage(excerpt(file)))
      fs::remove(file, ignored);
}

ExitStatus reportCommand(const Arguments &arguments) {
  reports::Digest digest = readDigest(arguments.paths);
  showNotices(digest.notices);
  fs::path out = arguments.output.empty()
                     ? fs::path(arguments.paths.at(0)) / "report"
                     : fs::path(arguments.output);
  std::string json = reports::render(digest);
  writeFindingPages(digest, out / "findings");
  writeFile(out / "report.json", json);
  writeFile(out / "junit.xml", junit(digest));
  writeFile(out / "summary.md", markdown(digest));
  writeFile(out / "index.html", overviewPage(digest));
  emitResult(arguments.json ? json
                            : fmt::format("{}: {}\n", digest.headline(),
                                          (out / "index.html").string()));
  return ExitStatus::Clean;
}

} // namespace tilefuzz::harness
