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

} // namespace
} // namespace tilefuzz::harness
