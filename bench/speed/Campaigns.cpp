// campaign-bench: measures whole campaigns, in-tree and beside Triton.

#include "bench/speed/AgainstTriton.h"
#include "bench/speed/PeakMemory.h"
#include "harness/campaign/Lanes.h"
#include "harness/workers/Files.h"
#include "harness/workers/Interrupt.h"
#include "program/Error.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Program.h>

using namespace tilefuzz;
namespace cl = llvm::cl;
namespace json = llvm::json;

static cl::OptionCategory category("Benchmark options");
static cl::list<unsigned>
    lanes("lanes", cl::CommaSeparated,
          cl::desc("Each -j for the in-tree target (1, and all CPUs)"),
          cl::cat(category));
static cl::opt<unsigned>
    seconds("seconds", cl::desc("Of each in-tree campaign; 0 for none (30)"),
            cl::init(30), cl::cat(category));
static cl::opt<std::string>
    python("triton", cl::desc("A Python with Triton, to compare with"),
           cl::cat(category));
static cl::opt<unsigned>
    programs("programs", cl::desc("How many for Triton (50 for each CPU)"),
             cl::cat(category));
static cl::opt<std::string> device("device", cl::desc("As for tilefuzz (auto)"),
                                   cl::init("auto"), cl::cat(category));
static cl::opt<unsigned> seed("seed", cl::desc("Of every campaign (1)"),
                              cl::init(1), cl::cat(category));

/// Runs `tilefuzz fuzz` as a user would, and gives its summary.
static json::Object fuzz(unsigned jobs) {
  harness::ScratchDirectory out;
  std::vector<std::string> words = {
      harness::binaryDirectory() / "tilefuzz",
      "fuzz",
      fmt::format("--time={}s", seconds.getValue()),
      fmt::format("--seed={}", seed.getValue()),
      fmt::format("-j{}", jobs),
      "--device=" + device,
      "--out=" + (out.path() / "run").string()};
  std::string log = out.path() / "log";
  int status = llvm::sys::ExecuteAndWait(
      words[0], llvm::to_vector_of<llvm::StringRef>(words), std::nullopt,
      {llvm::StringRef(), llvm::StringRef(log), llvm::StringRef(log)});
  if (status != 0 && status != 1)
    throw EnvironmentError(fmt::format(
        "'{}' failed:\n{}", fmt::join(words, " "), harness::readFile(log)));
  return *llvm::cantFail(
              json::parse(harness::readFile(out.path() / "run/summary.json")))
              .getAsObject();
}

/// Gives the programs a second.
static double measureInTree(unsigned jobs, std::optional<double> firstRate) {
  bench::PeakMemory memory;
  json::Object summary = fuzz(jobs);
  double count = summary.getNumber("programs").value_or(0);
  double elapsed = summary.getNumber("seconds").value_or(0);
  double rate = count / elapsed, total = 0;
  std::vector<std::string> parts;
  for (const char *part : {"generate", "oracle", "compile", "assemble",
                           "execute", "triage", "other"}) {
    double spent =
        summary.getObject("cpu_seconds")->getNumber(part).value_or(0);
    total += spent;
    parts.push_back(fmt::format("{} {:.1f}", part, 1e3 * spent / count));
  }
  fmt::print("In-tree, -j {}, device {}\n", jobs,
             summary.getString("device").value_or("").str());
  fmt::print("  {:.1f} programs/s, {:.2f} times the first; {} in {:.1f} s, "
             "{:.1f} CPUs busy, {} findings\n",
             rate, rate / firstRate.value_or(rate), count, elapsed,
             total / elapsed, summary.getArray("findings")->size());
  fmt::print("  CPU ms a program: {}; in all {:.1f}\n  peak MB: {}\n",
             fmt::join(parts, ", "), 1e3 * total / count, memory.megabytes());
  return rate;
}

static void measureAll() {
  int cpus = harness::availableCpus();
  std::vector<unsigned> counts(lanes.begin(), lanes.end());
  if (counts.empty())
    counts = {1, unsigned(cpus)};
  std::optional<double> firstRate;
  for (unsigned jobs : seconds > 0 ? counts : std::vector<unsigned>()) {
    double rate = measureInTree(jobs, firstRate);
    firstRate = firstRate.value_or(rate);
  }
  int jobs = int(counts.back());
  if (!python.empty())
    bench::compareWithTriton({.python = python,
                              .device = device,
                              .seed = seed,
                              .programs = programs > 0 ? programs : 50 * jobs,
                              .jobs = jobs});
}

int main(int count, char **words) {
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(count, words);
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  harness::catchInterrupts();
  try {
    measureAll();
  } catch (const std::exception &error) {
    fmt::print(stderr, "campaign-bench: {}\n", error.what());
    return 3;
  }
  return 0;
}
