// Makes, checks, memoises and tests candidates, several at once.

#include "harness/triage/minimizer/Search.h"

#include "harness/triage/minimizer/Names.h"
#include "oracle/Evaluator.h"
#include "program/Analysis.h"
#include "program/SkippedPasses.h"
#include "program/Text.h"
#include "program/Typing.h"
#include "program/Verifier.h"

#include <llvm/Support/xxhash.h>

namespace tilefuzz::harness::minimizer {

/// In literals.
static constexpr size_t longList = 16;

/// The opening comment describes the original, so only its passes stay.
static Program withNames(Program program) {
  PassSet skipped = skippedPasses(program);
  program.description.clear();
  setSkippedPasses(program, skipped);
  nameValues(program);
  return program;
}

/// Of the text, but with long lists of literals hashed as bits: printing those
/// would cost more than all else that is done for a candidate.
static std::pair<uint64_t, uint64_t> hashOf(Program program) {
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
  llvm::XXH128_hash_t hash = llvm::xxh3_128bits(
      llvm::arrayRefFromStringRef(lists + print(program, Tensors::Beside)));
  return {hash.low64, hash.high64};
}

/// Many edits make a `while` endless, which is cheaper to learn under a limit
/// that is near the work of the original.
static int64_t workLimitFor(const Program &failing,
                            const oracle::Contract &contract) {
  constexpr int64_t most = oracle::defaultWorkLimit;
  int64_t work = workIfDefined(failing, contract, most).value_or(most);
  return std::min(most, 2 * work + most / 32);
}

Search::Search(const Program &failing, const Predicate &stillFails,
               const MinimizeOptions &options)
    : stillFails(stillFails), options(options),
      workLimit(workLimitFor(failing, options.contract)), shown(failing) {
  // Merging constants that are printed as numbers leaves the text as it was.
  std::promise<bool> known;
  known.set_value(true);
  memo.emplace(hashOf(withNames(failing)), known.get_future());
  adopt(failing);
}

void Search::adopt(Program program) {
  bestSize = sizeOf(program);
  harmless.clear();
  for (const Cleanup &cleanup : cleanups) {
    Program cleaned = program;
    cleanup.apply(cleaned);
    removeDeadCode(cleaned);
    if (sizeOf(cleaned) == bestSize)
      harmless.push_back(cleanup);
  }
  best.emplace(std::move(program), options.contract, rejections);
}

bool Search::exhaust(std::string_view name, Reducer reducer) {
  bool progressed = false;
  while (!stopped) {
    Edits edits;
    reducer(*best, edits);
    std::erase_if(
        edits, [&](const Edit &edit) { return best->wasRejected(edit.key); });
    if (!takeFirstThatFails(edits))
      break;
    progressed = true;
    if (options.onProgress)
      options.onProgress(shown, name, tests);
  }
  return progressed;
}

bool Search::forgetStaleRejections() {
  return std::erase_if(rejections, [&](const auto &rejection) {
           return rejection.second > bestSize.ops;
         }) > 0;
}

bool Search::takeFirstThatFails(const Edits &edits) {
  // What other lanes learned beyond the first accepted edit stays in the memo
  // alone, so the search takes the same path with any number of them.
  std::vector<Outcome> outcomes = judgeUntilOneFails(edits);
  for (auto [edit, outcome] : llvm::zip_equal(edits, outcomes)) {
    if (outcome.lostTheFailure)
      rejections.emplace(edit.key, bestSize.ops);
    if (outcome.accepted) {
      shown = withNames(*outcome.accepted);
      adopt(std::move(*outcome.accepted));
      return true;
    }
  }
  return false;
}

std::vector<Search::Outcome> Search::judgeUntilOneFails(const Edits &edits) {
  std::vector<Outcome> outcomes(edits.size());
  std::atomic<size_t> next = 0;
  auto work = [&](int lane) {
    try {
      while (next < edits.size()) {
        if (lane == 0 && options.shouldStop && options.shouldStop())
          stopped = true;
        size_t index = next++;
        if (stopped || index >= edits.size())
          return;
        outcomes[index] = judge(edits[index], lane);
        if (outcomes[index].accepted)
          next = edits.size();
      }
    } catch (...) {
      next = edits.size();
      throw;
    }
  };
  // Their destructors wait, should the first lane throw.
  std::vector<std::future<void>> others;
  for (int lane = 1; lane < options.jobs && lane < edits.size(); ++lane)
    others.push_back(std::async(std::launch::async, work, lane));
  work(0);
  for (std::future<void> &other : others)
    other.get();
  return outcomes;
}

std::optional<Program> Search::makeCandidate(const Edit &edit) const {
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

Search::Outcome Search::judge(const Edit &edit, int lane) {
  std::optional<Program> candidate = makeCandidate(edit);
  if (!candidate || !workIfDefined(*candidate, options.contract, workLimit))
    return {};
  Program named = withNames(*candidate);
  auto hash = hashOf(named);

  std::packaged_task<bool()> test([&] {
    ++tests;
    return stillFails(named, lane);
  });
  std::unique_lock lock(memoMutex);
  auto [entry, isNew] = memo.try_emplace(hash, test.get_future());
  std::shared_future<bool> answer = entry->second;
  lock.unlock();
  if (isNew)
    test();
  if (answer.get())
    return {.accepted = std::move(candidate)};
  return {.lostTheFailure = true};
}

} // namespace tilefuzz::harness::minimizer
