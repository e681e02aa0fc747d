// One run's entry in its campaign's database.

#pragma once

#include "harness/store/KnownFile.h"

namespace tilefuzz::harness {

/// Throws InputError and EnvironmentError.
class Journal {
public:
  /// Locks the folder. `sequence` is as in `Run`. A run that `drawsPrograms`
  /// begins a night, unless the last one was killed. One that does not keeps
  /// the night's file of known findings, unless `knownFile` names another.
  Journal(std::filesystem::path campaign, std::string sequence,
          bool drawsPrograms, const std::filesystem::path &knownFile);

  /// For a run that ended before it had a journal. Whoever reads the folder
  /// must not take the night before for it.
  static void noteFailedStart(const std::filesystem::path &campaign,
                              bool drawsPrograms);

  KnownFile knownFile() const { return KnownFile::of(campaign); }
  const std::string &started() const { return run.summary.started; }

  /// If the last runs were on the same sequence of programs and were cut short,
  /// how many they drew, and how many of those they tried.
  int64_t drawnBefore() const { return run.position; }
  int64_t triedBefore() const { return tried; }

  /// `drawn` counts from `drawnBefore`.
  void checkpoint(reports::Campaign now, std::vector<Sighting> sightings,
                  int64_t drawn);

  /// Gives `summary`, that of the last checkpoint, its findings' states and the
  /// night's outcome, and stores it.
  void publish(reports::Campaign &summary) const;

private:
  std::filesystem::path campaign;
  Database database;
  Run run;
  int64_t tried = 0;
};

/// What the `sequence` of each run of that shard starts with.
std::string shareOf(uint64_t seed, int64_t shard, int64_t shards);

/// The release, with what tells builds of it apart.
std::string versionOf(const reports::Setup &setup);

} // namespace tilefuzz::harness
