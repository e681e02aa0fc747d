// The findings that a user has marked as known, in a text file to commit.

#pragma once

#include "harness/campaign/Database.h"
#include "harness/triage/FindingFolder.h"

namespace tilefuzz::harness {

class KnownFile {
public:
  /// A missing file lists nothing. Throws InputError, with the line.
  explicit KnownFile(std::filesystem::path file);

  /// The one that the last run in the folder was given, or else its
  /// `known.txt`.
  static std::filesystem::path of(const std::filesystem::path &campaign);
  /// Makes `file`, or with an empty one the default, that of the folder. Throws
  /// InputError if it cannot be read.
  static void choose(Database &database, const std::filesystem::path &file);

  /// The link of the entry that lists the finding, which may be empty.
  std::optional<std::string> linkOf(const StoredFinding &stored) const;

  /// These rewrite only the finding's own lines. Throw EnvironmentError.
  void mark(const StoredFinding &stored, const std::string &link);
  void unmark(const std::string &id);

private:
  struct Entry {
    std::string id;
    std::string link;
    /// From a `like` line: the target's name, and a cure with a trigger.
    std::string target;
    reports::Finding likeness;
    /// Its lines in the file, from 0.
    size_t begin = 0;
    size_t end = 0;
  };

  std::filesystem::path file;
  std::vector<std::string> lines;
  std::vector<Entry> entries;

  void parse();
  void replace(const std::string &id, const std::vector<std::string> &with);
};

} // namespace tilefuzz::harness
