// The supervisor's side of the adapter protocol.

#include "harness/run/Skips.h"
#include "harness/run/test/ScriptedAdapter.h"
#include "harness/targets/Registry.h"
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

TEST(AdapterTarget, KeepsAWorkerThatSaysItIsIntact) {
  auto target =
      open(R"(n=$((n + 1)); echo '{"type": "refused", "intact": true, )"
           R"("verdict": "assert", "message": "'$n'"}')");
  compile(*target);
  EXPECT_EQ(compile(*target).failure->message, "2");
}

/// Launches twice on one byte, with a target that answers `run` by `onRun`.
Execution launchOwn(const std::string &onRun) {
  auto target = openTarget(
      {.spec = scriptedAdapter(
           R"(case $request in *'"load"'*) echo '{"type": "compiled"}';; *) )" +
               onRun + ";; esac",
           R"("runs": true)"),
       .onGpu = true});
  EXPECT_TRUE(target->info().runsItself);
  EXPECT_FALSE(target->load({}, {}).failure);
  return target->launch({{{1}}, {{2}}});
}

std::string outputs(const std::string &fields) {
  return R"(echo '{"type": "outputs", "outputs": )" + fields + "}'";
}

TEST(AdapterTarget, OneThatRunsItselfGivesTheBuffersThatChanged) {
  Execution execution = launchOwn(outputs(R"([["Bw=="], [null]])"));
  EXPECT_FALSE(execution.failure);
  EXPECT_EQ(execution.outputs, (std::vector<program::Memory>{{{7}}, {{2}}}));
}

TEST(AdapterTarget, ALaunchThatFaultsOrEndsItsWorkerIsAFault) {
  for (const std::string &onRun :
       {outputs(R"([[null]], "verdict": "fault")"), std::string("exit 1")}) {
    Failure failure = launchOwn(onRun).failure.value();
    EXPECT_EQ(failure.verdict, Verdict::Fault);
    EXPECT_EQ(failure.place.stage, "run");
  }
}

TEST(AdapterTarget, MissingOutputsOrAVerdictOnThemIsAnError) {
  for (const char *fields :
       {"[[null]]", R"([["BwA="], [null]])", R"([], "verdict": "pass")"})
    EXPECT_THROW(launchOwn(outputs(fields)), EnvironmentError) << fields;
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
      {"refuse pass ok", "an adapter may not return"},
      {R"(echo '{"type": "artifact"}')", "neither an artifact nor a refusal"},
      {R"(echo '{"type": "artifact", "artifact": {}}')", "artifact.ptx"},
      {R"(accept '{"buffer": 9}')", "parameter 9 of the case is not a buffer"},
      {R"(accept '{"scalar": 0}')", "parameter 0 of the case is not a scalar"}};
  for (const auto &each : cases)
    EXPECT_THAT([&] { compile(*open(each.first)); },
                ThrowsMessage<EnvironmentError>(HasSubstr(each.second)));
}

TEST(AdapterTarget, OneThatKeepsItsCodeListsItsPassesWhenItLoads) {
  auto target =
      openTarget({.spec = scriptedAdapter(
                      R"(case $request in *'"load"'*) ;; *) exit 1 ;; esac; )"
                      R"(echo '{"type": "compiled", "optional_passes": )"
                      R"([{"stage": "own", "pass": "fold"}]}')",
                      R"("runs": true, "artifacts": false)"),
                  .onGpu = true});
  EXPECT_EQ(skippablePasses(*target, {}), std::vector<std::string>{"fold"});
}

TEST(AdapterTarget, AnAnswerThatListsNoPassesHasThoseOfHello) {
  auto target = openTarget({scriptedAdapter(
      "accept", R"("optional_passes": )"
                R"([{"stage": "own", "pass": "fold", "role": "layout"}])")});
  std::vector<OptionalPass> passes =
      target->clone()->compile(program::parse("tile 1\n"), {}).optionalPasses;
  ASSERT_EQ(passes.size(), 1U);
  EXPECT_EQ(passes[0].stage, "own");
  EXPECT_EQ(passes[0].role, program::PassRole::Layout);
}

TEST(Registry, BadChoicesAreTheUsersMistake) {
  EXPECT_THROW(openTarget({"gcc"}), InputError);
  EXPECT_THROW(openTarget({"exec:"}), InputError);
  EXPECT_THROW(openTarget({scriptedAdapter("accept"), 90, {"x"}}), InputError);
}

} // namespace
} // namespace tilefuzz::harness
