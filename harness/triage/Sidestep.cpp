// Tries the cures, and then cuts, on the ops of a hazard's rarest facts.

#include "harness/triage/Sidestep.h"

#include "harness/reduce/FreshBuffers.h"
#include "harness/triage/Changes.h"
#include "oracle/Evaluator.h"
#include "program/Analysis.h"
#include "program/Text.h"
#include "program/Typing.h"
#include "program/Verifier.h"

#include <fmt/format.h>
#include <llvm/ADT/SetVector.h>

namespace tilefuzz::harness {
namespace {

using namespace program;
using Ops = llvm::SetVector<const Op *>;

/// Together the attempts must cost far less than a compile.
constexpr size_t mostFacts = 3;
constexpr size_t mostCutOps = 4;
/// The literals of a larger tile would make a case of hundreds of kilobytes.
constexpr int64_t mostRecorded = 1024;

/// Other warps, dtypes or inputs change all of a program, and may break what
/// its maker saw to. A drawn program is better.
bool staysLocal(llvm::StringRef change) {
  return !change.starts_with("warps=") && !change.starts_with("inputs=") &&
         !dtypeNamed(change.split('>').first);
}

bool canBeCut(const Program &program, const Op &op) {
  return !op.results.empty() && !hasEffect(op) && !isLoad(op) &&
         (op.regions.empty() || hasCombiner(op)) &&
         llvm::all_of(op.results, [&](ValueId value) {
           return program.typeOf(value).isNumber();
         });
}

/// `ops` point into the subject's program.
std::optional<Program> cutOut(const minimizer::Subject &subject,
                              const Ops &ops) {
  const Graph &graph = subject.graph;
  Program cut = subject.program;
  try {
    for (const Op *op : ops)
      for (ValueId result : op->results)
        if (const Type &type = subject.program.typeOf(result);
            type.elements() > mostRecorded)
          minimizer::replaceByLoad(cut, result,
                                   minimizer::smallNumbers(type.dtype, result));
        else
          minimizer::replaceByLoad(subject, cut, result);
    std::vector<bool> live = liveValues(cut);
    llvm::SetVector<ValueId> orphans;
    for (const Op *op : ops)
      for (ValueId operand : op->operands)
        if (!live[operand] && graph.isCounted(operand) &&
            cut.typeOf(operand).isNumber() &&
            !ops.contains(graph.definition(operand)))
          orphans.insert(operand);
    for (ValueId orphan : orphans)
      minimizer::addStoreOf(subject, cut, orphan);
  } catch (const TypeError &) {
    return std::nullopt;
  }
  if (verify(cut))
    return std::nullopt;
  removeDeadCode(cut);
  return cut;
}

/// The ops of one kind in each of the rarest facts.
std::vector<Ops> findCuts(const minimizer::Subject &subject,
                          llvm::ArrayRef<std::vector<const Op *>> sites) {
  llvm::DenseSet<const Op *> inCombiner;
  for (const Op *op : subject.graph.combines)
    walk(op->regions[0], [&](const Op &inner) { inCombiner.insert(&inner); });
  std::vector<Ops> cuts;
  for (const std::vector<const Op *> &site : sites) {
    std::map<OpKind, Ops> byKind;
    for (const Op *op : site)
      if (canBeCut(subject.program, *op) && !inCombiner.contains(op))
        byKind[op->kind].insert(op);
    for (const Ops &ops : llvm::make_second_range(byKind))
      if (ops.size() <= mostCutOps && !llvm::is_contained(cuts, ops))
        cuts.push_back(ops);
  }
  cuts.resize(std::min(cuts.size(), mostFacts));
  return cuts;
}

} // namespace

std::optional<Program>
sidestep(const Program &program, const Hazard &hazard,
         const oracle::Contract &contract,
         llvm::function_ref<bool(const Program &)> isClear) {
  minimizer::Rejections none;
  minimizer::Subject subject(program, contract, none);
  Facts facts = factsOf(subject.program);
  std::vector<std::vector<const Op *>> sites;
  std::vector<const Op *> ops;
  for (const std::string &fact : hazard.facts)
    if (!facts[fact].empty() && sites.size() < mostFacts)
      llvm::append_range(ops, sites.emplace_back(facts[fact]));

  auto accept = [&](Program &candidate, std::string_view how) {
    if (!isClear(candidate) ||
        !minimizer::workIfDefined(candidate, contract, oracle::defaultWorkLimit,
                                  oracle::Reading::Strict))
      return false;
    candidate.description +=
        fmt::format(" It then avoids a known bug, {}.", how);
    // What is tested must be exactly what a saved file holds.
    candidate = parse(print(candidate));
    return true;
  };
  for (Change &change :
       changesAt(subject.program, ops, [&](llvm::StringRef id) {
         return staysLocal(id) && llvm::is_contained(hazard.cures, id);
       }))
    if (accept(change.program, change.text))
      return std::move(change.program);
  for (const Ops &doomed : findCuts(subject, sites))
    if (std::optional<Program> cut = cutOut(subject, doomed);
        cut && accept(*cut, fmt::format("with a load for {}",
                                        name(doomed.front()->kind))))
      return cut;
  return std::nullopt;
}

} // namespace tilefuzz::harness
