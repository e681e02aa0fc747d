// Chooses between a new program, a mutant, and another way to compile.

#include "harness/libfuzzer/Breeder.h"

#include "generator/Mutator.h"
#include "harness/campaign/Pool.h"
#include "program/Error.h"
#include "program/Random.h"
#include "program/SkippedPasses.h"
#include "program/Text.h"

namespace tilefuzz::harness {
namespace {

using program::Program;

/// No mutation makes a loop or a dot, so those must keep coming from outside.
constexpr double shareOfNewPrograms = 0.3;
constexpr double shareCompiledOtherwise = 0.2;

struct Settings {
  Arch arch;
  program::PassSet skipped;
};

/// Less what the breeder does not vary.
Settings settingsOf(const Program &program, const Breeder &breeder) {
  return {breeder.arch ? breeder.arch : archOf(program),
          breeder.passes.empty() ? program::PassSet() : program.skippedPasses};
}

Settings drawSettings(program::Random &random, const Breeder &breeder) {
  Arch arch = fuzzedArchs[random.below(fuzzedArchs.size())];
  return {breeder.arch ? breeder.arch : arch,
          program::drawSkippedPasses(random.next(), breeder.passes)};
}

/// With no history in its comment, so that equal cases are equal inputs. Empty
/// if it is too long.
std::string render(Program program, const Settings &settings) {
  program.description = archLine(settings.arch);
  program.skippedPasses = settings.skipped;
  std::string text = print(program);
  return text.size() <= longestInput ? text : "";
}

std::optional<generator::Mutator> mutatorOf(const Program &program) {
  try {
    return generator::Mutator(program, "the corpus");
  } catch (const InputError &) {
    return std::nullopt;
  }
}

} // namespace

Arch archOf(const Program &program) {
  Arch arch = statedArch(program);
  return llvm::is_contained(fuzzedArchs, arch) ? arch : fuzzedArchs.front();
}

std::optional<Program> readInput(std::string_view text) {
  try {
    Program program = program::parse(text);
    return program.source ? std::nullopt : std::optional(std::move(program));
  } catch (const InputError &) {
    return std::nullopt;
  }
}

std::string Breeder::mutate(std::string_view parent, uint64_t seed) const {
  program::Random random(seed);
  std::string child;
  std::optional<Program> program =
      random.chance(shareOfNewPrograms) ? std::nullopt : readInput(parent);
  if (auto mutator = program ? mutatorOf(*program) : std::nullopt) {
    if (random.chance(shareCompiledOtherwise))
      child = render(mutator->parent(), drawSettings(random, *this));
    if (child.empty() || child == parent)
      child = render(mutator->mutate(random.next(), generator),
                     settingsOf(*program, *this));
  }
  while (child.empty()) {
    Settings settings = drawSettings(random, *this);
    child = render(generator::generate(random.next(), generator), settings);
  }
  return child;
}

std::string Breeder::cross(std::string_view parent, std::string_view donor,
                           uint64_t seed) const {
  std::optional<Program> first = readInput(parent);
  std::optional<Program> second = readInput(donor);
  if (!first || !second)
    return "";
  std::optional<generator::Mutator> mutator = mutatorOf(*first);
  std::optional<Program> child =
      mutator ? mutator->cross(*second, seed, generator) : std::nullopt;
  return child ? render(std::move(*child), settingsOf(*first, *this)) : "";
}

} // namespace tilefuzz::harness
