// The schema, its version, and the lock on a campaign's folder.

#include "harness/store/Database.h"

#include "harness/store/Lock.h"
#include "program/Error.h"
#include "reports/Json.h"

#include <fmt/format.h>

namespace fs = std::filesystem;

namespace tilefuzz::harness {

static constexpr std::string_view fileName = "campaign.db";
static constexpr int64_t version = 1;
static constexpr std::array schema = {
    "CREATE TABLE runs (id TEXT PRIMARY KEY, night INTEGER NOT NULL, started "
    "TEXT NOT NULL, ended INTEGER NOT NULL, sequence TEXT NOT NULL, position "
    "INTEGER NOT NULL, summary TEXT NOT NULL)",
    "CREATE TABLE sightings (run TEXT NOT NULL REFERENCES runs, finding TEXT "
    "NOT NULL, hits INTEGER NOT NULL, version TEXT NOT NULL)",
    "CREATE INDEX sightings_by_run ON sightings (run)",
    "CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    "PRAGMA user_version = 1"};

/// All that is written to or read from by name. `FindingFolder` looks further.
static void refuseLinks(const fs::path &campaign) {
  for (const char *entry :
       {"campaign.db", "campaign.db-journal", ".lock", "capabilities.json",
        "findings", "backlog", "unconfirmed", "regressions", "corpus",
        "artifacts"})
    refuseLink(campaign / entry);
}

static Descriptor lockFolder(const fs::path &campaign) {
  std::error_code ignored;
  fs::create_directories(campaign, ignored);
  Descriptor lock = lockFile(campaign / ".lock", /*waits=*/false);
  if (!lock.isOpen())
    throw EnvironmentError(
        fmt::format("another campaign is running in {}; wait for it, or give "
                    "this one its own --out and merge them later",
                    campaign.string()));
  return lock;
}

int64_t Database::checkedVersion() {
  auto found = std::get<int64_t>(sqlite.run("PRAGMA user_version")[0][0]);
  if (found > version)
    throw InputError(fmt::format("{} has format version {}, and this tilefuzz "
                                 "reads up to {}; use a newer tilefuzz",
                                 sqlite.path().string(), found, version));
  return found;
}

Database Database::forWriting(const fs::path &campaign) {
  refuseLinks(campaign);
  Descriptor lock = lockFolder(campaign);
  Database database(std::move(lock),
                    Sqlite(campaign / fileName, /*mayCreate=*/true));
  if (database.checkedVersion() == 0)
    database.sqlite.transaction([&] {
      for (const char *statement : schema)
        database.sqlite.run(statement);
    });
  return database;
}

std::optional<Database> Database::forReading(const fs::path &campaign) {
  refuseLinks(campaign);
  std::error_code ignored;
  if (!fs::exists(campaign / fileName, ignored))
    return std::nullopt;
  Database database(Descriptor(),
                    Sqlite(campaign / fileName, /*mayCreate=*/false));
  if (database.checkedVersion() == 0)
    return std::nullopt;
  return database;
}

static std::string textOf(const Sqlite::Value &value) {
  const auto *text = std::get_if<std::string>(&value);
  return text ? *text : "";
}

static int64_t numberOf(const Sqlite::Value &value) {
  const auto *number = std::get_if<int64_t>(&value);
  return number ? *number : 0;
}

std::vector<Run> Database::runs() {
  std::vector<Run> all;
  for (const Sqlite::Row &row :
       sqlite.run("SELECT id, night, ended, sequence, position, summary FROM "
                  "runs ORDER BY night, started, rowid")) {
    Run &run = all.emplace_back(Run{textOf(row[0]), numberOf(row[1]),
                                    textOf(row[3]), numberOf(row[4])});
    auto summary = llvm::json::parse<reports::Campaign>(textOf(row[5]));
    if (!summary)
      throw InputError(fmt::format("{}: the run {} is damaged: {}",
                                   sqlite.path().string(), run.id,
                                   llvm::toString(summary.takeError())));
    run.summary = std::move(*summary);
    run.summary.night = run.night;
    // A summary need not say how its run ended.
    if (numberOf(row[2]) == 0 && run.hasEnded())
      run.summary.end = reports::Campaign::End::Unfinished;
    for (const Sqlite::Row &seen : sqlite.run(
             "SELECT finding, hits, version FROM sightings WHERE run = ?",
             {run.id}))
      run.sightings.push_back(
          {textOf(seen[0]), numberOf(seen[1]), textOf(seen[2])});
  }
  return all;
}

void Database::save(llvm::ArrayRef<Run> runs,
                    llvm::ArrayRef<std::string> dropped) {
  sqlite.transaction([&] {
    for (const std::string &id : dropped)
      sqlite.run("DELETE FROM runs WHERE id = ?", {id});
    for (const Run &run : runs) {
      std::string summary;
      llvm::raw_string_ostream(summary) << toJSON(run.summary);
      sqlite.run("INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?, ?)",
                 {run.id, run.night, run.summary.started,
                  int64_t(run.hasEnded()), run.sequence, run.position,
                  summary});
      sqlite.run("DELETE FROM sightings WHERE run = ?", {run.id});
      for (const Sighting &seen : run.sightings)
        sqlite.run("INSERT INTO sightings VALUES (?, ?, ?, ?)",
                   {run.id, seen.finding, seen.hits, seen.version});
    }
  });
}

std::string Database::note(const std::string &name) {
  auto rows = sqlite.run("SELECT value FROM notes WHERE name = ?", {name});
  return rows.empty() ? "" : textOf(rows[0][0]);
}

void Database::setNote(const std::string &name, const std::string &value) {
  sqlite.transaction([&] {
    sqlite.run("INSERT OR REPLACE INTO notes VALUES (?, ?)", {name, value});
  });
}

} // namespace tilefuzz::harness
