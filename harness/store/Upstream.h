// The causes in corpus/upstream/, and whether a finding is one of them.
//
// The evidence is what a known finding needs: the cause's case fails on this
// very build, and is diagnosed as the finding was. So a case is run only when a
// finding could be its own, and only once.

#pragma once

#include "harness/run/Rig.h"
#include "harness/triage/Exemplar.h"

#include <deque>
#include <mutex>

namespace tilefuzz::harness {

/// Whether a build of the cause's compiler should have its fix. One made from
/// source may bear the number of a release that is yet to come.
bool shouldBeFixed(const reports::Upstream &cause, const reports::Setup &setup);

/// For one target and architecture. Threads may share one.
class UpstreamCauses {
public:
  /// What is read of a cause in `causes.json`. docs/findings.md has the rest.
  struct Entry {
    reports::Upstream cause;
    std::vector<std::string> targets;
    std::vector<std::string> cases;
    program::Verdict verdict = program::Verdict::Mismatch;
    std::vector<std::string> errors;
    std::string blame;
  };

  /// `folder` has `causes.json` and the cases. Without that file, no
  /// finding is labelled. Throws InputError.
  UpstreamCauses(const std::filesystem::path &folder,
                 const reports::Setup &setup);

  /// The folder that is installed with tilefuzz.
  static std::filesystem::path shipped();

  /// Changes with the list of causes, and with the build under test.
  const std::string &edition() const { return hash; }

  /// The names of those with a case that fails on the emulator as its entry
  /// says. Throws EnvironmentError and Interrupted.
  std::set<std::string> presentOn(Rig &rig) const;

  /// The one cause that the finding has, if any. It must have been reduced,
  /// unless its error tells enough. Throws EnvironmentError, and Interrupted,
  /// also once `shouldStop`.
  std::optional<reports::Upstream>
  identify(Rig &rig, const Exemplar &found,
           const std::function<bool()> &shouldStop = {});

private:
  struct Case {
    Case(Entry entry, program::Program program)
        : entry(std::move(entry)), program(std::move(program)) {}

    Entry entry;
    program::Program program;
    std::mutex mutex;
    std::optional<Trial> trial;
    std::optional<Exemplar> diagnosis;

    bool shows(Rig &rig, const Exemplar &found,
               const std::function<bool()> &shouldStop);
  };

  std::string hash;
  std::deque<Case> cases;
};

} // namespace tilefuzz::harness
