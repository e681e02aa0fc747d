// Applies mutations at random, and keeps those that the verifier and the oracle
// accept.

#include "generator/Mutator.h"

#include "generator/Emit.h"
#include "generator/Outputs.h"
#include "generator/mutations/Mutations.h"
#include "oracle/Oracle.h"
#include "program/Analysis.h"
#include "program/Error.h"
#include "program/Text.h"
#include "program/Verifier.h"

#include <fmt/format.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace tilefuzz::generator {
namespace {

struct Mutation {
  std::string_view name;
  int weight;
  int weightInTwists;
  void (*apply)(Site &);
};

constexpr auto mutations = std::to_array<Mutation>({
    {"another op", 5, 6, swapOp},
    {"another arity", 2, 3, changeArity},
    {"another axis", 3, 6, changeAxis},
    {"operands swapped", 2, 3, swapOperands},
    {"another operand", 3, 3, rewire},
    {"an op bypassed", 2, 1, bypass},
    {"a constant for a value", 2, 0, makeUniform},
    {"another constant", 2, 2, changeConstant},
    {"an op in between", 4, 1, insertUnary},
    {"a cast and back", 4, 1, insertCasts},
    {"elements moved", 3, 2, insertMove},
    {"a where", 3, 0, insertWhere},
    {"a reduction", 2, 1, insertReduction},
    {"another dtype", 5, 0, changeDType},
    {"another extent", 5, 2, changeExtent},
    {"another launch", 5, 0, changeLaunch},
    {"another option", 4, 0, changeOption},
    {"other advice", 4, 0, changeAdvice},
    {"another scalar", 3, 0, changeScalar},
    {"other inputs", 3, 0, changeInputs},
});

int64_t elementsPerThread(const Program &program) {
  int64_t most = 0;
  walk(program.body, [&](const Op &op) {
    for (ValueId result : op.results)
      most = std::max(most, program.typeOf(result).elements());
  });
  return most / (int64_t(32) * program.launch.warps);
}

/// The generator stores what feeds such an op, and a twist could not.
int countHidingOps(const Program &program) {
  int count = 0;
  walk(program.body,
       [&](const Op &op) { count += !passesErrors(program, op); });
  return count;
}

struct Survey {
  /// The first thing that was undefined.
  std::optional<Diagnostic> undefined;
  /// Of the input sets that are left.
  int sets = 0;
  oracle::Tightness tightness;

  double exactShare() const {
    return double(tightness.exact) /
           double(std::max<int64_t>(1, tightness.total()));
  }
};

/// Drops the input sets on which `program` is undefined.
Survey keepDefinedInputs(Program &program) {
  Survey survey;
  for (size_t set = program.inputSets(); set-- > 0;) {
    {
      oracle::Prediction prediction(program, set, oracle::Contract::weakest(),
                                    {}, oracle::Reading::Strict);
      if (!prediction.undefined()) {
        ++survey.sets;
        survey.tightness += prediction.tightness();
        continue;
      }
      survey.undefined = prediction.undefined();
    }
    for (Parameter &parameter : program.parameters)
      parameter.recipes.erase(parameter.recipes.begin() + set);
  }
  return survey;
}

} // namespace

Mutator::Mutator(Program parent, std::string name)
    : original(std::move(parent)), name(std::move(name)) {
  assert(!original.source && "IR has no meaning that a mutant could keep");
  Survey survey = keepDefinedInputs(original);
  if (survey.sets == 0 && survey.undefined)
    throw InputError(fmt::format("{}:{}: {}", this->name,
                                 survey.undefined->location.line,
                                 survey.undefined->message));
  original.expectations.clear();
  exact = survey.exactShare();
  undecided = survey.tightness.undecidedShare();
  mostUndecided = std::max(mostUndecided, undecided);
  mostPerThread = std::max(mostPerThread, elementsPerThread(original));
}

bool Mutator::admit(Program &mutant, const Options &options,
                    bool isTwist) const {
  if (verify(mutant))
    return false;
  removeDeadCode(mutant);
  if (elementsPerThread(mutant) > mostPerThread ||
      (isTwist && countHidingOps(mutant) > countHidingOps(original)))
    return false;
  if (llvm::any_of(options.without, [&](const std::string &feature) {
        return features(mutant).contains(feature) &&
               !features(original).contains(feature);
      }))
    return false;
  Survey survey = keepDefinedInputs(mutant);
  if (isTwist)
    return !survey.undefined &&
           survey.tightness.undecidedShare() <= undecided + 0.002 &&
           survey.exactShare() >= exact - 0.05;
  return survey.sets > 0 && survey.tightness.undecidedShare() <= mostUndecided;
}

/// An edit also fails if it breaks a type, or grows the program past the
/// oracle's limit on work.
static bool succeeds(llvm::function_ref<bool()> edit) {
  try {
    return edit();
  } catch (const TypeError &) {
    return false;
  } catch (const InputError &) {
    return false;
  }
}

Program Mutator::takeSteps(uint64_t seed, const Options &options, bool isTwist,
                           std::vector<std::string> &steps) const {
  int mostTries = isTwist ? 8 : 64;
  Dice dice(seed);
  auto weights = llvm::map_to_vector(
      mutations,
      std::mem_fn(isTwist ? &Mutation::weightInTwists : &Mutation::weight));

  Program current = original;
  const std::string originalText = print(original);
  size_t wanted =
      isTwist ? dice.pick({1, 1, 2}) : dice.pick({1, 1, 2, 2, 3, 4, 6});
  for (int tries = 0; tries < mostTries && steps.size() < wanted; ++tries) {
    const Mutation &mutation = mutations[dice.weighted(weights).value_or(0)];
    Site site(current, dice);
    if (!succeeds([&] {
          mutation.apply(site);
          return admit(site.program, options, isTwist);
        }))
      continue;
    if (std::string text = print(site.program);
        text == originalText || text == print(current))
      continue;
    steps.emplace_back(mutation.name);
    current = std::move(site.program);
  }
  return current;
}

Program Mutator::twist(uint64_t seed, const Options &options) const {
  std::vector<std::string> steps;
  Program twisted = takeSteps(seed, options, true, steps);
  walk(twisted.body, [&](const Op &op) {
    for (ValueId result : op.results)
      if (std::string &label = twisted.values[result].name;
          label.empty() && op.kind != OpKind::Const)
        label = nounFor(op.kind);
  });
  return twisted;
}

Program Mutator::mutate(uint64_t seed, const Options &options) const {
  std::vector<std::string> steps;
  Program current = takeSteps(seed, options, false, steps);
  current.skippedPasses.clear();
  current.description =
      fmt::format("Mutated from {} by seed {}: {}.", name, seed,
                  steps.empty() ? "nothing" : llvm::join(steps, ", "));
  return current;
}

std::optional<Program> Mutator::cross(const Program &donor, uint64_t seed,
                                      const Options &options) const {
  static constexpr int mostTries = 8;
  Dice dice(seed);
  for (int tries = 0; tries < mostTries; ++tries) {
    Site site(original, dice);
    if (!succeeds([&] {
          graft(site, donor);
          return admit(site.program, options);
        }))
      continue;
    site.program.skippedPasses.clear();
    site.program.description =
        fmt::format("Crossed from {} by seed {}.", name, seed);
    return std::move(site.program);
  }
  return std::nullopt;
}

Program draw(uint64_t seed, const std::vector<Mutator> &parents,
             const Options &options) {
  if (parents.empty())
    return generate(seed, options);
  return parents[Random(seed, /*stream=*/2).below(parents.size())].mutate(
      seed, options);
}

} // namespace tilefuzz::generator
