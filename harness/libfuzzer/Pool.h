// The corpus that a guided campaign keeps, and that its lanes share.

#pragma once

#include "program/Program.h"

#include <llvm/ADT/DenseSet.h>

#include <deque>
#include <filesystem>
#include <mutex>

namespace tilefuzz::harness {

/// Each lane's libFuzzer has a corpus of its own, which is lost when the
/// compiler crashes. So it is the pool that says what is new. Threads may share
/// one.
class Pool {
public:
  /// The cases in `folder` are unread, in an order that `seed` gives, and so
  /// are the `seeds`, which come first. Adds to `notices` those that are left
  /// out.
  Pool(std::filesystem::path folder, llvm::ArrayRef<program::Program> seeds,
       uint64_t seed, std::vector<std::string> &notices);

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
