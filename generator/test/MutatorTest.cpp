// Properties of mutants, over generated parents.

#include "generator/Mutator.h"

#include "generator/test/Samples.h"
#include "oracle/Oracle.h"
#include "program/Analysis.h"
#include "program/Error.h"
#include "program/Text.h"

#include <llvm/ADT/StringExtras.h>

namespace tilefuzz::generator {
namespace {

using namespace program;
using testing::HasSubstr;

constexpr std::string_view doubling = R"(tile 1
launch grid(1) warps(1) stages(1)
buffer x : f32[64] = normal(seed 1)
buffer out : f32[64]
expect mismatch target(triton)
i = range : i32[64]
xs = splat x : ptr<f32>[64]
from = addptr xs, i
v = load from
twice = add v, v
outs = splat out : ptr<f32>[64]
to = addptr outs, i
store to, twice
)";

std::string withoutDescription(Program program) {
  program.description.clear();
  return print(program);
}

TEST(Mutator, MutantsAreValidDefinedAndNewAndEveryMutationOccurs) {
  std::set<std::string> steps;
  uint64_t seed = 0;
  forEachProgram(40, {}, [&](const Program &parent) {
    Mutator mutator(parent, "parent");
    for (int count = 0; count < 3; ++count) {
      Program mutant = parse(print(mutator.mutate(++seed)));
      SCOPED_TRACE(mutant.description);
      EXPECT_NE(withoutDescription(mutant), withoutDescription(parent));
      for (size_t set = 0; set < mutant.inputSets(); ++set)
        EXPECT_FALSE(
            oracle::Prediction(mutant, set, oracle::Contract::weakest())
                .undefined());
      llvm::StringRef list =
          llvm::StringRef(mutant.description).split(": ").second;
      for (llvm::StringRef step : llvm::split(list.rtrim(".\n"), ", "))
        steps.insert(step.str());
    }
  });
  EXPECT_EQ(steps.size(), 20) << testing::PrintToString(steps);
}

TEST(Mutator, ASeedGivesOneMutantWhichExpectsNothing) {
  Mutator mutator(parse(doubling), "doubling.tile");
  EXPECT_EQ(print(mutator.mutate(7)), print(mutator.mutate(7)));
  EXPECT_NE(withoutDescription(mutator.mutate(7)),
            withoutDescription(mutator.mutate(8)));
  EXPECT_THAT(mutator.mutate(7).description,
              HasSubstr("doubling.tile by seed 7"));
  EXPECT_TRUE(mutator.mutate(7).expectations.empty());
}

TEST(Twists, ChangeTheKernelAndKeepItsInputsAndItsExactness) {
  Program parent = parse(doubling);
  Mutator mutator(parent, "doubling.tile");
  std::set<std::string> texts;
  for (uint64_t seed = 0; seed < 40; ++seed) {
    Program twisted = mutator.twist(seed);
    texts.insert(print(twisted));
    EXPECT_EQ(twisted.launch.warps, parent.launch.warps);
    oracle::Prediction prediction(twisted, 0, oracle::Contract::weakest());
    ASSERT_FALSE(prediction.undefined());
    oracle::Tightness tightness = prediction.tightness();
    EXPECT_GE(tightness.exact, 0.95 * tightness.total()) << print(twisted);
  }
  EXPECT_GT(texts.size(), 10);
}

TEST(Mutator, BringsInNoFeatureThatIsSwitchedOff) {
  Mutator mutator(parse(doubling), "doubling.tile");
  int free = 0;
  for (uint64_t seed = 0; seed < 60; ++seed) {
    free += features(mutator.mutate(seed)).contains("cast");
    EXPECT_FALSE(
        features(mutator.mutate(seed, {.without = {"cast"}})).contains("cast"));
  }
  EXPECT_GT(free, 0);
}

TEST(Mutator, MostPairsCrossIntoAValidAndDefinedProgram) {
  Program donor = parse(doubling);
  uint64_t seed = 0;
  int children = 0;
  forEachProgram(40, {}, [&](const Program &parent) {
    std::optional<Program> crossed =
        Mutator(parent, "parent").cross(std::exchange(donor, parent), ++seed);
    if (!crossed)
      return;
    ++children;
    Program child = parse(print(*crossed));
    EXPECT_NE(withoutDescription(child), withoutDescription(parent));
    for (size_t set = 0; set < child.inputSets(); ++set)
      EXPECT_FALSE(oracle::Prediction(child, set, oracle::Contract::weakest())
                       .undefined());
  });
  EXPECT_GE(children, 35);
}

TEST(Mutator, AChildStoresWhatItsDonorComputesEvenOnAWiderGrid) {
  Program donor = parse(R"(tile 1
launch grid(1) warps(1) stages(1)
buffer y : i16[1] = values(-7)
buffer kept : i16[1]
id = program_id axis(0)
at = addptr y, id
v = load at
size = abs v
store kept, size
)");
  Program host = parse(R"(tile 1
launch grid(2) warps(1) stages(1)
buffer x : i16[1] = values(1)
buffer out : i16[2]
id = program_id axis(0)
to = addptr out, id
v = load x
store to, v
)");
  std::set<int64_t> stored;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    Program child = Mutator(host, "host").cross(donor, seed).value_or(host);
    Memory after = oracle::Prediction(child, 0, oracle::Contract::weakest())
                       .representative();
    for (auto [parameter, bytes] : llvm::zip_equal(child.parameters, after))
      if (child.values[parameter.value].name == "out")
        stored.insert(
            decodeInteger(DType::I16, readElement(bytes, DType::I16, 1)));
  }
  // 7 or -7 by itself, or joined to 1 by add, sub, mul or max.
  EXPECT_THAT(stored, testing::ElementsAre(-7, -6, 1, 7, 8));
}

TEST(Mutator, AnUndefinedParentIsRefusedWithItsLine) {
  Program parent = parse(doubling);
  parent.parameters[0].elements = 63;
  EXPECT_THAT([&] { Mutator(parent, "short.tile"); },
              testing::ThrowsMessage<InputError>(HasSubstr("short.tile:9:")));
}

} // namespace
} // namespace tilefuzz::generator
