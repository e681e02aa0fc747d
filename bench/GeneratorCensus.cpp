// generator-census: generates programs and prints statistics on them.

#include "bench/Census.h"
#include "bench/Triggers.h"
#include "generator/Generator.h"
#include "program/Error.h"
#include "program/Text.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>

#include <ctime>

using namespace tilefuzz;
using namespace tilefuzz::bench;
namespace cl = llvm::cl;

static cl::OptionCategory category("Census options");
static cl::opt<unsigned> count("count", cl::desc("How many programs"),
                               cl::init(1000), cl::cat(category));
static cl::opt<uint64_t> firstSeed("seed", cl::desc("The first seed"),
                                   cl::cat(category));
static cl::opt<std::string> profile("profile", cl::desc("The profile"),
                                    cl::init("default"), cl::cat(category));
static cl::list<std::string> without("without",
                                     cl::desc("Features to switch off"),
                                     cl::CommaSeparated, cl::cat(category));
static cl::opt<unsigned> tries("tries", cl::desc("Errors to try per program"),
                               cl::init(2), cl::cat(category));
static cl::opt<bool> details("details",
                             cl::desc("Also list each op and feature"),
                             cl::cat(category));
static cl::opt<bool> prints("print", cl::desc("Only print the programs"),
                            cl::cat(category));

static void printShare(std::string_view label, double part, double whole) {
  fmt::print("{:<42}{:6.2f}%\n", label, 100 * part / std::max(1.0, whole));
}

static void printTally(std::string_view label, const Tally &tally) {
  fmt::print("{:<42}{:6.2f}%  ({} caught, {} missed; {} more undefined)\n",
             label, 100 * tally.caughtShare(), tally.caught, tally.missed,
             tally.undefined);
}

static void printContents(Census &census) {
  llvm::sort(census.sizes);
  auto percentile = [&](size_t rank) {
    return census.sizes[(census.sizes.size() - 1) * rank / 100];
  };
  fmt::print("ops: {} / {} / {} at the 5th, 50th and 95th percentile\n",
             percentile(5), percentile(50), percentile(95));
  std::vector<std::string> pairs = legalPairs();
  printShare(
      "legal op-dtype pairs that occur",
      llvm::count_if(
          pairs, [&](auto &pair) { return census.features.contains(pair); }),
      pairs.size());
  if (std::vector<std::string> names = census.missingFeatures(); !names.empty())
    fmt::print("missing: {}\n", llvm::join(names, " "));
  for (const std::string &name : triggerNames())
    printShare(name, census.triggers[name], census.programs);
}

static void printReport(Census &census, double seconds) {
  fmt::print(
      "{} programs, {:.1f} ms of CPU each; {} input sets, {} undefined\n",
      census.programs, 1000 * seconds / census.programs, census.inputSets,
      census.undefinedSets);
  printContents(census);
  printShare("written elements that are exact", census.exact, census.programs);
  printShare("written elements that are undecided", census.undecided,
             census.programs);
  printShare("programs that are mostly undecided", census.mostlyUndecided,
             census.programs);
  printTally("errors caught at an output", census.noticing);
  if (!details)
    return;
  for (const auto &[kind, tally] : census.noticingByOp)
    printTally(fmt::format("  in {}", name(kind)), tally);
  for (const auto &[name, programs] : census.features)
    printShare("programs with " + name, programs, census.programs);
}

static int run() {
  generator::Options options{profile, {without.begin(), without.end()}};
  Census census;
  std::clock_t ticks = 0;
  for (uint64_t index = 0; index < count; ++index) {
    uint64_t seed = firstSeed + index;
    std::clock_t before = std::clock();
    program::Program program = generator::generate(seed, options);
    ticks += std::clock() - before;
    if (prints) {
      fmt::print("{}", print(program));
      continue;
    }
    int64_t undefinedBefore = census.undefinedSets;
    census.add(program);
    program::Random random(seed);
    if (census.undefinedSets > undefinedBefore)
      fmt::print(stderr, "seed {} is undefined\n", seed);
    else if (tries > 0)
      census.addTries(corrupt(program, random, static_cast<int>(tries)));
  }
  if (census.programs > 0)
    printReport(census, double(ticks) / CLOCKS_PER_SEC);
  return census.undefinedSets > 0;
}

int main(int argc, char **argv) {
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(argc, argv, "Statistics on generated programs\n");
  try {
    return run();
  } catch (const InputError &error) {
    fmt::print(stderr, "generator-census: {}\n", error.what());
    return 2;
  }
}
