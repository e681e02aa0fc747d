// The latest programs of a campaign, by their facts, with what came of each.

#pragma once

#include "harness/triage/Facts.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/StringMap.h>

#include <filesystem>

namespace tilefuzz::harness {

/// Facts by their numbers in a Precedents, in increasing order.
using FactSet = std::vector<uint32_t>;

class Precedents {
public:
  /// The oldest program gives way beyond this many.
  static constexpr unsigned capacity = 2048;

  /// In place of an id, for a kernel's failure that still awaits triage.
  static constexpr const char *awaitsTriage = "?";

  FactSet number(const Facts &facts);
  const std::string &nameOf(uint32_t fact) const { return names[fact]; }

  /// `hit` is the id of the finding that it hit, or empty if it passed.
  void add(FactSet facts, std::string hit);

  struct Count {
    int64_t passes = 0;
    int64_t hits = 0;
  };
  /// Of the programs that have all of `facts`: those that passed, and those
  /// that hit one of `ids`.
  Count count(llvm::ArrayRef<uint32_t> facts,
              llvm::ArrayRef<std::string> ids = {}) const;
  /// The newest first.
  std::vector<FactSet> hitsOf(std::string_view id) const;
  /// Forgets the hits of each finding that `isGone`.
  void forget(llvm::function_ref<bool(const std::string &)> isGone);

  /// A file that is missing or damaged adds nothing.
  void load(const std::filesystem::path &file);
  /// Throws EnvironmentError.
  void save(const std::filesystem::path &file) const;

private:
  struct Entry {
    FactSet facts;
    std::string hit;
  };

  llvm::StringMap<uint32_t> numbers;
  std::vector<std::string> names;
  /// A ring, whose oldest entry is at `next`.
  std::vector<Entry> entries = std::vector<Entry>(capacity);
  unsigned next = 0;
  /// A bit for each entry: by fact whether it has that, and how it ended.
  std::vector<llvm::BitVector> holders;
  llvm::BitVector passed = llvm::BitVector(capacity);
  llvm::BitVector failed = llvm::BitVector(capacity);

  uint32_t number(llvm::StringRef name);
  std::vector<const Entry *> oldestFirst() const;
};

} // namespace tilefuzz::harness
