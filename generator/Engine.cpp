// The rule table, and the loop that draws from it.

#include "generator/Engine.h"

#include "generator/Frames.h"
#include "generator/rules/Rules.h"

#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::generator {
namespace {

struct Row {
  rules::Rule *rule;
  OpKind kind;
  Theme theme;
  /// Its weight as a later step, which the level of its theme scales.
  int weight;
  /// Its weight as the first step, where its theme need not be on.
  int opening = 0;

  /// One row stands for all the library's functions.
  std::string_view feature() const {
    return isLibrary(kind) ? "library" : name(kind);
  }
};

constexpr auto ruleTable = [] {
  using namespace rules;
  using enum OpKind;
  using enum Theme;
  return std::to_array<Row>({
      {loadTile, Load, Arithmetic, 2, 24},
      {loadScalar, Load, TinyTiles, 4, 1},
      {loadWithoutOther, Load, Masks, 4, 3},
      {loadUnderFlag, Load, Branches, 2, 1},
      {loadIndirectly, Load, Indices, 3, 1},
      {indexAsData, Range, Indices, 8, 2},
      {maskAsData, Range, Indices, 4, 1},
      {positionAsData, ProgramId, Indices, 4},
      {assume, Assume, Hints, 2},

      {binary, Add, Arithmetic, 10},
      {binary, Sub, Arithmetic, 7},
      {binary, Mul, Arithmetic, 9},
      {binary, Min, Arithmetic, 2},
      {binary, Max, Arithmetic, 2},
      {divide, Div, Arithmetic, 3},
      {unary, Neg, Arithmetic, 3},
      {unary, Abs, Arithmetic, 2},
      {fusedMultiplyAdd, Fma, Arithmetic, 2},
      {divide, Rem, Logic, 3},
      {binary, And, Logic, 3},
      {binary, Or, Logic, 3},
      {binary, Xor, Logic, 4},
      {unary, Not, Logic, 3},
      {shift, Shl, Logic, 3},
      {shift, Shr, Logic, 3},
      {ofBounded, Exp, Math, 3},
      {ofBounded, Exp2, Math, 3},
      {ofBounded, Sin, Math, 2},
      {ofBounded, Cos, Math, 2},
      {ofBounded, Erf, Math, 2},
      {unary, Floor, Math, 2},
      {unary, Ceil, Math, 2},
      {ofPositive, Rsqrt, Math, 2},
      {ofPositive, Log, Math, 3},
      {ofPositive, Sqrt, Math, 3},
      {callLibrary, Tanh, Math, 8},
      {compare, Eq, Selects, 2},
      {compare, Ne, Selects, 2},
      {compare, Lt, Selects, 1},
      {compare, Le, Selects, 1},
      {compare, Gt, Selects, 1},
      {compare, Ge, Selects, 1},
      {rules::select, Where, Selects, 9},
      {selectInfinity, Where, Selects, 4},
      {rules::clamp, Clamp, Selects, 2},
      {changeDType, Cast, Casts, 22},
      {reinterpret, Bitcast, Casts, 3},
      {applyAtEdges, Load, Edges, 6, 2},
      {castInChains, Cast, Edges, 3, 1},
      {dequantize, Cast, HugeTiles, 150, 4},

      {splat, Splat, Layout, 2},
      {expand, Expand, Layout, 3},
      {broadcast, Broadcast, Layout, 4},
      {transpose, Transpose, Layout, 9},
      {reshapeTile, Reshape, Shuffles, 8},
      {flip, Flip, Shuffles, 5},
      {join, Join, Shuffles, 5},
      {split, Split, Shuffles, 5},
      {gather, Gather, Shuffles, 6},
      {moveFreely, Reshape, Moves, 10, 4},
      {moveInLoop, For, Moves, 4, 5},
      {ladder, Add, Moves, 0, 1},
      {ladder, For, Moves, 0, 1},
      {reduce, ReduceSum, Reductions, 8},
      {reduce, ReduceMax, Reductions, 3},
      {reduce, ReduceMin, Reductions, 3},
      {argReduce, ArgMax, Reductions, 2},
      {argReduce, ArgMin, Reductions, 2},
      {softmax, ReduceMax, Math, 1, 2},
      {multiplyThenSum, ReduceSum, Reductions, 2, 4},

      {combineOne, Reduce, Combiners, 5},
      {combineTwo, Reduce, Combiners, 2},
      {combineMany, Reduce, Combiners, 1},
      {welford, Reduce, Combiners, 1},
      {combineMany, Scan, Combiners, 1},
      {combineWithIndex, Reduce, Combiners, 2},
      {combineOne, Scan, Combiners, 10},
      {combineTwo, Scan, Combiners, 2},
      {combineWithIndex, Scan, Combiners, 1},
      {linearRecurrence, Scan, Combiners, 4},
      {fillForward, Scan, Combiners, 1},

      {atomic, AtomicAdd, Atomics, 14},
      {atomic, AtomicMin, Atomics, 3},
      {atomic, AtomicMax, Atomics, 3},
      {atomic, AtomicAnd, Atomics, 2},
      {atomic, AtomicOr, Atomics, 2},
      {atomic, AtomicXor, Atomics, 3},
      {atomic, AtomicAddDesc, Descriptors, 3},
      {atomic, AtomicMinDesc, Descriptors, 1},
      {atomic, AtomicMaxDesc, Descriptors, 1},
      {atomic, AtomicAndDesc, Descriptors, 1},
      {atomic, AtomicOrDesc, Descriptors, 1},
      {atomic, AtomicXorDesc, Descriptors, 1},

      {callLibrary, Tanh, Extras, 16},
      {cutIntoPairs, Reshape, Extras, 3},
      {throughMemory, Barrier, Extras, 4},
      {histogram, Histogram, Extras, 5},
      {fetch, AtomicAdd, Extras, 1},
      {fetch, AtomicMax, Extras, 1},
      {fetch, AtomicXchg, Extras, 1},
      {fetch, AtomicCas, Extras, 1},
      {sortRows, Sort, Extras, 3},
      {sortRows, TopK, Extras, 3},
      {randomNumbers, RandInt, Extras, 1},
      {randomNumbers, Rand, Extras, 1},
      {sigmoid, Exp, Math, 1},
      {promote, Cast, Casts, 5},

      {dot, Dot, Dots, 10, 5},
      {matmulLoop, Dot, Dots, 0, 25},
      {persistentMatmul, Dot, Dots, 0, 4},
      {chainedDots, Dot, Dots, 0, 6},
      {attention, Dot, Dots, 0, 4},
      {attentionBackward, Dot, Dots, 0, 2},
      {scaledDot, DotScaled, Dots, 1, 2},
      {scaledMatmulLoop, DotScaled, Dots, 0, 2},

      {dot, Dot, LargeDots, 0, 1},
      {matmulLoop, Dot, LargeDots, 0, 11},
      {persistentMatmul, Dot, LargeDots, 0, 4},
      {scaledDot, DotScaled, LargeDots, 0, 1},
      {scaledMatmulLoop, DotScaled, LargeDots, 0, 3},

      {accumulateLoop, For, Loops, 12, 4},
      {nestedLoops, For, Loops, 2, 4},
      {storeLoop, For, Loops, 2, 1},
      {runningReduction, For, Loops, 1, 6},
      {nest, For, DeepNests, 3, 2},
      {branchWithResults, If, Branches, 10},
      {selectBesideBranch, If, Branches, 2},
      {branchWithStores, If, Branches, 4},
  });
}();

/// The ops that have no rule of their own, since other rules emit them.
constexpr std::array servingOps = {
    OpKind::Const,      OpKind::AddPtr,     OpKind::Store,
    OpKind::BlockPtr,   OpKind::Advance,    OpKind::LoadBlock,
    OpKind::StoreBlock, OpKind::Descriptor, OpKind::LoadDesc,
    OpKind::StoreDesc,  OpKind::Hint,       OpKind::While,
    OpKind::GatherDesc, OpKind::ScatterDesc};

static_assert(std::ranges::all_of(opTable,
                                  [](const OpInfo &op) {
                                    return isLibrary(op.kind) +
                                           std::ranges::count(
                                               ruleTable, op.kind, &Row::kind) +
                                           std::ranges::count(servingOps,
                                                              op.kind);
                                  }),
              "every op needs a row in the rule table");

std::vector<int> openingWeights(const Style &style) {
  // A brief program has little but its opening.
  int stress = style.isBrief ? 40 : 8;
  std::vector<int> weights;
  for (const Row &row : ruleTable) {
    int weight = row.opening * (style.stresses(row.theme) ? stress : 1);
    bool fits = (row.theme == Theme::LargeDots) == style.has(Theme::LargeDots);
    weights.push_back(fits && style.allows(row.feature()) ? weight : 0);
  }
  return weights;
}

std::vector<int> drawWeights(Draft &draft) {
  std::vector<int> weights;
  for (const Row &row : ruleTable) {
    int favour = draft.dice.pick({0, 10, 10, 10, 30});
    if (draft.style.stresses(row.theme))
      favour = 30;
    double weight = row.weight * favour * draft.style.level(row.theme);
    weights.push_back(draft.style.allows(row.feature()) ? int(weight) : 0);
  }
  return weights;
}

/// Tries a rule again before it draws another, so that those that often fail
/// keep their share.
void applyOne(Draft &draft, llvm::ArrayRef<int> weights) {
  for (int rule = 0; rule < 3; ++rule) {
    std::optional<size_t> index = draft.dice.weighted(weights);
    if (!index)
      return;
    const Row &row = ruleTable[*index];
    for (int tries = 0; tries < 2; ++tries)
      if (draft.attempt([&] { row.rule(draft, row.kind); }))
        return;
  }
}

/// The ops that the kernel has, and about those that its stores will add.
int estimateOps(const Draft &draft) {
  int count = 0;
  auto visit = [&](const Op &op) {
    bool isPooled = llvm::any_of(op.results, [&](ValueId result) {
      return llvm::is_contained(draft.scopes[0].pool, result);
    });
    count += isPooled || op.results.empty() || isDot(op.kind) ||
             op.kind == OpKind::Transpose || op.kind == OpKind::Split ||
             throughPointers(op.kind) == OpKind::Load ||
             op.form() == OpForm::Compare ||
             (op.form() == OpForm::Binary &&
              draft.dtypeOf(op.result()) != DType::I32);
  };
  walk(draft.scopes[0], visit);
  return count;
}

} // namespace

void growKernel(Draft &draft) {
  sweepGrid(draft);
  draft.ruleWeights = drawWeights(draft);
  applyOne(draft, openingWeights(draft.style));
  for (int step = 0;
       step < draft.style.steps && estimateOps(draft) < draft.style.ops; ++step)
    growOnce(draft);
}

void growOnce(Draft &draft) { applyOne(draft, draft.ruleWeights); }

} // namespace tilefuzz::generator
