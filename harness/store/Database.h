// `campaign.db`: each run of a campaign, and which findings it saw.
//
// The findings themselves are folders, each written before it is reported. The
// database only adds their history, so a run that is killed loses at most a few
// seconds of counts.

#pragma once

#include "harness/store/Sqlite.h"
#include "harness/workers/Process.h"
#include "reports/Records.h"

namespace tilefuzz::harness {

struct Sighting {
  /// Its id; or its key, if it is only in the file of known findings.
  std::string finding;
  /// Zero when its repro was tried and passed.
  int64_t hits = 0;
  /// Of the target.
  std::string version;
};

/// One run of `tilefuzz fuzz`.
struct Run {
  /// Unique across machines.
  std::string id;
  /// States change between nights. The shards of one merge share a night, and
  /// so do a run that was killed and the next.
  int64_t night = 0;
  /// What fixes its sequence of programs, and how many it has drawn from that.
  std::string sequence;
  int64_t position = 0;
  /// Without its findings.
  reports::Campaign summary;
  std::vector<Sighting> sightings;

  /// Whether it came to give its summary.
  bool hasEnded() const {
    return summary.end < reports::Campaign::End::Unfinished;
  }
};

/// Throws InputError and EnvironmentError.
class Database {
public:
  /// Makes the folder and the file, and keeps other writers out while it lives.
  static Database forWriting(const std::filesystem::path &campaign);
  /// Nothing, if the folder has no database.
  static std::optional<Database>
  forReading(const std::filesystem::path &campaign);

  /// By night, and then by their start.
  std::vector<Run> runs();
  /// Each takes the place of the run with its id. Those `dropped` go, and must
  /// have no sightings.
  void save(llvm::ArrayRef<Run> runs, llvm::ArrayRef<std::string> dropped = {});

  /// Small facts by name. Empty when not set.
  std::string note(const std::string &name);
  void setNote(const std::string &name, const std::string &value);

private:
  Descriptor lock;
  Sqlite sqlite;

  Database(Descriptor lock, Sqlite sqlite)
      : lock(std::move(lock)), sqlite(std::move(sqlite)) {}
  /// Zero for a file with no tables yet.
  int64_t checkedVersion();
};

} // namespace tilefuzz::harness
