// Which repeats of a finding are diagnosed in full.

#include "harness/store/Audits.h"

#include "harness/triage/Recognition.h"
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

TEST(Audits, OfALaterRunPassOverOnlyWhatEarlierOnesAudited) {
  auto repeat = [](std::string_view ops) {
    return FailingCase{kernelOf(ops), {program::Verdict::Mismatch}};
  };
  Audits audits;
  audits.resume("a", traitsOf(repeat("z = max x, y")));
  for (int count = 0; count < 40; ++count)
    audits.offer("a", {repeat("z = max x, y")});
  EXPECT_TRUE(audits.empty());
  audits.offer("a", {repeat("s = neg x\nz = max s, y")});
  EXPECT_FALSE(audits.empty());
}

} // namespace
} // namespace tilefuzz::harness
