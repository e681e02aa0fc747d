// The table of the reducers of IR, and what makes one kernel the smaller.

#include "harness/reduce/ir/Reduce.h"

#include "harness/reduce/Search.h"
#include "harness/reduce/ir/Reducers.h"
#include "harness/ttir/Original.h"
#include "harness/ttir/ir/Edits.h"
#include "harness/ttir/ir/Generic.h"

#include <fmt/format.h>

namespace tilefuzz::harness::ttir {
namespace {

using minimizer::Search;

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

Search::Hash hashOf(const IrKernel &kernel) {
  const program::Launch &launch = kernel.launch;
  return Search::hashOf(fmt::format("{} {} {} {}", launch.warps, launch.stages,
                                    launch.ctas, printGeneric(kernel.module)));
}

class IrSearch {
public:
  IrSearch(const TargetChoice &reader, const program::Program &failing,
           int lanes)
      : tools(lanes, IrTool(reader)), failing(failing),
        source(failing.source ? *failing.source : failing.original.value()) {
    adopt({tools[0].read(source.text, "the case's source"), failing.launch});
  }

  IrKernel best;

  Search::Attempts propose(const Reducer &reducer) {
    Search::Attempts attempts;
    for (Edit &edit : reducer.edits(best))
      attempts.push_back(
          {"", [this, edit = std::move(edit)] { return attempt(edit); }});
    return attempts;
  }

private:
  /// One for each lane.
  std::vector<IrTool> tools;
  program::Program failing;
  program::Source source;
  Size bestSize = {};
  /// False while the failure needs dead code, which is then left alone.
  bool isSwept = false;

  void adopt(IrKernel kernel) {
    best = kernel;
    bestSize = sizeOf(best);
    sweep(kernel.module);
    isSwept = sizeOf(kernel) == bestSize;
  }

  std::optional<program::Program> caseOf(const IrKernel &kernel, int lane) {
    std::optional<program::Program> bare =
        tools[lane].caseOf(kernel.module, kernel.launch);
    if (!bare)
      return std::nullopt;
    program::Source &edited = bare->source.value();
    edited.settings = source.settings;
    if (source.arguments.empty())
      return bare;
    edited.arguments = source.arguments;
    program::Program like = failing;
    like.launch = kernel.launch;
    return withKernel(like, kernel.module, std::move(edited));
  }

  std::optional<Search::Candidate> attempt(const Edit &edit) {
    auto kernel = std::make_shared<IrKernel>(best);
    edit(*kernel);
    if (isSwept)
      sweep(kernel->module);
    if (sizeOf(*kernel) >= bestSize)
      return std::nullopt;
    return Search::Candidate{
        hashOf(*kernel),
        [this, kernel](int lane) { return caseOf(*kernel, lane); },
        [this, kernel] { adopt(*kernel); }};
  }
};

} // namespace
} // namespace tilefuzz::harness::ttir

namespace tilefuzz::harness {

Minimized minimizeSource(const TargetChoice &reader,
                         const program::Program &failing,
                         const Predicate &stillFails,
                         const MinimizeOptions &options) {
  std::optional<ttir::IrSearch> kernels;
  try {
    kernels.emplace(reader, failing, options.jobs);
  } catch (const InputError &) {
    return {.program = failing, .finished = true};
  }
  std::vector<minimizer::Search::Step> steps;
  steps.reserve(std::size(ttir::reducers));
  for (const ttir::Reducer &reducer : ttir::reducers)
    steps.push_back({reducer.name, [&] { return kernels->propose(reducer); }});
  return minimizer::Search(failing, ttir::hashOf(kernels->best), stillFails,
                           options)
      .run(steps);
}

} // namespace tilefuzz::harness
