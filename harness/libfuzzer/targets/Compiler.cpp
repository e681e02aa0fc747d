// `fuzz-compiler`: the libFuzzer target for the in-tree compiler. By itself it
// aborts at a finding. With `--worker` it serves a campaign, and goes on.

#include "compiler/Gaps.h"
#include "harness/libfuzzer/Breeder.h"
#include "harness/libfuzzer/targets/Examiner.h"
#include "harness/libfuzzer/targets/Lockstep.h"
#include "harness/libfuzzer/targets/Require.h"
#include "harness/workers/Serve.h"
#include "program/Error.h"
#include "program/Random.h"

namespace tilefuzz::harness {
namespace {

/// libFuzzer asks for a crossover as often as for a mutation, and asks again
/// when it gets nothing.
constexpr double shareOfCrossoversMade = 0.25;

/// What libFuzzer takes to mean that an input must stay out of its corpus.
constexpr int rejected = -1;

bool isOptionalPass(std::string_view name) {
  return llvm::any_of(compiler::optionalPasses(),
                      [&](const auto &pass) { return pass.name == name; });
}

class Session {
public:
  /// Takes the options with two dashes, which libFuzzer leaves alone.
  explicit Session(llvm::ArrayRef<char *> given)
      : words{given.front(), fmt::format("-max_len={}", longestInput),
              "-detect_leaks=0"} {
    for (const compiler::OptionalPass &pass : compiler::optionalPasses())
      breeder.passes.emplace_back(pass.name);
    Examiner::Options options;
    for (llvm::StringRef word : given.drop_front())
      if (words.emplace_back(word).starts_with("--"))
        readOption(word, options);
    if (breeder.generator.profile == generator::Options().profile)
      breeder.generator.without.merge(compiler::unwantedFeatures());
    // It throws for a profile or a feature that there is not.
    generator::generate(0, breeder.generator);
    bool isWorker = options.onStage != nullptr;
    examiner.emplace(std::move(options));
    if (isWorker)
      llvm::append_range(words, lockstep.emplace().libFuzzerOptions());
    for (std::string &word : words)
      arguments.push_back(word.data());
    arguments.push_back(nullptr);
  }

  /// For libFuzzer, in place of `argv`.
  std::vector<char *> arguments;

  /// Gives the length of what it writes to `out`: 0 for no input.
  size_t draw(std::span<uint8_t> out,
              llvm::function_ref<std::string(const Breeder &)> breed) {
    std::string input = lockstep ? lockstep->awaitDraw() : "";
    if (input.empty()) {
      CpuTimer timer(generateSeconds);
      input = breed(breeder);
    }
    if (input.empty() || input.size() > out.size())
      return 0;
    if (lockstep &&
        !lockstep->propose(input, std::exchange(generateSeconds, 0)))
      return 0;
    llvm::copy(input, out.begin());
    isDrawn = true;
    return input.size();
  }

  int test(std::string_view input) {
    // libFuzzer also makes inputs of its own: at its start, and when several
    // draws in a row give none.
    if (lockstep && !std::exchange(isDrawn, false))
      return rejected;
    std::optional<program::Program> program = readInput(input);
    Trial trial{program::Verdict::Invalid};
    if (program)
      trial = examiner->examine(*program);
    bool passed = trial.passed();
    if (lockstep)
      lockstep->conclude(std::move(trial));
    else
      require(!isFinding(trial.verdict),
              "a valid program compiles and is right",
              fmt::format("{} in {}: {}", name(trial.verdict),
                          trial.place.str(), trial.message));
    return passed ? 0 : rejected;
  }

private:
  std::vector<std::string> words;
  Breeder breeder;
  std::optional<Examiner> examiner;
  std::optional<Lockstep> lockstep;
  double generateSeconds = 0;
  bool isDrawn = false;

  void readOption(llvm::StringRef word, Examiner::Options &options) {
    auto [key, value] = word.split('=');
    if (key == "--worker")
      options.onStage = announceStage;
    else if (key == "--arch" && Arch::parse(value))
      breeder.arch = options.arch = Arch::parse(value);
    else if (key == "--fault")
      options.faults.push_back(value.str());
    else if (key == "--skip" && isOptionalPass(value))
      options.skip.insert(value.str());
    else if (key == "--all-passes")
      breeder.passes.clear();
    else if (key == "--profile")
      breeder.generator.profile = value;
    else if (key == "--without")
      breeder.generator.without.insert(value.str());
    else
      throw InputError(fmt::format(
          "cannot read {}; the options are --arch=sm_NN, --fault=NAME, "
          "--skip=PASS, --all-passes, --profile=NAME and --without=FEATURE",
          word.str()));
  }
};

/// Never destroyed, since LLVM's own statics may go first.
Session *session = nullptr;

std::string_view textOf(const uint8_t *data, size_t size) {
  return {reinterpret_cast<const char *>(data), size};
}

} // namespace
} // namespace tilefuzz::harness

using namespace tilefuzz;
using namespace tilefuzz::harness;

extern "C" int LLVMFuzzerInitialize(int *count, char ***words) {
  try {
    session = new Session(llvm::ArrayRef(*words, *count));
  } catch (const InputError &error) {
    fmt::print(stderr, "{}\n", error.what());
    std::exit(2);
  } catch (const EnvironmentError &error) {
    fmt::print(stderr, "{}\n", error.what());
    std::exit(3);
  }
  *count = static_cast<int>(session->arguments.size()) - 1;
  *words = session->arguments.data();
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size,
                                          size_t room, unsigned seed) {
  return session->draw({data, room}, [&](const Breeder &breeder) {
    return breeder.mutate(textOf(data, size), seed);
  });
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t *parent,
                                            size_t parentSize,
                                            const uint8_t *donor,
                                            size_t donorSize, uint8_t *out,
                                            size_t room, unsigned seed) {
  if (!program::Random(seed, /*stream=*/1).chance(shareOfCrossoversMade))
    return 0;
  return session->draw({out, room}, [&](const Breeder &breeder) {
    return breeder.cross(textOf(parent, parentSize), textOf(donor, donorSize),
                         seed);
  });
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  return session->test(textOf(data, size));
}
