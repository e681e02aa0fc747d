// The order in which failures are triaged.

#include "harness/store/Backlog.h"

#include "harness/triage/test/Cases.h"
#include "harness/workers/Files.h"

#include <gtest/gtest.h>

namespace tilefuzz::harness {
namespace {

using program::Verdict;

TEST(Backlog, NewHangsComeLastAndTheShortestOfThemFirst) {
  ScratchDirectory out;
  std::vector<std::string> notices;
  Backlog backlog(out.path(), {}, notices);
  auto add = [&](const char *id, Verdict verdict, const char *ops) {
    backlog.add({{kernelOf(ops), {verdict, {"lower"}}}, "", id});
  };
  const char *longer = "n = neg x\ne = exp n\nz = max e, y";
  add("crash", Verdict::Crash, longer);
  add("short hang", Verdict::Timeout, "z = neg x");
  add("long hang", Verdict::Timeout, longer);
  for (const char *id : {"crash", "short hang", "long hang"})
    EXPECT_EQ(backlog.take(Hangs::MayBeTaken).value().findingId, id);
}

TEST(Backlog, AHangThatAnEarlierRunLeftKeepsThatOrderButDoesNotWait) {
  ScratchDirectory out;
  std::vector<std::string> notices;
  Backlog backlog(out.path(), {}, notices);
  FailingCase shorter{kernelOf("z = neg x"), {Verdict::Timeout, {"lower"}}};
  FailingCase longer{kernelOf("n = neg x\nz = exp n"), shorter.trial};
  backlog.add({shorter, "", "short", shorter.program});
  backlog.add({longer, "", "long", longer.program});
  backlog.add({shorter, "", "new"});
  for (const char *id : {"short", "long"})
    EXPECT_EQ(backlog.take(Hangs::Wait).value().findingId, id);
  EXPECT_FALSE(backlog.take(Hangs::Wait));
}

TEST(Backlog, AKernelIsGoneOnceItIsDoneOnAnotherBuildOfItsTarget) {
  ScratchDirectory out;
  std::vector<std::string> notices;
  auto open = [&](const char *target) {
    return Backlog(out.path(), {.target = target, .name = "triton"}, notices);
  };
  open("triton:old/python")
      .add({{kernelOf("z = neg x"), {Verdict::Mismatch, {"run"}}}});
  Backlog later = open("triton:new/python");
  later.add(later.take(Hangs::Wait).value());
  EXPECT_EQ(Backlog::filesIn(out.path()).size(), 1U);
  Backlog::done(later.take(Hangs::Wait).value());
  EXPECT_TRUE(Backlog::filesIn(out.path()).empty());
}

} // namespace
} // namespace tilefuzz::harness
