// The compiler without its optional passes.

#include "compiler/Gaps.h"
#include "compiler/test/Fixture.h"
#include "generator/Generator.h"
#include "program/Text.h"

namespace tilefuzz::compiler {
namespace {

using Names = std::set<std::string>;

program::Program fieldCase() {
  return program::parseFile("corpus/field/masked-where-inf-dot.tile");
}

TEST(OptionalPasses, AreListedOnceInTheOrderInWhichTheyFirstRun) {
  std::vector<std::string> ran, listed;
  for (const OptionalPass &pass : optionalPasses())
    listed.push_back(fmt::format("{}/{}", pass.stage, pass.name));
  Options options = optionsFor(90);
  options.onStage = [&](std::string_view stage, std::string_view pass) {
    if (std::string name = fmt::format("{}/{}", stage, pass);
        llvm::is_contained(listed, name) && !llvm::is_contained(ran, name))
      ran.push_back(name);
  };
  Compiler(options).compile(fieldCase());
  EXPECT_EQ(ran, listed);
  EXPECT_THAT(listed, testing::IsSupersetOf({"tile/cse", "llvm/optimize"}));
  EXPECT_THAT(listed, testing::Not(testing::Contains("layout/cse")));
}

TEST(OptionalPasses, AreTheOnlyOnesThatCanBeSkipped) {
  Names ran;
  Options options = optionsFor(90);
  options.onStage = [&](auto, std::string_view pass) { ran.emplace(pass); };
  Compiler(options).compile(fieldCase(), {},
                            {"cse", "optimize", "tile-insert-barriers"});
  EXPECT_FALSE(ran.contains("cse") || ran.contains("optimize"));
  EXPECT_TRUE(ran.contains("canonicalize"));
  EXPECT_TRUE(ran.contains("tile-insert-barriers"));
}

TEST(OptionalPasses, TheWrongResultFaultGoesAwayWithItsOwnPassAlone) {
  Compiler compiler(optionsFor(90, {"where-inf-finite"}));
  for (const OptionalPass &pass : optionalPasses()) {
    Result result = compiler.compile(fieldCase(), {}, {std::string(pass.name)});
    EXPECT_EQ(
        bool(runsCorrectly(fieldCase(), result, oracle::Contract::weakest())),
        pass.name == "canonicalize")
        << pass.name;
  }
}

TEST(OptionalPasses, GeneratedProgramsAreRightWithoutEach) {
  Compiler compiler(optionsFor(90));
  const generator::Options options = {.without = unwantedFeatures()};
  uint64_t seed = 0;
  for (const OptionalPass &pass : optionalPasses())
    for (int count = 0; count < 5; ++count) {
      program::Program program = generator::generate(++seed, options);
      Result result = compiler.compile(program, {}, {std::string(pass.name)});
      EXPECT_TRUE(runsCorrectly(program, result, oracle::Contract::weakest()))
          << "seed " << seed << " without " << pass.name;
    }
}

} // namespace
} // namespace tilefuzz::compiler
