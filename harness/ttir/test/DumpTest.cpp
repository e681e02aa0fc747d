// Location marks, whole and broken, and the launch comment.

#include "harness/ttir/Dump.h"
#include "harness/targets/triton/Printers.h"
#include "program/Error.h"

#include <gmock/gmock.h>

namespace tilefuzz::harness::ttir {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

constexpr const char *pasted = R"ir(```mlir
#loc1 = loc("/env/triton/language/standard.py":40:2)
%a = arith.addi %x, %x : i32 loc(#loc12)
%b = arith.addi %x, %x : i32 loc(callsite(#loc1 at #loc2))
%c = scf.for %i = %x to %x step %x : i32 {
  tt.print " loc(kept)" loc("inner.py":1:1)
} loc("c"("my \22k\22.py":9:4))
%4 = ttg.local_alloc() loc(fused[#loc3,
%e = arith.addi %x, %x : i32
%f = arith.addi %x, %x : i32 loc(#loc3)
#loc2 = loc("user.py":17:8)
#loc3 = loc(#loc3)
#loc4
```)ir";

TEST(Dump, MarksBecomeBlanksAndAllElseKeepsItsPlace) {
  std::string text = Dump(pasted).unmarked();
  EXPECT_EQ(text.find("%e ="), std::string_view(pasted).find("%e ="));
  EXPECT_THAT(text, Not(HasSubstr("#loc")));
  EXPECT_THAT(text, Not(HasSubstr("`")));
  EXPECT_THAT(text, HasSubstr("\" loc(kept)\""));
  EXPECT_THAT(text, HasSubstr("local_alloc() "));
}

TEST(Dump, AnOpHasTheInnermostLineOutsideTritonsOwnSources) {
  const Dump dump(pasted);
  EXPECT_EQ(*dump.originOf({4, 6}), program::Origin("user.py", 17));
  EXPECT_EQ(*dump.originOf({5, 6}), program::Origin("my \"k\".py", 9));
}

TEST(Dump, ABrokenOrAbsentMarkGivesNoLine) {
  const Dump dump(pasted);
  for (int line : {3, 8, 9, 10})
    EXPECT_EQ(dump.originOf({line, 6}), nullptr) << line;
}

TEST(Dump, TheLaunchCommentReadsBackAndNamesWhatIsWrong) {
  const program::Launch launch{{4, 2, 1}, 8, 5, 2};
  LaunchComment read = readLaunchComment(
      triton::printLaunchComment(launch, 80) + "module {}", "k.ttir");
  EXPECT_EQ(read.launch, launch);
  EXPECT_EQ(read.arch, 80);
  EXPECT_EQ(readLaunchComment("module {}", "k.ttir").launch.stages, 3);
  EXPECT_THAT(
      [] { readLaunchComment("// tilefuzz: launch warps(many)", "k.ttir"); },
      ThrowsMessage<InputError>("k.ttir:1: 'many' is not a positive number"));
}

} // namespace
} // namespace tilefuzz::harness::ttir
