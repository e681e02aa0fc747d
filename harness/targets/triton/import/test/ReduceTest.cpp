// The reducers of raw IR, against predicates that need only Triton's verifier.

#include "harness/targets/triton/import/reduce/Reduce.h"
#include "harness/targets/triton/import/ir/Generic.h"
#include "harness/targets/triton/import/test/Reading.h"

namespace tilefuzz::harness::triton {
namespace {

using testing::HasSubstr;
using testing::Not;

class ReduceIr : public Reading {
protected:
  IrKernel load(const std::string &name) {
    return {tool.read(dump(name), name), {.warps = 8, .stages = 3}};
  }

  /// It "fails" as long as it verifies and has the op.
  ReducedIr keep(const IrKernel &kernel, const std::string &op,
                 const ReduceIrOptions &options = {}) {
    std::mutex mutex;
    auto hasOp = [&](const IrKernel &candidate, int) {
      std::scoped_lock lock(mutex);
      return llvm::StringRef(printGeneric(candidate.module)).contains(op) &&
             tool.print(candidate.module);
    };
    return reduceIr(kernel, hasOp, options);
  }
};

TEST_F(ReduceIr, AnOpComesOutOfItsLoopWithNothingButItsStore) {
  const IrKernel matmul = load("pasted-matmul.ttir");
  ReducedIr reduced = keep(matmul, "tt.dot");
  std::string text = tool.print(reduced.kernel.module).value_or("");
  EXPECT_TRUE(reduced.finished);
  EXPECT_EQ(countOps(reduced.kernel.module), 2) << text;
  EXPECT_EQ(reduced.kernel.module.entry()->body().arguments.size(), 1) << text;
  EXPECT_THAT(text, Not(HasSubstr("divisibility")));
  EXPECT_THAT(text, HasSubstr("tensor<16x16xf32>"));
  EXPECT_EQ(reduced.kernel.launch, program::Launch());
  EXPECT_EQ(tool.print(keep(matmul, "tt.dot", {.jobs = 3}).kernel.module),
            text);
}

TEST_F(ReduceIr, CallsAndEarlyReturnsAreInlinedAway) {
  ReducedIr reduced = keep(load("softmax.ttir"), "math.exp");
  EXPECT_EQ(countOps(reduced.kernel.module), 2);
  EXPECT_EQ(reduced.kernel.module.root.body().ops.size(), 1);
}

TEST_F(ReduceIr, WhenStoppedItGivesTheBestSoFar) {
  const IrKernel matmul = load("pasted-matmul.ttir");
  int best = 0;
  ReducedIr reduced =
      keep(matmul, "tt.dot",
           {.shouldStop = [&] { return best > 0; },
            .onProgress = [&](const IrKernel &step, auto,
                              int) { best = countOps(step.module); }});
  EXPECT_FALSE(reduced.finished);
  EXPECT_EQ(countOps(reduced.kernel.module), best);
  EXPECT_LT(best, countOps(matmul.module));
}

} // namespace
} // namespace tilefuzz::harness::triton
