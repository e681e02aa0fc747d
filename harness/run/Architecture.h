// The one table of GPU architectures.

#pragma once

#include "oracle/Contract.h"

#include <compare>

namespace tilefuzz::harness {

/// How a generation's tensor cores sum products, by operand. What they do not
/// take is absent.
struct TensorCores {
  oracle::BlockSum f16;
  std::optional<oracle::BlockSum> bf16, tf32;
  /// By `mma.sync`, or as f16 where that has no fp8.
  oracle::BlockSum fp8ByMma;
  /// By whichever instruction is the least exact, with f16's among them.
  oracle::BlockSum fp8;
};

/// A row of the table.
struct Architecture {
  /// The compute capability: 90 for sm_90.
  int number;
  /// The letters that may follow its name in PTX: `a` for code that only it
  /// runs, and `f` for code that the later ones of its generation run too.
  std::string_view suffixes;
  /// The most shared memory for one block.
  int sharedKiB;
  /// A GPU that has it, as the driver names that. May be empty.
  std::string_view model;
  /// How many that GPU has, and how many threads each holds at once.
  int multiprocessors;
  int residentThreads;

  /// Conversions and tensor cores for e4m3 and e5m2.
  bool hasFp8 = false;
  bool hasClusters = false;
  bool hasWgmma = false;

  /// Null unless their sums are published. Dots are then judged more loosely.
  const TensorCores *tensorCores = nullptr;
  bool isEmulated = false;
  /// Whether the contracts and the emulator were compared with such a GPU.
  bool isMeasured = false;
};

/// An architecture as someone named it, or none. One that the table lacks has
/// the row before it, so a new GPU works as the newest known one does.
class Arch {
public:
  constexpr Arch(int number = 0) : value(number) {}
  /// None, unless `text` is a name such as `sm_90` or `sm_90a`.
  static Arch parse(std::string_view text);

  int number() const { return value; }
  /// Such as `sm_90`.
  std::string name() const;
  explicit operator bool() const { return value != 0; }
  const Architecture *operator->() const;
  const Architecture &operator*() const { return *operator->(); }
  auto operator<=>(const Arch &) const = default;

  /// Whether such a GPU runs code for `code` with that suffix, if any.
  bool runs(Arch code, std::string_view suffix = {}) const;

  /// For a contract: by operand, a sum that allows for any of its instructions.
  std::map<std::string, oracle::BlockSum> tensorCoreSums() const;
  /// For the user, when that is not known.
  std::string looseDotsNotice() const;

private:
  int value;
};

/// Where neither the user nor a GPU names one.
inline constexpr Arch usualArch = 90;

/// The first of each generation of tensor cores, from sm_80 on.
std::vector<Arch> archsOfEachGeneration();

/// Such as `sm_75 to sm_121`.
std::string emulatedArchs();

} // namespace tilefuzz::harness
