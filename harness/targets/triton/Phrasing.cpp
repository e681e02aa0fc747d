// Phrases ops from last to first, so that each knows whether a later one names
// it.

#include "harness/targets/triton/Phrasing.h"

#include "harness/emit/Contention.h"
#include "harness/targets/triton/Implied.h"
#include "harness/targets/triton/Spellings.h"
#include "program/Advice.h"
#include "program/Analysis.h"

namespace tilefuzz::harness::triton {

using namespace program;

Phrasing::Phrasing(const Program &source, const Dialect &dialect)
    : PythonExpressions(source, dialect), sources(definitions(program)),
      mentions(program.values.size()), uses(mentions), stores(mentions),
      contended(emit::contendedPointers(program)) {
  walk(program.body, [&](const Op &op) {
    for (ValueId operand : op.operands)
      ++uses[operand];
    for (const Block &region : op.regions)
      for (ValueId yielded : region.yields)
        ++uses[yielded];
    if (op.kind == OpKind::Store)
      ++stores[op.operands[1]];
  });
  phraseBackward(program.body);
}

void Phrasing::phraseBackward(const Block &block) {
  for (ValueId yielded : block.yields)
    ++mentions[yielded];
  for (const Op &op : llvm::reverse(block.ops)) {
    if (op.results.size() == 1 && op.regions.empty() && !hasEffect(op) &&
        uses[op.result()] > 0 && mentions[op.result()] == 0)
      continue;
    const Phrase &phrased = phrases[&op] = phrase(op);
    for (ValueId used : phrased.uses)
      ++mentions[used];
    if (phrased.text.empty())
      for (const Block &region : op.regions)
        phraseBackward(region);
  }
}

void Phrasing::forEachMention(llvm::ArrayRef<Op> ops,
                              llvm::function_ref<void(ValueId)> visit) const {
  for (const Op &op : ops) {
    if (!isPrinted(op))
      continue;
    llvm::for_each(phraseOf(op).uses, visit);
    if (phraseOf(op).text.empty())
      for (const Block &region : op.regions) {
        forEachMention(region.ops, visit);
        llvm::for_each(region.yields, visit);
      }
  }
}

Phrase Phrasing::phrase(const Op &op) {
  if (isArgument(op))
    return {"", op.operands};
  if (std::optional<Phrase> idiom = idiomFor(program, sources, names, op))
    return *idiom;
  if (op.kind == OpKind::Const || !op.regions.empty())
    return {"", op.operands};
  if (std::string access = asAtomicAccess(op); !access.empty())
    return {access, op.operands};
  if (op.kind == OpKind::Where &&
      adviceOf(op, AdviceKind::Branch) == "expression") {
    Values parts = op.operands;
    if (const Op *splat = sources[parts[0]];
        splat && splat->kind == OpKind::Splat)
      parts[0] = splat->operands[0];
    if (typeOf(parts[0]).isScalar())
      return {fmt::format("{} if {} else {}", names[parts[1]], names[parts[0]],
                          names[parts[2]]),
              parts};
  }

  // For the length of this op, each operand has the name of what it is written
  // as.
  Phrase phrased;
  std::vector<std::string> others;
  bool isOnlyStored =
      op.results.size() == 1 && stores[op.result()] == uses[op.result()];
  for (auto [value, isNumber] :
       writtenOperands(program, sources, op, isOnlyStored)) {
    others.push_back(isNumber
                         ? pythonLiteral(typeOf(value).dtype,
                                         sources[value]->attributes.literal)
                         : names[value]);
    if (!isNumber)
      phrased.uses.push_back(value);
  }
  for (auto [operand, other] : llvm::zip_equal(op.operands, others))
    names[operand].swap(other);
  phrased.text = withOptions(op, expression(op));
  if (adviceOf(op, AdviceKind::Spell) == "method" && !op.operands.empty() &&
      !typeOf(op.operands[0]).isWindow())
    phrased.text = asMethod(phrased.text, operand(op, 0));
  for (size_t index = others.size(); index-- > 0;)
    names[op.operands[index]].swap(others[index]);
  return phrased;
}

/// Triton may give the lanes of such an access to other threads than those of a
/// plain one.
std::string Phrasing::asAtomicAccess(const Op &op) const {
  std::string_view way = adviceOf(op, AdviceKind::Spell);
  bool loads = op.kind == OpKind::Load;
  if ((way != "atomic" && way != "poll") || !dialect.atomicAccess ||
      !(loads || op.kind == OpKind::Store) || otherOf(op) ||
      contended.contains(op.operands[0]))
    return "";
  std::string options =
      fmt::format("sem=\"{}\", scope=\"{}\"",
                  adviceOf(op, AdviceKind::Semantics).empty() ? "relaxed"
                  : loads                                     ? "acquire"
                                                              : "release",
                  scopeOf(program.launch, op));
  if (way == "atomic")
    return fmt::format("tl.atomic_{}({}, {})", name(op.kind), list(op.operands),
                       options);
  DType dtype = subjectDType(program, op);
  if (!loads || maskOf(op) || !isInteger(dtype) || bitWidth(dtype) < 16)
    return "";
  // It looks at least once, and never waits.
  return fmt::format("tl.where(tl.atomic_poll({0}, tl.load({0}), {1}, "
                     "timeout_ns=0), tl.load({0}), ~tl.load({0}))",
                     operand(op, 0), options);
}

/// The PTX ISA allows an access only one of a cache operator, an eviction
/// policy and `volatile`.
static std::string cacheOption(const Op &op) {
  CacheOption option = cacheOptionOf(op);
  if (!option.modifier.empty())
    return fmt::format(", cache_modifier=\".{}\"", option.modifier);
  if (!option.eviction.empty())
    return fmt::format(", eviction_policy=\"evict_{}\"", option.eviction);
  return option.isVolatile ? ", volatile=True" : "";
}

std::string Phrasing::withOptions(const Op &op, std::string call) const {
  if (op.form() == OpForm::Atomic) {
    call.erase(call.rfind(", sem="));
    call += fmt::format(", sem=\"{}\"", advisedSemantics(op));
    if (std::string_view scope = scopeOf(program.launch, op); scope != "gpu")
      call += fmt::format(", scope=\"{}\"", scope);
    return call + ")";
  }
  if (llvm::is_contained(
          {OpKind::Load, OpKind::LoadBlock, OpKind::Store, OpKind::StoreBlock},
          op.kind)) {
    bool isConverted =
        !writesMemory(op) && typeOf(op.result()).dtype == DType::I1;
    call.insert(isConverted ? call.rfind(").to(") : call.size() - 1,
                cacheOption(op));
  }
  return call;
}

} // namespace tilefuzz::harness::triton
