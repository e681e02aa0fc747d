// Each planted fault spoils its case in faults/, which is right without it.

#include "compiler/test/Fixture.h"
#include "program/Text.h"

#include <llvm/ADT/StringRef.h>

namespace tilefuzz::compiler {
namespace {

using testing::HasSubstr;

/// The builtin target's own is narrower, but lies beyond this folder.
oracle::Contract tensorCoreContract() {
  oracle::Contract contract;
  contract.dots = oracle::Contract::weakest().dots;
  return contract;
}

TEST(FaultCases, EachFailsWithItsFaultAndPassesWithout) {
  Compiler sound(optionsFor(90));
  for (const std::string &fault : faultNames()) {
    SCOPED_TRACE(fault);
    program::Program program =
        program::parseFile("compiler/test/faults/" + fault + ".tile");
    std::set<std::string> skip = program.skippedPasses;
    Result result = sound.compile(program, {"faults"}, skip);
    EXPECT_TRUE(runsCorrectly(program, result, tensorCoreContract()));
    EXPECT_THAT(result.texts["faults"], HasSubstr(fault + "\n"));

    auto compile = [&] {
      return Compiler(optionsFor(90, {fault})).compile(program, {}, skip);
    };
    llvm::StringRef outcome = program.description;
    if (outcome.contains(": assert") || outcome.contains(": crash"))
      EXPECT_DEATH(compile(), "");
    else if (!outcome.contains(": timeout")) // FaultsTest.cpp waits for that.
      EXPECT_FALSE(runsCorrectly(program, compile(), tensorCoreContract()));
  }
}

TEST(FaultCases, AProgramThatSetsOffNoneListsNone) {
  Result result = Compiler(optionsFor(90))
                      .compile(parseStatements(Source(1)
                                                   .load("x", "i32", {32})
                                                   .op("y = neg x")
                                                   .store("y", "i32", {32})),
                               {"faults"});
  EXPECT_THAT(result.texts, testing::ElementsAre(testing::Pair("faults", "")));
}

} // namespace
} // namespace tilefuzz::compiler
