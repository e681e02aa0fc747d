// Which repeats of a finding are diagnosed in full.

#include "harness/store/Audits.h"

#include "harness/triage/test/Cases.h"

#include <gtest/gtest.h>

namespace tilefuzz::harness {
namespace {

TEST(Audits, TakeOnlyARepeatThatIsUnlikeThoseBefore) {
  Audits audits;
  auto isTaken = [&](std::string_view ops) {
    audits.offer("a", {{kernelOf(ops), {program::Verdict::Mismatch}}});
    return audits.take().has_value();
  };
  EXPECT_TRUE(isTaken("z = max x, y"));
  EXPECT_FALSE(isTaken("s = add x, y\nz = max s, y"));
  EXPECT_TRUE(isTaken("s = neg x\nz = max s, y"));
}

TEST(Audits, OfAFindingThatEarlierRunsHitOftenAreRare) {
  Audits audits;
  audits.resume("a", 40);
  audits.resume("b", 1);
  for (const char *id : {"a", "b"}) {
    audits.offer(id,
                 {{kernelOf("z = max x, y"), {program::Verdict::Mismatch}}});
    EXPECT_EQ(audits.take().has_value(), *id == 'b');
  }
}

} // namespace
} // namespace tilefuzz::harness
