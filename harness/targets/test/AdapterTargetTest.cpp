// The supervisor's side of the adapter protocol.

#include "harness/targets/Registry.h"
#include "harness/targets/test/ScriptedAdapter.h"
#include "program/Error.h"
#include "program/Text.h"

#include <gmock/gmock.h>

namespace tilefuzz::harness {
namespace {

using program::Verdict;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::unique_ptr<Target> open(const std::string &onCompile,
                             const std::string &fields = "") {
  return openTarget({scriptedAdapter(onCompile, fields)});
}

Compilation compile(Target &target) {
  return target.compile(
      program::parse(
          "tile 1\nbuffer out : f64[1]\nx = const 1 : f64\nstore out, x"),
      {});
}

TEST(AdapterTarget, KeepsItsWorkerUntilAFindingOrARefresh) {
  auto target = open("n=$((n + 1)); [ $n = 3 ] && refuse assert $n || "
                     "refuse resources $n");
  std::string counts;
  for (int round = 0; round < 5; ++round)
    counts += compile(*target).failure->message;
  target->refresh();
  counts += compile(*target).failure->message;
  EXPECT_EQ(counts, "123121");
}

TEST(AdapterTarget, ADeclaredFeatureIsNotSent) {
  auto target = open("exit 1", R"("unsupported": {"f64": "no doubles"})");
  Failure failure = compile(*target).failure.value();
  EXPECT_EQ(failure.verdict, Verdict::Unsupported);
  EXPECT_EQ(failure.message, "f64: no doubles");
}

TEST(AdapterTarget, AChangedIdentityStopsEverything) {
  auto target = open("exit 1", R"("identity": {"build": "$$"})");
  EXPECT_EQ(compile(*target).failure->verdict, Verdict::Crash);
  EXPECT_THAT([&] { compile(*target); },
              ThrowsMessage<EnvironmentError>(HasSubstr("changed while")));
}

TEST(AdapterTarget, AnAnswerThatMakesNoSenseIsAnErrorAndNoVerdict) {
  const std::pair<const char *, const char *> cases[] = {
      {"refuse pass ok", "not its to give"},
      {R"(echo '{"type": "artifact"}')", "neither an artifact nor a refusal"},
      {R"(echo '{"type": "artifact", "artifact": {}}')", "artifact.ptx"},
      {R"(accept '{"buffer": 1}')", "parameter 1 of the case is not a buffer"},
      {R"(accept '{"scalar": 0}')", "parameter 0 of the case is not a scalar"}};
  for (const auto &each : cases)
    EXPECT_THAT([&] { compile(*open(each.first)); },
                ThrowsMessage<EnvironmentError>(HasSubstr(each.second)));
}

TEST(Registry, BadChoicesAreTheUsersMistake) {
  EXPECT_THROW(openTarget({"gcc"}), InputError);
  EXPECT_THROW(openTarget({"exec:"}), InputError);
  EXPECT_THROW(openTarget({"builtin", 75}), InputError);
  EXPECT_THROW(openTarget({scriptedAdapter("accept"), 90, {"x"}}), InputError);
}

TEST(Registry, TheBuiltinTargetTakesTheNewestArchitectureThatTheGpuRuns) {
  EXPECT_EQ(archForGpu("builtin", 86), 80);
  EXPECT_EQ(archForGpu("builtin", 120), 90);
  EXPECT_EQ(archForGpu("triton", 120), 120);
}

} // namespace
} // namespace tilefuzz::harness
