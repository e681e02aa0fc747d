// Drops stores, and stores earlier values instead.

#include "harness/triage/minimizer/FreshBuffers.h"
#include "program/edit/Rewrite.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace tilefuzz::harness::minimizer {

static void removeStores(Program &program, llvm::ArrayRef<const Op *> stores) {
  rewriteOps(program.body, [&](Op &op, std::vector<Op> &) {
    return llvm::none_of(stores,
                         [&](const Op *store) { return isCopyOf(op, *store); });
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

/// As `git bisect` does on a graph of commits: a value that is right when
/// stored clears its whole cone, and each probe is the one whose cone holds
/// nearest to half of the values that are not cleared.
static void bisect(const Subject &subject, Edits &edits) {
  const Graph &graph = subject.graph;
  std::map<ValueId, ValueSet> cones;
  for (ValueId value : graph.values)
    if (graph.isCounted(value) && subject.program.typeOf(value).isNumber())
      cones[value] = graph.cone(value);
  auto open = llvm::to_vector(llvm::make_first_range(cones));
  auto clear = [&](ValueId value) {
    const ValueSet &cone = cones[value];
    llvm::erase_if(open, [&](ValueId other) { return cone[other]; });
  };
  for (ValueId value : llvm::make_first_range(cones))
    if (subject.wasRejected(keyOfStoring(value)))
      clear(value);

  while (!open.empty()) {
    auto imbalance = llvm::map_to_vector(open, [&](ValueId value) {
      const ValueSet &cone = cones[value];
      int64_t inside =
          llvm::count_if(open, [&](ValueId other) { return cone[other]; });
      return std::abs(2 * inside - static_cast<int64_t>(open.size()));
    });
    ValueId probe = open[llvm::min_element(imbalance) - imbalance.begin()];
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
