// Keeps the features of a minimal program that its neighbours show to matter.

#include "harness/triage/Trigger.h"

#include "program/Analysis.h"

#include <llvm/ADT/StringExtras.h>

namespace tilefuzz::harness {

static llvm::SmallVector<llvm::StringRef> partsOf(llvm::StringRef feature) {
  return llvm::to_vector(llvm::split(feature, '.'));
}

/// Whether `other` is `feature` with a substitute for a dtype that `neighbour`
/// no longer has, as `cast.f16.f64` is for `cast.bf16.f64`.
static bool standsFor(llvm::StringRef feature, llvm::StringRef other,
                      const Features &neighbour) {
  return llvm::equal(partsOf(feature), partsOf(other),
                     [&](llvm::StringRef old, llvm::StringRef now) {
                       return old == now || (program::dtypeNamed(old) &&
                                             program::dtypeNamed(now) &&
                                             !neighbour.contains(old.str()));
                     });
}

/// Leaves out what nearly every program has, what the minimizer adds (loads and
/// stores of any dtype, casts to the plainest), and address arithmetic.
static Features tellingFeatures(const program::Program &minimal) {
  static constexpr auto plumbing = std::to_array<llvm::StringRef>(
      {"const", "range", "splat", "expand", "broadcast", "addptr", "advance",
       "load", "store", "block_ptr", "descriptor", "program_id"});
  static constexpr auto incidental = std::to_array<llvm::StringRef>(
      {"warps", "stages", "rank", "grid", "i32", "i1", "carry"});
  Features counted;
  for (const program::Op *op : countedOps(minimal))
    counted.emplace(name(op->kind));
  auto isTelling = [&](const std::string &feature) {
    auto parts = partsOf(feature);
    bool namesOp = llvm::any_of(program::opTable, [&](const auto &row) {
      return parts[0] == llvm::StringRef(row.keyword);
    });
    bool isSetting = parts.size() > 1 && !program::dtypeNamed(parts[1]);
    if (isSetting && namesOp)
      return parts[1] != "carry";
    return llvm::none_of(parts,
                         [](llvm::StringRef part) {
                           return llvm::is_contained(incidental, part);
                         }) &&
           (!namesOp || (counted.contains(parts[0].str()) &&
                         !llvm::is_contained(plumbing, parts[0])));
  };
  Features telling = features(minimal);
  std::erase_if(telling, std::not_fn(isTelling));
  return telling;
}

/// A dtype matters if the program passes with another in its place. Where no
/// other could be tried, it matters unless it is the minimizer's own choice.
static bool dtypeMatters(const std::string &dtype,
                         llvm::ArrayRef<Features> failing,
                         llvm::ArrayRef<Features> passing) {
  auto lacks = [&](const Features &each) { return !each.contains(dtype); };
  return llvm::any_of(passing, lacks) ||
         (dtype != "f32" && llvm::none_of(failing, lacks));
}

/// The feature and those that stand in for it, or nothing if a program fails
/// with none of them.
static std::optional<Features> clauseOf(const std::string &feature,
                                        const Features &all,
                                        llvm::ArrayRef<Features> failing) {
  Features clause = {feature};
  // The minimizer cannot turn one kind of loop into the other.
  if (feature == "for" || feature == "while")
    clause = {"for", "while"};
  for (const Features &neighbour : failing) {
    if (neighbour.contains(feature))
      continue;
    bool isReplaced = false;
    for (const std::string &other : neighbour)
      if (!all.contains(other) && standsFor(feature, other, neighbour)) {
        clause.insert(other);
        isReplaced = true;
      }
    if (!isReplaced)
      return std::nullopt;
  }
  return clause;
}

Trigger triggerOf(const program::Program &minimal,
                  llvm::ArrayRef<Features> failing,
                  llvm::ArrayRef<Features> passing) {
  Features all = features(minimal);
  Features clauses;
  for (const std::string &feature : tellingFeatures(minimal)) {
    bool matters = llvm::all_of(partsOf(feature), [&](llvm::StringRef part) {
      return !program::dtypeNamed(part) ||
             dtypeMatters(part.str(), failing, passing);
    });
    if (auto clause = clauseOf(feature, all, failing); clause && matters)
      clauses.insert(llvm::join(*clause, "|"));
  }
  return {clauses.begin(), clauses.end()};
}

bool pulls(const Features &features, const Trigger &trigger) {
  return llvm::all_of(trigger, [&](llvm::StringRef clause) {
    return llvm::any_of(llvm::split(clause, '|'), [&](llvm::StringRef one) {
      return features.contains(one.str());
    });
  });
}

std::string abridge(const Trigger &trigger) {
  auto firstOf = [](llvm::StringRef clause) {
    return partsOf(clause.split('|').first);
  };
  auto isImplied = [&](const std::string &clause) {
    auto parts = firstOf(clause);
    return llvm::any_of(trigger, [&](const std::string &other) {
      auto longer = firstOf(other);
      return longer.size() > parts.size() &&
             llvm::all_of(parts, [&](llvm::StringRef part) {
               return llvm::is_contained(longer, part);
             });
    });
  };
  Trigger kept = trigger;
  std::erase_if(kept, isImplied);
  return kept.empty() ? "loads and stores" : llvm::join(kept, " ");
}

} // namespace tilefuzz::harness
