// What counts as a pass's change to the PTX.

#include "bench/CodeChange.h"

#include <gtest/gtest.h>

namespace tilefuzz::bench {
namespace {

const program::Artifact sum = {R"(.reg .b32 %r<4>;
$L__BB0_1:
mov.u32 %r1, %tid.x;
mul.lo.s32 %r2, %r1, 3;
@%p1 add.s32 %r3, %r2, %r1; // the sum
bra $L__BB0_1;)"};

CodeChange changeWith(std::initializer_list<std::array<std::string, 2>> edits) {
  program::Artifact edited = sum;
  for (const auto &[from, to] : edits)
    for (size_t at = 0; (at = edited.ptx.find(from, at)) != std::string::npos;
         at += to.size())
      edited.ptx.replace(at, from.size(), to);
  EXPECT_NE(edited.ptx, sum.ptx);
  return changeBetween(sum, edited);
}

TEST(CodeChange, OtherNumbersAndCommentsAreNoChange) {
  EXPECT_EQ(changeWith({{"%r1", "%r17"},
                        {"<4>", "<18>"},
                        {"BB0_1", "BB0_5"},
                        {"the sum", "a total"}}),
            CodeChange::None);
}

TEST(CodeChange, OtherOperandsAreAnotherArrangement) {
  EXPECT_EQ(changeWith({{"%r2, %r1;", "%r1, %r1;"}}), CodeChange::Arrangement);
  EXPECT_EQ(changeWith({{"tid.x", "tid.y"}}), CodeChange::Arrangement);
  EXPECT_EQ(changeWith({{"@%p1", "@!%p1"}}), CodeChange::Arrangement);
}

TEST(CodeChange, AnotherOpcodeOrMoreSharedMemoryIsTheGreatestChange) {
  EXPECT_EQ(changeWith({{"add.s32", "sub.s32"}}), CodeChange::Instructions);
  program::Artifact greedy = sum;
  greedy.sharedBytes = 16;
  EXPECT_EQ(changeBetween(sum, greedy), CodeChange::Instructions);
}

} // namespace
} // namespace tilefuzz::bench
