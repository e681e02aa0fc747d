// The compiler without its optional passes.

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
  using testing::FieldsAre;
  EXPECT_THAT(optionalPasses(),
              testing::ElementsAre(FieldsAre("tile", "canonicalize"),
                                   FieldsAre("tile", "cse"),
                                   FieldsAre("llvm", "optimize")));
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
  uint64_t seed = 0;
  for (const OptionalPass &pass : optionalPasses())
    for (int count = 0; count < 12; ++count) {
      program::Program program = generator::generate(++seed);
      Result result = compiler.compile(program, {}, {std::string(pass.name)});
      EXPECT_TRUE(runsCorrectly(program, result, oracle::Contract::weakest()))
          << "seed " << seed << " without " << pass.name;
    }
}

} // namespace
} // namespace tilefuzz::compiler
