// The shapes of graph that programs have, and the steps that make them.

#include "generator/Moves.h"
#include "generator/Style.h"
#include "generator/View.h"
#include "generator/test/Samples.h"
#include "oracle/Oracle.h"
#include "program/Analysis.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

namespace tilefuzz::generator {
namespace {

using testing::ElementsAre;
using testing::IsSupersetOf;

/// Builds on a tile whose elements count from 0, and reads the results.
class Counting {
public:
  explicit Counting(uint64_t seed)
      : dice(seed), style(dice, options), draft(dice, style) {}

  ValueId tile(const Shape &shape) {
    Type flat = Type::number(DType::I32, {elementCount(shape)});
    return draft.emit("tile", OpKind::Reshape,
                      {draft.emit("lanes", OpKind::Range, {}, {}, flat)}, {},
                      flat.withShape(shape));
  }

  std::vector<int64_t> lanesOf(ValueId value) {
    Program program = draft.program;
    program.body.ops = draft.scopes[0].ops;
    std::vector<int64_t> lanes;
    oracle::Prediction run(
        program, 0, oracle::Contract::weakest(),
        [&](const oracle::Definition &definition, oracle::Tile &tile) {
          if (definition.value == value && definition.instance == 0)
            for (int64_t lane = 0; lane < tile.size(); ++lane)
              lanes.push_back(tile.integers[lane].low);
        });
    return lanes;
  }

  Options options;
  Dice dice;
  Style style;
  Draft draft;
};

TEST(Halves, AreTheEndsOrEveryOtherElementAndUniteAgain) {
  Counting on(0);
  ValueId x = on.tile({4, 2});
  Values ends = halve(on.draft, x, 0, true);
  Values others = halve(on.draft, x, 0, false);
  EXPECT_THAT(on.lanesOf(ends[1]), ElementsAre(4, 5, 6, 7));
  EXPECT_THAT(on.lanesOf(others[1]), ElementsAre(2, 3, 6, 7));
  EXPECT_EQ(on.lanesOf(unite(on.draft, ends[0], ends[1], 0, true)),
            on.lanesOf(x));
  EXPECT_EQ(on.lanesOf(unite(on.draft, others[0], others[1], 0, false)),
            on.lanesOf(x));
}

TEST(Views, GiveTheWantedShapeAndKeepEachElementOnce) {
  for (uint64_t seed = 0; seed < 100; ++seed) {
    Counting on(seed);
    ValueId x = on.tile({2, 1, 16});
    Shape shape = drawRegrouped(on.draft, {16, 2});
    ValueId seen = View(on.draft, {2, 1, 16}, shape).of(on.draft, x);
    EXPECT_EQ(on.draft.shapeOf(seen), shape);
    EXPECT_TRUE(std::ranges::is_permutation(on.lanesOf(seen), on.lanesOf(x)));
  }
}

TEST(Graphs, ThatOnlyMoveEndInTheWantedShapeWithNoNewElement) {
  for (uint64_t seed = 0; seed < 100; ++seed) {
    Counting on(seed);
    Shape shape = {int64_t(1) << seed % 6, 1, int64_t(1) << seed % 4};
    ValueId moved = stir(on.draft, on.tile({4, 8}), shape, Freedom::Moves);
    EXPECT_EQ(on.draft.typeOf(moved), Type::number(DType::I32, shape));
    EXPECT_THAT(on.lanesOf(moved),
                testing::Each(testing::AllOf(testing::Ge(0), testing::Lt(32))));
  }
}

/// Programs without the large dots, which take most of the time to make.
const std::vector<Program> &movingPrograms() {
  static const std::vector<Program> programs = [] {
    std::vector<Program> all;
    forEachProgram(200, {"moves", {"dot.large"}},
                   [&](Program one) { all.push_back(std::move(one)); });
    return all;
  }();
  return programs;
}

TEST(Graphs, FeedAndFollowTheOpsThatNeedALayout) {
  using enum OpKind;
  std::set<std::string> places;
  for (const Program &program : movingPrograms()) {
    std::vector<const Op *> defining = definitions(program);
    auto moves = [](const Op *op) {
      return op && llvm::is_contained({Reshape, Join, Split}, op->kind);
    };
    walk(program.body, [&](const Op &op) {
      for (auto [index, operand] : llvm::enumerate(op.operands)) {
        const Op *source = defining[operand];
        if (moves(source))
          places.insert(fmt::format("{} {}", name(op.kind), index));
        if (source && moves(&op))
          places.insert(fmt::format("after {}", name(source->kind)));
      }
      for (const Block &region : op.regions)
        for (ValueId next : region.yields)
          if (moves(defining[next]))
            places.insert(fmt::format("{} yields", name(op.kind)));
    });
  }
  EXPECT_THAT(places, IsSupersetOf({"dot 0",
                                    "dot 1",
                                    "dot 2",
                                    "addptr 1",
                                    "load 1",
                                    "store 1",
                                    "store 2",
                                    "store_desc 1",
                                    "reduce_sum 0",
                                    "scan 0",
                                    "gather 0",
                                    "for yields",
                                    "if yields",
                                    "after dot",
                                    "after load",
                                    "after load_desc",
                                    "after scan",
                                    "after gather",
                                    "after reduce_sum",
                                    "after for"}));
}

/// The most paths from any op to the sources of its operands.
double mostPaths(const Program &program) {
  std::vector<double> paths(program.values.size(), 1);
  std::function<void(const Block &)> count = [&](const Block &block) {
    for (const Op &op : block.ops) {
      double sum = 0;
      for (ValueId operand : op.operands)
        sum += paths[operand];
      for (const Block &region : op.regions) {
        count(region);
        for (ValueId next : region.yields)
          sum += paths[next];
      }
      for (ValueId result : op.results)
        paths[result] = std::max(1.0, sum);
    }
  };
  count(program.body);
  return *llvm::max_element(paths);
}

size_t depthOf(const Block &block) {
  size_t depth = 0;
  for (const Op &op : block.ops)
    for (const Block &region : op.regions)
      depth = std::max(depth, 1 + depthOf(region));
  return depth;
}

TEST(Graphs, AtTimesHaveBillionsOfPaths) {
  EXPECT_TRUE(llvm::any_of(movingPrograms(), [](const Program &program) {
    return mostPaths(program) > 1e9;
  }));
}

TEST(Loops, AtTimesNestDeeply) {
  const Options options;
  EXPECT_TRUE(llvm::any_of(llvm::seq<uint64_t>(3000), [&](uint64_t seed) {
    Dice dice(seed, 0);
    return Style(dice, options).has(Theme::DeepNests) &&
           depthOf(generate(seed, options).body) >= 4;
  }));
}

TEST(Loops, AtTimesEndAtANumberFromMemory) {
  int found = 0;
  for (const Program &program : movingPrograms()) {
    std::vector<const Op *> defining = definitions(program);
    walk(program.body, [&](const Op &op) {
      const Op *end =
          op.kind == OpKind::For ? defining[ForOperands(op).to] : nullptr;
      found += end && end->kind == OpKind::Load;
    });
  }
  EXPECT_GT(found, 0);
}

} // namespace
} // namespace tilefuzz::generator
