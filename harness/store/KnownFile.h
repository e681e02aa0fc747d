// The findings that a user has marked as known, with their repros, in a text
// file to commit.

#pragma once

#include "harness/store/Database.h"
#include "harness/store/FindingFolder.h"
#include "program/Error.h"

namespace tilefuzz::harness {

/// What reads throws InputError, with the line, and what writes
/// EnvironmentError.
class KnownFile {
public:
  /// A missing file lists nothing.
  explicit KnownFile(const std::filesystem::path &file);

  /// The one that the folder's night was given, or else its `known.txt`. If
  /// that has gone, it is what the file held then.
  static KnownFile of(const std::filesystem::path &campaign);
  /// Makes `file`, or with an empty one the default, that of the folder.
  static void choose(Database &database, const std::filesystem::path &campaign,
                     const std::filesystem::path &file);
  /// Where `of` reads. The folder may come from anyone, so a place outside it
  /// must hold known findings already.
  static std::filesystem::path
  placeToMark(const std::filesystem::path &campaign);

  /// These rewrite only the finding's own lines, and may run at the same time.
  /// With an empty link, an entry keeps the one that it has.
  static void mark(const std::filesystem::path &file, const Exemplar &finding,
                   std::string link);
  static void unmark(const std::filesystem::path &file,
                     const reports::Finding &finding);

  /// The entries that have a repro, for a campaign to try.
  std::vector<Exemplar> exemplars() const;
  /// From the id of each listed one among a folder's findings to its link,
  /// which may be empty.
  std::map<std::string, std::string>
  linksOf(llvm::ArrayRef<Exemplar> findings) const;
  const std::vector<std::string> &notices() const { return remarks; }

private:
  struct Entry {
    std::string id;
    std::string link;
    /// Its lines in the file, from 0.
    size_t begin = 0;
    size_t end = 0;
    std::optional<StoredFinding> record;
    std::string text;
    std::optional<program::Program> repro;

    bool isOf(const reports::Finding &finding) const;
  };

  std::filesystem::path file;
  std::vector<std::string> lines;
  std::vector<Entry> entries;
  std::optional<size_t> headerLine;
  std::vector<std::string> remarks;

  KnownFile(std::filesystem::path file, std::string_view text);
  void parseLine(size_t index);
  void parseRepro(Entry &entry) const;
  InputError reject(size_t index, std::string_view cause) const;
  void save() const;
};

} // namespace tilefuzz::harness
