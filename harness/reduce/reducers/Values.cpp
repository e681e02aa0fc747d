// Replaces values by loads, by earlier values and by constants.

#include "harness/reduce/FreshBuffers.h"
#include "program/edit/Rewrite.h"

namespace tilefuzz::harness::minimizer {

/// In counted ops between a store and the cut.
static constexpr std::array sliceDepths = {1, 2, 3, 5, 8};

static int64_t countedIn(const Graph &graph, const ValueSet &cone) {
  return llvm::count_if(graph.values, [&](ValueId value) {
    return cone[value] && graph.isCounted(value);
  });
}

/// Whether a load can stand for `value`, and would take the place of more than
/// a load.
static bool isWorthLoading(const Subject &subject, ValueId value) {
  const Graph &graph = subject.graph;
  const Op *op = graph.definition(value);
  if (!subject.program.typeOf(value).isNumber() ||
      (op && op->form() == OpForm::Load && !maskOf(*op) &&
       countedIn(graph, graph.cone(value)) == 1))
    return false;
  return countedIn(graph, graph.cone(value)) > 0;
}

/// The counted values that are `depth` counted ops away from the nearest store.
static Values valuesAtDepth(const Subject &subject, int depth) {
  const Graph &graph = subject.graph;
  ValueSet seen(subject.program.values.size());
  Values pending, level;
  for (const Op *store : graph.stores)
    pending.append(store->operands);
  for (int step = 0; step <= depth; ++step) {
    for (ValueId value : std::exchange(level, {}))
      pending.append(graph.sources(value));
    while (!pending.empty()) {
      ValueId value = pending.pop_back_val();
      if (seen[value])
        continue;
      seen[value] = true;
      if (graph.isCounted(value) && subject.program.typeOf(value).isNumber())
        level.push_back(value);
      else
        pending.append(graph.sources(value));
    }
  }
  return level;
}

static std::string keyOfLoading(llvm::ArrayRef<ValueId> values) {
  return fmt::format("load {}", fmt::join(values, " "));
}

static Edit loadInstead(const Subject &subject, const Values &values) {
  return {keyOfLoading(values), [&subject, values](Program &program) {
            for (ValueId value : values)
              replaceByLoad(subject, program, value);
          }};
}

void sliceBelowStores(const Subject &subject, Edits &edits) {
  for (int depth : sliceDepths) {
    Values cut = valuesAtDepth(subject, depth);
    llvm::erase_if(
        cut, [&](ValueId value) { return !isWorthLoading(subject, value); });
    if (!cut.empty())
      edits.push_back(loadInstead(subject, cut));
  }
}

void loadValues(const Subject &subject, Edits &edits) {
  for (ValueId value : subject.graph.suspects) {
    const Op *op = subject.graph.definition(value);
    bool isCarried = !op && subject.graph.sources(value).size() == 2;
    if ((subject.graph.isCounted(value) || isCarried) &&
        isWorthLoading(subject, value))
      edits.push_back(loadInstead(subject, {value}));
  }
}

/// The first value of `type` on the way from `value` back through first
/// operands, such as what a pair of casts began with.
static std::optional<ValueId> nearestOfType(const Subject &subject,
                                            ValueId value, const Type &type) {
  while (subject.program.typeOf(value) != type) {
    if (subject.graph.sources(value).empty())
      return std::nullopt;
    value = subject.graph.sources(value).front();
  }
  return value;
}

void bypassOps(const Subject &subject, Edits &edits) {
  const Graph &graph = subject.graph;
  for (ValueId value : graph.suspects) {
    const Op *op = graph.definition(value);
    if (!op || isLoad(*op))
      continue;
    for (ValueId source : graph.sources(value))
      if (std::optional<ValueId> earlier =
              nearestOfType(subject, source, subject.program.typeOf(value)))
        edits.push_back(
            {fmt::format("bypass {} to {}", value, *earlier),
             [=](Program &program) { replaceUses(program, value, *earlier); }});
  }
}

/// Each element that a number holds, in every instance and on every trip, up
/// to two different ones. The first is not zero if any is not.
static std::vector<Bits> someElements(const Subject &subject, ValueId value) {
  for (const Parameter &parameter : subject.program.parameters)
    if (parameter.value == value)
      return parameter.recipes[0].literals;
  std::vector<Bits> found;
  for (const Sample &sample : subject.trace().samples(value))
    for (Bits bits : sample.elements()) {
      if (!llvm::is_contained(found, bits))
        found.insert(bits ? found.begin() : found.end(), bits);
      if (found.size() == 2)
        return found;
    }
  return found;
}

void useConstants(const Subject &subject, Edits &edits) {
  for (ValueId value : subject.graph.suspects) {
    const Type &type = subject.program.typeOf(value);
    const Op *op = subject.graph.definition(value);
    bool onlyMoves = op && llvm::is_contained({OpForm::Splat, OpForm::Expand,
                                               OpForm::Broadcast},
                                              op->form());
    if (!type.isNumber() || onlyMoves || (op && op->kind == OpKind::Const))
      continue;
    std::vector<Bits> elements = someElements(subject, value);
    // Where a load of the very same data lost the failure, so would other data.
    if (elements.size() > 1 && subject.wasRejected(keyOfLoading(value)))
      continue;
    if (elements.empty())
      elements = {encodeNumber(type.dtype, 1)};
    // Either side of a condition may be the one that fails.
    if (type.dtype != DType::I1)
      elements.resize(1);
    // Front ends lose this constant's sign, which would be another bug.
    if (isFloat(type.dtype))
      std::erase(elements, encodeFloat(type.dtype, -0.0));
    for (Bits bits : elements)
      edits.push_back(
          {fmt::format("constant {} {}", value, bits),
           [=](Program &program) { replaceByConstant(program, value, bits); }});
  }
}

} // namespace tilefuzz::harness::minimizer
