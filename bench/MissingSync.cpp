// missing-sync: deletes one barrier, wait or fence at a time from kernels that
// pass, and counts the deletions that the emulator or the oracle reports.

#include "bench/BenchMain.h"
#include "bench/Deletions.h"
#include "emulator/Emulator.h"
#include "harness/run/SavedArtifact.h"

#include <deque>
#include <map>

using namespace tilefuzz;
namespace cl = llvm::cl;

static cl::OptionCategory category("Options");
static cl::list<std::string> files(cl::Positional,
                                   cl::desc("FILE.artifact.json..."),
                                   cl::OneOrMore, cl::cat(category));
static cl::opt<unsigned>
    perKind("per-kind", cl::init(3), cl::cat(category),
            cl::desc("Deletions of each kind in a kernel, evenly spread"));
static cl::opt<bool> listsMisses("list", cl::cat(category),
                                 cl::desc("Print each unreported deletion"));

namespace {

/// A case with its expected outputs.
class Subject {
public:
  explicit Subject(const harness::SavedArtifact &saved) : saved(saved) {
    for (size_t set = 0; set < saved.program.inputSets(); ++set)
      predictions.emplace_back(saved.program, set, saved.contract);
  }

  bool passesAs(std::string ptx) const {
    program::Artifact artifact = saved.artifact;
    artifact.ptx = std::move(ptx);
    emulator::Kernel kernel(artifact);
    for (auto [set, prediction] : llvm::enumerate(predictions)) {
      program::Memory memory = materialize(saved.program, set);
      if (kernel.run(memory).status != emulator::Outcome::Status::Finished ||
          prediction.undefined() || !prediction.compare(memory).empty())
        return false;
    }
    return true;
  }

  /// A trap in its place tells.
  bool reaches(bench::Deletion deletion) const {
    deletion.replacement = "trap";
    return !passesAs(deletion.applyTo(saved.artifact.ptx));
  }

private:
  const harness::SavedArtifact &saved;
  std::deque<oracle::Prediction> predictions;
};

struct Tally {
  unsigned reported = 0, unreported = 0, neverRun = 0;
};

} // namespace

static int run() {
  std::map<std::string_view, Tally> tallies;
  unsigned kernels = 0;
  for (const std::string &file : files) {
    harness::SavedArtifact saved = harness::SavedArtifact::load(file);
    const std::string &ptx = saved.artifact.ptx;
    std::map<std::string_view, std::vector<bench::Deletion>> byKind;
    for (const bench::Deletion &deletion : bench::findDeletions(ptx))
      byKind[deletion.kind].push_back(deletion);
    Subject subject(saved);
    if (byKind.empty() || !subject.passesAs(ptx))
      continue;
    ++kernels;
    for (const auto &[kind, all] : byKind) {
      size_t count = std::min<size_t>(perKind, all.size());
      for (size_t each = 0; each < count; ++each) {
        if (harness::interrupted())
          throw harness::Interrupted();
        const bench::Deletion &deletion =
            all[(each * all.size() / count + kernels) % all.size()];
        if (!subject.passesAs(deletion.applyTo(ptx))) {
          ++tallies[kind].reported;
        } else if (!subject.reaches(deletion)) {
          ++tallies[kind].neverRun;
        } else {
          ++tallies[kind].unreported;
          if (listsMisses)
            fmt::print("unreported {} {} {}\n", kind, deletion.line, file);
        }
      }
    }
  }
  fmt::print("{} kernels that pass, and have something to delete\n", kernels);
  constexpr std::string_view row = "{:26}{:>10}{:>12}{:>11}\n";
  fmt::print(row, "deleted", "reported", "unreported", "never run");
  for (const auto &[kind, tally] : tallies)
    fmt::print(row, kind, tally.reported, tally.unreported, tally.neverRun);
  return 0;
}

int main(int argc, char **argv) {
  return bench::benchMain(argc, argv, category,
                          "Deletes barriers, waits and fences from kernels\n",
                          run);
}
