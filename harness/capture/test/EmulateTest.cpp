// `tilefuzz emulate`.

#include "harness/capture/test/UsersProgram.h"

namespace tilefuzz::harness {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

using Emulate = UsersProgram;

TEST_F(Emulate, TestsWrittenForAGpuPassOnEachKindOfTensorCopy) {
  for (auto [arch, filter] : {std::pair("sm_90", ""), {"sm_80", "descri"}}) {
    Output run =
        watch({"emulate", "--arch", arch}, underPytest("gpu_suite.py", filter));
    EXPECT_EQ(run.status, 0) << run.out << run.err;
    EXPECT_THAT(run.err, ContainsRegex(std::string(arch) +
                                       ": [0-9]+ clean, 0 failed, 0 not"));
  }
}

struct Generation {
  const char *arch, *tally;
};
class EachGeneration : public UsersProgram,
                       public testing::WithParamInterface<Generation> {};

TEST_P(EachGeneration, RunsTheMatmulsThatItIsFor) {
  Output run =
      watch({"emulate", "--arch", GetParam().arch}, underPytest("matmuls.py"));
  EXPECT_EQ(run.status, 0) << run.out << run.err;
  EXPECT_THAT(run.out, HasSubstr(GetParam().tally));
  EXPECT_EQ(run.err.find("Not confirmed on hardware") == std::string::npos,
            GetParam().arch == std::string("sm_90"));
}

INSTANTIATE_TEST_SUITE_P(
    Emulate, EachGeneration,
    testing::Values(Generation{"sm_90", "4 passed, 1 skipped"},
                    Generation{"sm_100", "5 passed in"},
                    Generation{"sm_120", "4 passed, 1 skipped"}),
    [](const auto &info) { return info.param.arch; });

TEST_F(Emulate, WhatAGpuHidesFailsItsTestAndNamesTheUsersLine) {
  Output run = watch({"emulate"}, underPytest("hidden_bugs.py"));
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, HasSubstr("7 failed, 1 passed, 1 skipped"));
  EXPECT_THAT(run.err, HasSubstr("1 clean, 6 failed, 2 not emulated"));
  for (const char *report : {"illegal access in copy\n.*hidden_bugs.py:18: .*# "
                             "The load.\n.*offset 508 of `x`",
                             "unwritten memory in copy\n[^\n]*# The load.",
                             "race in count\n[^\n]*# The sum.",
                             "deadlock in wait\n[^\n]*# The wait."})
    EXPECT_THAT(run.err, ContainsRegex(report));
}

TEST_F(Emulate, WhatIsNotEmulatedIsNamedAndIsNoPass) {
  Output run = watch({"emulate", "--json"},
                     underPytest("hidden_bugs.py", "right or texture"));
  EXPECT_EQ(run.status, 3);
  EXPECT_EQ(run.json().getString("ending"), "exit status 0");
  EXPECT_THAT(run.out, HasSubstr("not emulated: unknown instruction `txq"));
}

TEST_F(Emulate, ACommandThatFailsOrLaunchesNothingIsNotClean) {
  EXPECT_EQ(watch({"emulate"}, {"-c", "raise SystemExit(7)"}).status, 1);
  EXPECT_EQ(
      watch({"emulate"}, {"-c", "import torch; torch.cuda.CUDAGraph()"}).status,
      3);
  Output idle = watch({"emulate"}, {"-c", ""});
  EXPECT_EQ(idle.status, 3);
  EXPECT_THAT(idle.err, HasSubstr("launched no Triton kernel"));
}

TEST_F(Emulate, ACapOnConfigurationsIsHeededAndShown) {
  Output run = watch({"emulate", "--configs", "1"},
                     underPytest("gpu_suite.py", "autotuner"));
  EXPECT_THAT(run.out, HasSubstr("assert {32} == {32, 64}"));
  EXPECT_THAT(run.err,
              HasSubstr("double: only 1 of its autotune configurations"));
}

} // namespace
} // namespace tilefuzz::harness
