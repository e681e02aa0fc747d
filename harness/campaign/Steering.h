// Keeps a campaign from spending itself on the bugs that it knows.

#pragma once

#include "harness/campaign/Rules.h"
#include "harness/run/Rig.h"
#include "harness/triage/Exemplar.h"
#include "harness/triage/Sidestep.h"

#include <mutex>

namespace tilefuzz::harness {

/// It lets through some of the programs that a rule holds for. So a rule that
/// is too wide gets narrower, and no other bug stays hidden behind one. Threads
/// may share it, and it serves one target on one architecture.
class Steering {
public:
  /// Takes up what the last run in the folder `out` saw.
  Steering(std::filesystem::path out, const Rig &rig);

  /// Takes the findings that fail on this build, and forgets any other. Those
  /// of the first call are old, and the rest new.
  void learn(llvm::ArrayRef<std::shared_ptr<const Exemplar>> findings);

  /// Whether the program is likely to hit one, and is not to be let through.
  /// `seed` settles that.
  bool avoids(const program::Program &program, uint64_t seed);
  /// The same without the trigger, if a rule holds for it and that can be had.
  std::optional<program::Program> sidestep(const program::Program &program);

  /// A program was tried, and hit the finding `id`, or none if that is empty.
  void observe(const program::Program &program, const Trial &trial,
               const std::string &id);

  /// For the next run. Throws EnvironmentError.
  void save() const;

private:
  struct Known {
    std::shared_ptr<const Exemplar> exemplar;
    /// The programs in its folder, by file.
    std::map<std::filesystem::path, FactSet> saved;
    std::vector<Rule> rules;
    bool isStale = true;
    bool isNew = false;
  };
  struct Match {
    const Known *known = nullptr;
    const Rule *rule = nullptr;
    /// One program in so many is let through.
    int64_t oneIn = 0;
  };

  std::filesystem::path out, file;
  oracle::Contract contract;
  std::map<std::string, std::string> unsupported;

  mutable std::mutex mutex;
  Precedents precedents;
  int64_t observed = 0;
  bool hasLearnt = false;
  /// By id.
  std::map<std::string, Known> known;

  void readSaved(Known &each);
  void relearn(Known &each);
  /// The strictest rule that holds, if any does.
  Match match(const Facts &facts);
};

} // namespace tilefuzz::harness
