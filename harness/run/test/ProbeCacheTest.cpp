// Which probes run again, and which do not.

#include "harness/run/ProbeCache.h"

#include "harness/workers/Files.h"

#include <gtest/gtest.h>

namespace tilefuzz::harness {
namespace {

using enum ProbeResult::Kind;

class ProbeCacheTest : public testing::Test {
protected:
  ScratchDirectory folder;
  /// By the letter that names each.
  std::map<std::string, ProbeResult> probes = {
      {"a", {Works}}, {"b", {Lacks, "no such op"}}, {"c", {Works}}};

  void SetUp() override { setenv("TILEFUZZ_CACHE", folder.path().c_str(), 1); }

  /// Gives those that ran.
  std::string probeAll(std::string_view state = "1",
                       std::string_view subject = "compiler") {
    std::string ran;
    ProbeCache cache(subject, state);
    for (const auto &[name, truth] : probes) {
      ProbeResult result = cache.recall(name, [&] {
        ran += name;
        return truth;
      });
      EXPECT_EQ(result.kind, truth.kind);
      EXPECT_EQ(result.reason, truth.reason);
    }
    cache.save();
    return ran;
  }
};

TEST_F(ProbeCacheTest, ResultsHoldForOneSubjectInOneState) {
  EXPECT_EQ(probeAll(), "abc");
  EXPECT_EQ(probeAll("1", "another"), "abc");
  EXPECT_EQ(probeAll(), "");
  probes["a"] = {Lacks, "removed"};
  EXPECT_EQ(probeAll("2"), "abc");
}

TEST_F(ProbeCacheTest, AFailureRunsEachTimeAndWhenItChangesSoDoThoseAfterIt) {
  for (ProbeResult::Kind kind : {Fails, NotNow}) {
    std::string state = std::to_string(int(kind));
    probes["b"] = {kind};
    EXPECT_EQ(probeAll(state), "abc");
    EXPECT_EQ(probeAll(state), "b");
    probes["b"] = {Works};
    EXPECT_EQ(probeAll(state), "bc");
    EXPECT_EQ(probeAll(state), "");
  }
}

TEST_F(ProbeCacheTest, ADamagedFileIsReplaced) {
  probeAll();
  std::filesystem::path file = listDirectory(folder.path() / "probes").at(0);
  std::string whole = readFile(file);
  std::string altered = whole;
  altered.replace(altered.find("no such"), 2, "xx");
  for (const std::string &damaged :
       {std::string(), whole.substr(0, whole.size() / 2), altered}) {
    writeFile(file, damaged);
    EXPECT_EQ(probeAll(), "abc");
    EXPECT_EQ(probeAll(), "");
  }
}

TEST_F(ProbeCacheTest, WithAFolderThatCannotBeWrittenEveryProbeRuns) {
  writeFile(folder.path() / "probes", "a file is in the way");
  EXPECT_EQ(probeAll(), "abc");
  EXPECT_EQ(probeAll(), "abc");
}

} // namespace
} // namespace tilefuzz::harness
