// Turns edits of a program into candidates that are valid, defined and smaller.

#include "harness/reduce/Reducer.h"
#include "harness/reduce/Size.h"
#include "oracle/Evaluator.h"
#include "program/Analysis.h"
#include "program/Text.h"
#include "program/Typing.h"
#include "program/Verifier.h"
#include "program/edit/Cleanups.h"
#include "program/edit/Names.h"

#include <llvm/Support/xxhash.h>

namespace tilefuzz::harness::minimizer {

/// In literals.
static constexpr size_t longList = 16;

/// The description is of the original, so it goes.
static Program withNames(Program program) {
  program.description.clear();
  nameValues(program);
  return program;
}

/// Of the text, but with long lists of literals hashed as bits: printing those
/// would cost more than all else that is done for a candidate.
static Search::Hash hashProgram(Program program) {
  std::string lists;
  for (Parameter &parameter : program.parameters)
    for (Recipe &recipe : parameter.recipes)
      if (recipe.literals.size() > longList) {
        lists += fmt::format(
            "{} ", llvm::xxh3_64bits(llvm::StringRef(
                       reinterpret_cast<const char *>(recipe.literals.data()),
                       recipe.literals.size() * sizeof(Bits))));
        recipe.literals.resize(longList + 1);
      }
  return Search::hashOf(lists + print(program, Tensors::Beside));
}

namespace {

/// What the oracle asks of a candidate.
struct Admission {
  oracle::Reading reading;
  int64_t workLimit;
};

} // namespace

/// Only a program that needs a lenient reading itself passes that on. Many
/// edits make a `while` endless, which is cheaper to learn under a limit that
/// is near the work of the original.
static Admission admissionFor(const Program &failing,
                              const oracle::Contract &contract) {
  using enum oracle::Reading;
  constexpr int64_t most = oracle::defaultWorkLimit;
  for (oracle::Reading reading : {Strict, Lenient})
    if (auto work = workIfDefined(failing, contract, most, reading))
      return {reading, std::min(most, 2 * *work + most / 32)};
  return {Lenient, most};
}

namespace {

class ProgramSearch {
public:
  ProgramSearch(const Program &failing, const Predicate &stillFails,
                const MinimizeOptions &options)
      : search(failing, hashProgram(withNames(failing)), stillFails, options),
        contract(options.contract), admission(admissionFor(failing, contract)) {
    adopt(failing);
  }

  Search search;

  Search::Attempts propose(Reducer reducer) {
    Edits edits;
    reducer(*best, edits);
    Search::Attempts attempts;
    for (Edit &edit : edits)
      attempts.push_back({edit.key, [this, edit] { return attempt(edit); }});
    return attempts;
  }

private:
  const oracle::Contract &contract;
  Admission admission;
  /// Its ValueIds stay from one step to the next.
  std::optional<Subject> best;
  Size bestSize;
  /// The cleanups that would not change the best program. The failure does not
  /// need what they remove, so they are applied to every candidate.
  std::vector<Cleanup> harmless;

  void adopt(Program program) {
    bestSize = sizeOf(program);
    harmless.clear();
    for (const Cleanup &cleanup : cleanups) {
      Program cleaned = program;
      cleanup.apply(cleaned);
      removeDeadCode(cleaned);
      if (sizeOf(cleaned) == bestSize)
        harmless.push_back(cleanup);
    }
    best.emplace(std::move(program), contract, search.rejections());
  }

  std::optional<Program> makeCandidate(const Edit &edit) const {
    Program candidate = best->program;
    try {
      edit.apply(candidate);
    } catch (const TypeError &) {
      return std::nullopt;
    }
    removeDeadCode(candidate);
    if (candidate.body.ops.empty() || verify(candidate))
      return std::nullopt;
    for (const Cleanup &cleanup : harmless)
      cleanup.apply(candidate);
    removeDeadCode(candidate);
    if (sizeOf(candidate) >= bestSize || verify(candidate))
      return std::nullopt;
    return candidate;
  }

  std::optional<Search::Candidate> attempt(const Edit &edit) {
    std::optional<Program> candidate = makeCandidate(edit);
    if (!candidate || !workIfDefined(*candidate, contract, admission.workLimit,
                                     admission.reading))
      return std::nullopt;
    Program named = withNames(*candidate);
    Search::Hash hash = hashProgram(named);
    return Search::Candidate{
        hash, [named = std::move(named)](int) { return named; },
        [this, plain = std::move(*candidate)] { adopt(plain); }};
  }
};

} // namespace

Minimized minimizeBy(llvm::ArrayRef<NamedReducer> reducers,
                     const Program &failing, const Predicate &stillFails,
                     const MinimizeOptions &options) {
  ProgramSearch programs(failing, stillFails, options);
  std::vector<Search::Step> steps;
  for (const NamedReducer &reducer : reducers)
    steps.push_back(
        {reducer.name, [&] { return programs.propose(*reducer.propose); }});
  return programs.search.run(steps);
}

} // namespace tilefuzz::harness::minimizer
