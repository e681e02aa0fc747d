// All reducers together, on kernels from the field and on generated ones.

#include "generator/Generator.h"
#include "harness/reduce/test/Predicates.h"
#include "program/edit/Graph.h"

#include <gmock/gmock.h>
#include <llvm/Support/xxhash.h>

namespace tilefuzz::harness::minimizer {
namespace {

Minimized minimizeField(const std::string &name, const Fails &fails) {
  Program program = parseFile("corpus/field/" + name + ".tile");
  EXPECT_TRUE(fails(program));
  Minimized result = minimizeWith(program, fails);
  EXPECT_TRUE(fails(parse(print(result.program))));
  return result;
}

TEST(Minimizer, LeavesAPaddedBlockLoadAndItsStore) {
  Minimized result =
      minimizeField("fp8-padded-block-load", loadsPaddedFp8Block);
  EXPECT_EQ(countOps(result.program), 2);
  EXPECT_EQ(result.program.inputSets(), 1);
}

TEST(Minimizer, LeavesARoundedWideningOfOneScalar) {
  Minimized result = minimizeField(
      "fp8-widen-scale", hasFeatures({"cast.f8e4m3.bf16", "rounding.nearest"}));
  EXPECT_EQ(countOps(result.program), 2);
  EXPECT_EQ(result.program.body.ops.size(), 3);
}

TEST(Minimizer, KeepsTheDataThatAWrongResultNeeds) {
  Minimized result = minimizeField("masked-where-inf-dot",
                                   outputsDifferAfter(makeInfinityFinite));
  EXPECT_EQ(countOps(result.program), 2);
}

TEST(Minimizer, FindsOneOpAmongThousandsInAFewDozenTests) {
  std::string text = "tile 1\nbuffer x : f32[1] = 1\nbuffer out : f32[1]\n"
                     "v0 = load x\n";
  for (int index = 1; index <= 4000; ++index)
    text += fmt::format(index == 2500 ? fmt::runtime("v{} = neg v{}\n")
                                      : fmt::runtime("v{} = mul v{}, v0\n"),
                        index, index - 1);
  Minimized result =
      minimizeWith(parse(text + "store out, v4000\n"), hasFeatures({"neg"}));
  EXPECT_EQ(countOps(result.program), 2);
  EXPECT_LT(result.tests, 40);
}

int median(std::vector<int> numbers) {
  llvm::sort(numbers);
  return numbers[numbers.size() / 2];
}

void subtractForAdd(Program &program) {
  walk(program.body, [&](Op &op) {
    if (op.kind == OpKind::Add && isFloat(subjectDType(program, op)))
      op.kind = OpKind::Sub;
  });
}

TEST(Minimizer, TakesGeneratedProgramsToAFewOpsInFewTests) {
  constexpr int casesEach = 5;
  const std::vector<Fails> bugs = {carriesBf16,
                                   feedsNarrowedDotToDot,
                                   loadsPaddedFp8Block,
                                   hasFeatures({"reduce_max", "for"}),
                                   hasFeatures({"transpose", "load.other"}),
                                   hasFeatures({"dot", "for.carry"}),
                                   outputsDifferAfter(makeInfinityFinite),
                                   outputsDifferAfter(subtractForAdd)};
  std::vector<int> found(bugs.size()), ops, tests;
  for (uint64_t seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    Program program = generator::generate(seed);
    for (auto [fails, count] : llvm::zip_equal(bugs, found)) {
      if (count == casesEach || countOps(program) < 15 || !fails(program))
        continue;
      ++count;
      Minimized result = minimizeWith(program, fails);
      EXPECT_TRUE(fails(parse(print(result.program))));
      ops.push_back(countOps(result.program));
      tests.push_back(result.tests);
    }
  }
  ASSERT_GE(ops.size(), 20);
  EXPECT_LE(median(ops), 6);
  EXPECT_LT(median(tests), 60);
}

TEST(Minimizer, IsolatesEachKindOfOpFromGeneratedPrograms) {
  std::set<OpKind> isolated;
  for (uint64_t seed = 0; seed < 150; ++seed) {
    Program program = generator::generate(seed);
    Graph graph(program);
    for (const Op *op : countedOps(program)) {
      // An op in a combiner may need all the others there to be associative.
      bool isInCombiner =
          !op->results.empty() && !graph.isCounted(op->results[0]);
      if (isInCombiner || !isolated.insert(op->kind).second)
        continue;
      Program result =
          minimizeWith(program, hasFeatures({std::string(name(op->kind))}))
              .program;
      EXPECT_LE(countOps(result), 6) << "seed " << seed << "\n"
                                     << print(result);
      break;
    }
  }
  EXPECT_GT(isolated.size(), opTable.size() / 2);
}

TEST(Minimizer, EndsAlikeForAnyJobsWhenFailuresFollowNoPattern) {
  auto erratic = [](Program program) {
    // Recorded data can take far longer to print than the kernel.
    for (Parameter &parameter : program.parameters)
      for (Recipe &recipe : parameter.recipes)
        recipe.literals.resize(std::min<size_t>(recipe.literals.size(), 4));
    return llvm::xxh3_64bits(print(program)) % 8 == 0;
  };
  for (uint64_t seed = 2; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    Program program = generator::generate(seed);
    std::string text = print(minimizeWith(program, erratic).program);
    EXPECT_EQ(print(parse(text)), text);
    EXPECT_EQ(print(minimizeWith(program, erratic, {.jobs = 3}).program), text);
  }
}

} // namespace
} // namespace tilefuzz::harness::minimizer
