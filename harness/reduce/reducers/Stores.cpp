// Drops stores, and stores earlier values instead.

#include "harness/reduce/FreshBuffers.h"
#include "program/edit/Rewrite.h"

#include <llvm/Support/MathExtras.h>

namespace tilefuzz::harness::minimizer {

static void removeStores(Program &program, llvm::ArrayRef<const Op *> stores) {
  std::set<std::pair<OpKind, Values>> doomed;
  for (const Op *store : stores)
    doomed.emplace(store->kind, store->operands);
  rewriteOps(program.body, [&](Op &op, std::vector<Op> &) {
    return !writesMemory(op) || !doomed.contains({op.kind, op.operands});
  });
}

void dropStores(const Subject &subject, Edits &edits) {
  llvm::ArrayRef<const Op *> stores = subject.graph.stores;
  auto drop = [&](llvm::ArrayRef<const Op *> some) {
    edits.push_back(
        {fmt::format("drop stores {} to {}", anchorOf(*some.front()),
                     anchorOf(*some.back())),
         [=](Program &program) { removeStores(program, some); }});
  };
  if (stores.size() < 2)
    return;
  drop(stores.drop_front(stores.size() / 2));
  drop(stores.take_front(stores.size() / 2));
  for (const Op *const &store : stores)
    drop(store);
}

/// Gives zeros to the lanes that loads mask off, so that they may be stored.
static void defineMaskedLanes(Program &program) {
  rewriteOps(program.body, [&](Op &op, std::vector<Op> &before) {
    if (op.form() == OpForm::Load && maskOf(op) && !otherOf(op))
      op.operands.push_back(
          Builder(program, before)
              .constant(Type(program.typeOf(op.result())), 0));
    if (op.form() == OpForm::LoadBlock && !op.attributes.checkedAxes.empty() &&
        op.attributes.padding == Padding::None)
      op.attributes.padding = Padding::Zero;
    return true;
  });
}

static std::string keyOfStoring(ValueId value) {
  return fmt::format("store only {}", value);
}

static Edit storeInstead(const Subject &subject,
                         llvm::ArrayRef<const Op *> stores, ValueId value) {
  std::string key = keyOfStoring(value);
  if (stores.size() < subject.graph.stores.size())
    key += " beside others";
  return {key, [=, &subject](Program &program) {
            removeStores(program, stores);
            if (llvm::any_of(subject.trace().samples(value),
                             [](const Sample &sample) {
                               return sample.tile.summary().hasUndefined;
                             }))
              defineMaskedLanes(program);
            addStoreOf(subject, program, value);
          }};
}

/// Weighing a value takes a walk over the program. So a bisection has at most
/// this many probes, and each is the best of as many values, evenly spaced.
static constexpr size_t mostWeighed = 128;

/// The one of `open` whose cone holds nearest to half of them.
static ValueId findMiddle(const Graph &graph, llvm::ArrayRef<ValueId> open) {
  std::pair<int64_t, ValueId> best = {INT64_MAX, 0};
  size_t stride = llvm::divideCeil(open.size(), mostWeighed);
  for (size_t index = 0; index < open.size(); index += stride) {
    ValueSet cone = graph.cone(open[index]);
    int64_t inside =
        llvm::count_if(open, [&](ValueId other) { return cone[other]; });
    int64_t imbalance = std::abs(2 * inside - std::ssize(open));
    if (imbalance < best.first)
      best = {imbalance, open[index]};
  }
  return best.second;
}

/// As `git bisect` does on a graph of commits: a value that is right when
/// stored clears its whole cone, and each probe is the one whose cone holds
/// nearest to half of the values that are not cleared.
static void bisect(const Subject &subject, Edits &edits) {
  const Graph &graph = subject.graph;
  Values open, rejected;
  for (ValueId value : graph.values)
    if (graph.isCounted(value) && subject.program.typeOf(value).isNumber())
      (subject.wasRejected(keyOfStoring(value)) ? rejected : open)
          .push_back(value);
  llvm::sort(open);
  auto clear = [&](llvm::ArrayRef<ValueId> values) {
    ValueSet cone = graph.cone(values);
    llvm::erase_if(open, [&](ValueId other) { return cone[other]; });
  };
  clear(rejected);
  for (size_t probes = 0; probes < mostWeighed && !open.empty(); ++probes) {
    ValueId probe = findMiddle(graph, open);
    edits.push_back(storeInstead(subject, graph.stores, probe));
    clear(probe);
  }
}

void storeIntermediates(const Subject &subject, Edits &edits) {
  bisect(subject, edits);
  // Bisection sees only counted ops, and takes a cone's verdict for that of its
  // parts. So the values right below each store are tried as well.
  for (const Op *const &store : subject.graph.stores) {
    Values below(llvm::drop_begin(store->operands));
    below.append(subject.graph.sources(store->operands[1]));
    for (ValueId value : below)
      if (subject.program.typeOf(value).isNumber() &&
          (value == store->operands[1] ||
           !subject.graph.sources(value).empty()))
        edits.push_back(storeInstead(subject, store, value));
  }
}

} // namespace tilefuzz::harness::minimizer
