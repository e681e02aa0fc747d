// The situations that default programs reach, seen in the oracle's runs.

#include "generator/test/Samples.h"
#include "oracle/Oracle.h"

#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::generator {
namespace {

using namespace program;
using testing::IsSupersetOf;

/// Calls `visit` on each op of the same programs. Large dots would take most of
/// the time, and add no situation.
void forEachOp(llvm::function_ref<void(const Program &, const Op &)> visit) {
  static const std::vector<Program> programs = [] {
    std::vector<Program> all;
    forEachProgram(800, {.without = {"dot.large"}},
                   [&](Program one) { all.push_back(std::move(one)); });
    return all;
  }();
  for (const Program &program : programs)
    walk(program.body, [&](const Op &op) { visit(program, op); });
}

/// The lanes of each definition of an integer or a pointer, by instance.
std::map<int64_t, std::vector<Shape>> definitionsOf(const Program &program,
                                                    size_t set, ValueId value) {
  std::map<int64_t, std::vector<Shape>> seen;
  oracle::Prediction run(
      program, set, oracle::Contract::weakest(),
      [&](const oracle::Definition &definition, oracle::Tile &tile) {
        if (definition.value != value)
          return;
        Shape &lanes = seen[definition.instance].emplace_back();
        for (int64_t lane = 0; lane < tile.size(); ++lane)
          lanes.push_back(tile.integers[lane].low);
      });
  return seen;
}

/// In the first instance, over all the times that it is entered.
size_t tripsOf(const Program &program, size_t set, const Op &loop) {
  const Values &arguments = loop.regions[0].arguments;
  ValueId counter = loop.kind == OpKind::For ? arguments[0] : arguments.back();
  return definitionsOf(program, set, counter)[0].size();
}

TEST(WhileLoops, EndAfterAFewTripsOrNone) {
  std::set<size_t> counts;
  forEachOp([&](const Program &program, const Op &op) {
    for (size_t set = 0; op.kind == OpKind::While && set < program.inputSets();
         ++set)
      counts.insert(tripsOf(program, set, op));
  });
  ASSERT_THAT(counts, IsSupersetOf({0, 1, 2, 3}));
  // Two loops of five trips around two loops of two, at the most.
  EXPECT_LE(*counts.rbegin(), 100);
}

TEST(FlattenedLoops, HoldLoopsThatMakeNoTripOnOneInputSet) {
  int found = 0;
  forEachOp([&](const Program &program, const Op &op) {
    if (!op.attributes.loop.flatten)
      return;
    for (const Op &inner : op.regions[0].ops)
      found += inner.kind == OpKind::For && tripsOf(program, 0, inner) > 0 &&
               tripsOf(program, program.inputSets() - 1, inner) == 0;
  });
  EXPECT_GT(found, 0);
}

TEST(Atomics, MeetAcrossLanesAndInstances) {
  std::set<std::string> meetings;
  forEachOp([&](const Program &program, const Op &op) {
    if (op.form() != OpForm::Atomic)
      return;
    auto addresses = definitionsOf(program, 0, op.operands[0]);
    for (const Shape &lanes : addresses[0])
      if (std::set(lanes.begin(), lanes.end()).size() < lanes.size())
        meetings.emplace("lanes");
    if (!addresses[1].empty() && addresses[0] == addresses[1])
      meetings.emplace("instances");
  });
  EXPECT_THAT(meetings, testing::ElementsAre("instances", "lanes"));
}

TEST(Regions, HoldTheOpsThatOptimisersMove) {
  std::set<std::string> nestings;
  forEachOp([&](const Program &, const Op &op) {
    for (const Block &region : op.regions)
      for (const Op &inner : region.ops)
        nestings.insert(
            fmt::format("{} in {}", name(inner.kind), name(op.kind)));
  });
  EXPECT_THAT(
      nestings,
      IsSupersetOf({"if in for", "load in if", "dot in if", "store in if",
                    "load in while", "load_desc in for", "for in for",
                    "atomic_add in for", "where in reduce", "mul in scan"}));
}

TEST(Scalars, AreAtTimesOneOrMultiplesOf16OnEveryInputSet) {
  std::set<std::string> kinds;
  forEachOp([&](const Program &program, const Op &op) {
    for (const Parameter &parameter : program.parameters) {
      if (!llvm::is_contained(op.operands, parameter.value) ||
          program.typeOf(parameter.value) != Type())
        continue;
      std::set<Bits> values;
      for (const Recipe &recipe : parameter.recipes)
        values.insert(recipe.literals[0]);
      if (values == std::set<Bits>{1})
        kinds.emplace("one");
      if (values.size() > 1 &&
          llvm::all_of(values, [](Bits bits) { return bits % 16 == 0; }))
        kinds.emplace("multiples");
    }
  });
  EXPECT_THAT(kinds, testing::ElementsAre("multiples", "one"));
}

} // namespace
} // namespace tilefuzz::generator
