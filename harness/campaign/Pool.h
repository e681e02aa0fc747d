// The corpus of a campaign: the programs that first reached some coverage.

#pragma once

#include "program/Program.h"

#include <llvm/ADT/DenseSet.h>

#include <deque>
#include <filesystem>
#include <mutex>

namespace tilefuzz::harness {

/// A worker's own idea of what is new is lost when it is replaced, so it is the
/// pool that says so. Threads may share one.
class Pool {
public:
  explicit Pool(std::filesystem::path folder) : folder(std::move(folder)) {}

  /// Makes the cases in the folder unread, in an order that `seed` gives, and
  /// so the `seeds`, which come first. Gives a notice for each that is left
  /// out, as those of over `longest` bytes are.
  std::vector<std::string> readCases(llvm::ArrayRef<program::Program> seeds,
                                     uint64_t seed, size_t longest);

  /// A case that has not run in this campaign.
  std::optional<std::string> takeUnread();

  /// If the input is the first to reach any of `features`, it is saved, and is
  /// one of the `worthy`.
  void offer(const std::string &input, llvm::ArrayRef<int64_t> features);

  size_t worthyCount() const;
  std::string worthy(size_t index) const;

  /// One line for the user.
  std::string describe() const;

private:
  std::filesystem::path folder;
  mutable std::mutex mutex;
  std::deque<std::string> unread;
  std::vector<std::string> worthies;
  llvm::DenseSet<int64_t> reached;
  /// Of the inputs in the folder, whatever their files are called.
  std::set<uint64_t> digests;
  size_t added = 0;
};

} // namespace tilefuzz::harness
