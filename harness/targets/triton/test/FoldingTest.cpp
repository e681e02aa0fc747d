// What may move into its use, and what may not.

#include "harness/targets/triton/Folding.h"

#include <gtest/gtest.h>

namespace tilefuzz::harness::triton {
namespace {

TEST(Folding, AddressesMoveIntoTheirAccessWithTheParenthesesThatTheyNeed) {
  EXPECT_EQ(foldStatements(R"(def kernel(a, out):
    lanes = tl.arange(0, 8)
    sum = lanes + 1
    steps = sum * 4
    at = a + steps
    mask = lanes < 5
    x = tl.load(at, mask=mask)
    tl.store(out, x)
)"),
            R"(def kernel(a, out):
    lanes = tl.arange(0, 8)
    x = tl.load(a + ((lanes + 1) * 4), mask=lanes < 5)
    tl.store(out, x)
)");
}

TEST(Folding, NothingMovesIntoOrPastALoopOrOutOfItsVariables) {
  const std::string kernel = R"(def kernel(out, n):
    one = tl.full((), 1, tl.int32)
    acc = n
    twice = n + n
    for k in range(0, n, 1):
        acc = acc + one
    last = acc
    tl.store(out + twice, last)
)";
  EXPECT_EQ(foldStatements(kernel), kernel);
}

TEST(Folding, LeavesAConditionalWhereItIs) {
  std::string kernel = "    y = if_so_1(p) if c else z\n    tl.store(p, z)\n"
                       "    tl.store(q, y)";
  EXPECT_EQ(foldStatements(kernel), kernel);
}

} // namespace
} // namespace tilefuzz::harness::triton
