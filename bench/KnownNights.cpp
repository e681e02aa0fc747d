// Runs real campaigns on given programs, with compiles that are remembered.

#include "bench/KnownNights.h"

#include "harness/campaign/Campaign.h"
#include "harness/store/KnownFile.h"
#include "harness/targets/Registry.h"
#include "program/Text.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace fs = std::filesystem;

namespace tilefuzz::bench {

using namespace harness;
using Faults = std::vector<std::string>;

class KnownNights::Compilers {
public:
  Target &with(const Faults &faults) {
    // The workers for pairs are many, and seldom needed twice.
    if (faults.size() > 1 && !workers.contains(faults))
      std::erase_if(workers, [](auto &each) { return each.first.size() > 1; });
    std::unique_ptr<Target> &worker = workers[faults];
    if (!worker)
      worker = openTarget({.faults = faults});
    return *worker;
  }

  /// The compiler lists the other faults that a program would set off.
  const Compilation &compile(const Faults &faults,
                             const program::Program &program,
                             const std::set<std::string> &skip) {
    static constexpr size_t mostCompiles = 50'000;
    if (compiles.size() > mostCompiles)
      compiles.clear();
    auto [entry, isNew] =
        compiles.try_emplace(fmt::format("{} {} {}", fmt::join(faults, ","),
                                         fmt::join(skip, ","), print(program)));
    if (isNew)
      entry->second = with(faults).compile(
          program, {.assemble = false, .emit = {"faults"}, .skip = skip});
    return entry->second;
  }

private:
  std::map<Faults, std::unique_ptr<Target>> workers;
  std::map<std::string, Compilation> compiles;
};

class KnownNights::Build : public Target {
public:
  Build(Compilers &compilers, Faults faults)
      : compilers(compilers), faults(std::move(faults)) {}

  const TargetInfo &info() const override { return compilers.with({}).info(); }
  std::unique_ptr<Target> clone() const override {
    return std::make_unique<Build>(compilers, faults);
  }
  void refresh() override {}

  Compilation compile(const program::Program &program,
                      const CompileOptions &options) override {
    for (size_t one = 0; faults.size() == 2 && one < 2; ++one) {
      const Compilation &alone =
          compilers.compile({faults[one]}, program, options.skip);
      if (auto listed = alone.texts.find("faults");
          listed != alone.texts.end() &&
          !llvm::is_contained(llvm::split(listed->second, '\n'),
                              faults[1 - one]))
        return alone;
    }
    return compilers.compile(faults, program, options.skip);
  }

private:
  Compilers &compilers;
  Faults faults;
};

KnownNights::KnownNights()
    : compilers(std::make_unique<Compilers>()),
      emulator(std::make_shared<Device>(Device::Kind::Emulator)) {}

KnownNights::~KnownNights() = default;

static RigChoice choice() { return {.target = {.arch = 90}}; }

bool KnownNights::passesWith(const std::string &fault,
                             const program::Program &program) {
  return Rig(choice(), std::make_unique<Build>(*compilers, Faults{fault}),
             emulator)
      .run(program)
      .passed();
}

reports::Campaign KnownNights::run(const Faults &faults,
                                   const Programs &programs,
                                   const fs::path &out, const fs::path &known) {
  std::vector<Rig> rigs;
  rigs.emplace_back(choice(), std::make_unique<Build>(*compilers, faults),
                    emulator);
  return runCampaign(
      std::move(rigs),
      {.cases = programs, .count = 0, .out = out, .knownFile = known});
}

void KnownNights::runFirst(FirstNight &night, const Programs &programs) {
  fs::path out = night.home.path() / "campaign";
  run({night.fault}, programs, out, {});
  for (const FindingFolder &folder : FindingFolder::allIn(out)) {
    KnownFile::mark(night.home.path() / "known.txt", folder.loadWithRepro(),
                    "");
    ++night.findings;
  }
}

std::vector<reports::Finding> KnownNights::runLater(const FirstNight &first,
                                                    Memory memory,
                                                    const Faults &faults,
                                                    const Programs &programs) {
  ScratchDirectory out;
  if (memory == Memory::Folder)
    fs::copy(first.home.path() / "campaign", out.path(),
             fs::copy_options::recursive);
  std::vector<reports::Finding> news =
      run(faults, programs, out.path(), first.home.path() / "known.txt")
          .findings;
  std::erase_if(news, std::not_fn(&reports::Finding::isNews));
  return news;
}

} // namespace tilefuzz::bench
