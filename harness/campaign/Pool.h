// The corpus of a campaign: the programs that first reached some coverage.

#pragma once

#include "harness/run/Architecture.h"
#include "program/Program.h"
#include "program/Random.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <deque>
#include <filesystem>
#include <mutex>

namespace tilefuzz::harness {

/// A case names the architecture that it ran on in a line of its description.
Arch statedArch(const program::Program &program);
std::string archLine(Arch arch);

/// A worker's own idea of what is new is lost when it is replaced, so it is the
/// pool that says so. A *feature* is anything that a compile may reach, by
/// number. Threads may share one.
class Pool {
public:
  /// What this many programs have reached is worth nothing more.
  static constexpr int64_t common = 16;
  /// The features below zero are source lines.
  static int64_t featureOfLine(uint32_t line) { return -1 - int64_t(line); }

  explicit Pool(std::filesystem::path folder) : folder(std::move(folder)) {}

  /// Makes the cases in the folder unread, in an order that `seed` gives, and
  /// so the `seeds`, which come first. Gives a notice for each that is left
  /// out, as those of over `longest` bytes are.
  std::vector<std::string> readCases(llvm::ArrayRef<program::Program> seeds,
                                     uint64_t seed, size_t longest);

  /// Takes up what `save` stored for this build of a compiler, so that the
  /// cases which have run on it need not run again. For another build, the
  /// cases that added nothing on the last one move to `retired/`. Throws
  /// InputError.
  void restore(const std::string &build);
  void save(const std::string &build) const;

  /// A case that has not run in this campaign.
  std::optional<std::string> takeUnread();

  /// Makes these count for much more than other features, however common.
  void favour(llvm::ArrayRef<int64_t> features);

  /// Counts a program that reached `features`, and gives how rare they were.
  double count(llvm::ArrayRef<int64_t> features);

  /// If the input is the first offered to reach any of `features`, it is saved,
  /// and is one of the `worthy`.
  void offer(const std::string &input, llvm::ArrayRef<int64_t> features);

  size_t worthyCount() const;
  std::string worthy(size_t index) const;
  /// One of them: the likelier, the rarer what it reached first still is.
  std::optional<std::string> pick(program::Random &random) const;

  /// By all programs that were counted, on this build.
  int64_t linesReached() const;

  /// One line for the user.
  std::string describe() const;

private:
  struct Worthy {
    std::string input;
    std::vector<int64_t> firsts;
  };

  std::filesystem::path folder;
  mutable std::mutex mutex;
  std::deque<std::string> unread;
  std::vector<Worthy> worthies;
  /// The `firsts` of them all.
  llvm::DenseSet<int64_t> reached;
  llvm::DenseMap<int64_t, int64_t> counts;
  llvm::DenseSet<int64_t> favoured;
  /// Of the inputs in the folder, whatever their files are called.
  std::set<uint64_t> digests;
  /// Of those that have been offered.
  std::set<uint64_t> offered;
  size_t added = 0;

  bool retire(const std::string &input);
  double rarityOf(int64_t feature) const;
};

} // namespace tilefuzz::harness
