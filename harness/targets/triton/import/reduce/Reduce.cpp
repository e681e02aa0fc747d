// Tries the reducers in turn, until none finds a smaller kernel that fails.

#include "harness/targets/triton/import/ir/Edits.h"
#include "harness/targets/triton/import/ir/Generic.h"
#include "harness/targets/triton/import/reduce/Reducers.h"

#include <fmt/format.h>
#include <llvm/Support/xxhash.h>

#include <future>
#include <set>

namespace tilefuzz::harness::triton {

bool isCounted(const ir::Op &op) {
  return !endsBlock(op) &&
         !llvm::is_contained({"builtin.module", "tt.func", "arith.constant",
                              "tt.make_range", "tt.splat", "tt.expand_dims",
                              "tt.broadcast", "tt.addptr"},
                             op.name);
}

int countOps(const ir::Module &module) {
  int count = 0;
  walk(module.root, [&](const ir::Op &op) { count += isCounted(op); });
  return count;
}

namespace {

struct Reducer {
  std::string_view name;
  Edits (*edits)(const IrKernel &);
};

/// Those that can take the most in one step come first.
constexpr auto reducers = std::to_array<Reducer>({
    {"calls", inlineCalls},
    {"ops", deleteOps},
    {"regions", inlineRegions},
    {"stores", storeEarly},
    {"values", replaceValues},
    {"reuse", reuseValues},
    {"masks", dropMasks},
    {"arguments", dropArguments},
    {"attributes", dropAttributes},
    {"extents", halveExtents},
    {"launch", simplifyLaunch},
});

/// Every step makes this less, so the search ends.
using Size = std::array<int64_t, 9>;

Size sizeOf(const IrKernel &kernel) {
  const ir::Module &module = kernel.module;
  std::vector<int> uses = countUses(module);
  int64_t calls = 0, ops = 0, used = 0, elements = 0, details = 0;
  walk(module.root, [&](const ir::Op &op) {
    calls += op.name == "tt.call";
    ++ops;
    for (ir::ValueId result : op.results)
      elements +=
          program::elementCount(ir::Shaped(module.typeOf(result)).shape);
    details +=
        std::ssize(op.operands) + std::ssize(op.attributes) +
        std::ssize(op.properties) +
        static_cast<int64_t>(op.find("arg_attrs").value_or("").count('='));
  });
  const ir::Values &arguments = module.entry()->body().arguments;
  for (ir::ValueId argument : arguments)
    used += uses[argument] > 0;
  const program::Launch &launch = kernel.launch;
  return {calls,
          countOps(module),
          ops,
          used,
          std::ssize(arguments),
          elements,
          details,
          launch.stages + launch.ctas,
          launch.warps != 4};
}

class Search {
public:
  Search(const IrKernel &failing,
         const std::function<bool(const IrKernel &, int)> &stillFails,
         const ReduceIrOptions &options)
      : stillFails(stillFails), options(options) {
    accept(failing);
  }

  ReducedIr run() {
    for (bool again = true; again && !isStopped();) {
      again = false;
      for (const Reducer &reducer : reducers)
        again |= apply(reducer);
    }
    return {best, tests, !stopped};
  }

private:
  struct Candidate {
    size_t edit;
    IrKernel kernel;
    uint64_t hash;
  };

  const std::function<bool(const IrKernel &, int)> &stillFails;
  const ReduceIrOptions &options;
  IrKernel best;
  Size bestSize = {};
  /// False while the failure needs dead code, which is then left alone.
  bool isSwept = false;
  std::set<uint64_t> rejected;
  int tests = 0;
  bool stopped = false;

  bool isStopped() {
    return stopped |= options.shouldStop && options.shouldStop();
  }

  void accept(IrKernel kernel) {
    best = kernel;
    bestSize = sizeOf(best);
    sweep(kernel.module);
    isSwept = sizeOf(kernel) == bestSize;
  }

  /// One for each lane, from the edit `next` on.
  std::vector<Candidate> gather(const Edits &edits, size_t &next) {
    std::vector<Candidate> batch;
    for (; next < edits.size() && std::ssize(batch) < options.jobs &&
           !isStopped();
         ++next) {
      IrKernel kernel = best;
      edits[next](kernel);
      if (isSwept)
        sweep(kernel.module);
      if (sizeOf(kernel) >= bestSize)
        continue;
      const program::Launch &launch = kernel.launch;
      uint64_t hash = llvm::xxh3_64bits(
          fmt::format("{} {} {} {}", launch.warps, launch.stages, launch.ctas,
                      printGeneric(kernel.module)));
      if (!rejected.contains(hash) &&
          llvm::none_of(batch, [&](auto &other) { return other.hash == hash; }))
        batch.push_back({next, std::move(kernel), hash});
    }
    return batch;
  }

  /// The first that still fails.
  const Candidate *test(const std::vector<Candidate> &batch) {
    std::vector<std::future<bool>> answers;
    for (auto [lane, candidate] : llvm::enumerate(batch))
      answers.push_back(std::async(std::launch::async, std::cref(stillFails),
                                   std::cref(candidate.kernel), int(lane)));
    tests += std::ssize(batch);
    const Candidate *first = nullptr;
    for (auto [answer, candidate] : llvm::zip_equal(answers, batch)) {
      if (!answer.get())
        rejected.insert(candidate.hash);
      else if (!first)
        first = &candidate;
    }
    return first;
  }

  /// After a step it goes on from the same place in the new list of edits.
  bool apply(const Reducer &reducer) {
    bool shrank = false;
    Edits edits = reducer.edits(best);
    for (size_t next = 0; next < edits.size() && !isStopped();) {
      const std::vector<Candidate> batch = gather(edits, next);
      const Candidate *failing = test(batch);
      if (!failing)
        continue;
      accept(failing->kernel);
      shrank = true;
      next = failing->edit;
      edits = reducer.edits(best);
      if (options.onProgress)
        options.onProgress(best, reducer.name, tests);
    }
    return shrank;
  }
};

} // namespace

ReducedIr
reduceIr(const IrKernel &failing,
         const std::function<bool(const IrKernel &, int lane)> &stillFails,
         const ReduceIrOptions &options) {
  return Search(failing, stillFails, options).run();
}

} // namespace tilefuzz::harness::triton
