// The reducers of IR, against predicates that look only at the text.

#include "harness/reduce/ir/Reduce.h"

#include "harness/ttir/test/Reading.h"

namespace tilefuzz::harness::ttir {
namespace {

using program::Program;
using testing::HasSubstr;
using testing::Not;

class ReduceIr : public Reading {
protected:
  Program load(const std::string &name) {
    return tool.caseOf(tool.read(dump(name), name), {.warps = 8, .stages = 3})
        .value();
  }

  /// It "fails" as long as it has the op.
  static Minimized keep(const Program &kernel, const std::string &op,
                        const MinimizeOptions &options = {}) {
    auto hasOp = [&](const Program &candidate, int) {
      return llvm::StringRef(candidate.source.value().text).contains(op);
    };
    return minimizeSource({"triton:" TILEFUZZ_TEST_PYTHON}, kernel, hasOp,
                          options);
  }

  ir::Module moduleOf(const Minimized &reduced) {
    return tool.read(reduced.program.source.value().text, "reduced");
  }
};

TEST_F(ReduceIr, AnOpComesOutOfItsLoopWithNothingButItsStore) {
  const Program matmul = load("pasted-matmul.ttir");
  Minimized reduced = keep(matmul, "tt.dot");
  std::string text = print(reduced.program);
  EXPECT_TRUE(reduced.finished);
  EXPECT_EQ(countOps(reduced.program), 2) << text;
  EXPECT_EQ(moduleOf(reduced).entry()->body().arguments.size(), 1) << text;
  EXPECT_THAT(text, Not(HasSubstr("divisibility")));
  EXPECT_THAT(text, HasSubstr("tensor<16x16xf32>"));
  EXPECT_EQ(reduced.program.launch, program::Launch());
  EXPECT_EQ(print(keep(matmul, "tt.dot", {.jobs = 3}).program), text);
}

TEST_F(ReduceIr, CallsAndEarlyReturnsAreInlinedAway) {
  ir::Module reduced = moduleOf(keep(load("softmax.ttir"), "math.exp"));
  EXPECT_EQ(countOps(reduced), 2);
  EXPECT_EQ(reduced.root.body().ops.size(), 1);
}

TEST_F(ReduceIr, WhenStoppedItGivesTheBestSoFar) {
  const Program matmul = load("pasted-matmul.ttir");
  int best = 0;
  Minimized reduced = keep(matmul, "tt.dot",
                           {.shouldStop = [&] { return best > 0; },
                            .onProgress = [&](const Program &step, auto,
                                              int) { best = countOps(step); }});
  EXPECT_FALSE(reduced.finished);
  EXPECT_EQ(countOps(reduced.program), best);
  EXPECT_LT(best, countOps(matmul));
}

} // namespace
} // namespace tilefuzz::harness::ttir
