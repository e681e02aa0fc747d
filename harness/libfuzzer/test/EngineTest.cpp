// `tilefuzz fuzz --engine libfuzzer`, as a user runs it.

#include "harness/cli/test/CommandLine.h"

namespace fs = std::filesystem;

namespace tilefuzz::harness {
namespace {

using testing::HasSubstr;

std::string caseWith(const std::string &op, const std::string &comment = "") {
  return comment + R"(tile 1
launch grid(1) warps(1) stages(1)
buffer x : f32[1] = values(0.5)
buffer out : f32[1]
v = load x
result = )" +
         op + R"( v
store out, result
)";
}

class Engine : public CommandLine {
protected:
  Output fuzz(std::vector<std::string> words,
              const std::vector<std::string> &prefix = {}) const {
    words.insert(words.begin(), {"fuzz", "--engine", "libfuzzer", "--seed", "1",
                                 "--json", "--out", path("out")});
    return tilefuzz(words, prefix);
  }

  /// The built programs, but for those that `others` replace, or leave out by
  /// an empty path.
  std::vector<std::string>
  installing(std::map<std::string, fs::path> others) const {
    fs::create_directories(path("bin"));
    for (const fs::path &program : listDirectory(binaryDirectory()))
      others.emplace(program.filename(), program);
    for (const auto &[name, program] : others)
      if (!program.empty())
        fs::create_symlink(program, path("bin/" + name));
    return {"TILEFUZZ_BIN=" + path("bin")};
  }

  static std::map<std::string, llvm::json::Object>
  findingsBySignature(const Output &campaign) {
    std::map<std::string, llvm::json::Object> findings;
    llvm::json::Object summary = campaign.json();
    for (const llvm::json::Value &finding : *summary.getArray("findings"))
      findings[finding.getAsObject()->getString("signature")->str()] =
          *finding.getAsObject();
    return findings;
  }
};

TEST_F(Engine, ItsCorpusGrowsFromRunToRunAndSeedsAnotherCampaign) {
  Output first = fuzz({"--count", "8", "-j2"});
  ASSERT_EQ(first.status, 0) << first.err;
  EXPECT_EQ(first.json().getInteger("programs"), 8);
  EXPECT_GT(first.json().getObject("oracle")->getNumber("exact"), 0);
  std::vector<fs::path> kept = listDirectory(path("out/corpus"));
  EXPECT_GE(kept.size(), 4U);

  Output second = fuzz({"--count", "14", "-j1"});
  ASSERT_EQ(second.status, 0) << second.err;
  std::vector<fs::path> later = listDirectory(path("out/corpus"));
  EXPECT_THAT(later, testing::IsSupersetOf(kept));
  EXPECT_GT(later.size(), kept.size());

  Output seeded =
      tilefuzz({"gen", "--from", path("out/corpus"), "--seed", "1"});
  EXPECT_THAT(seeded.out, testing::StartsWith("# Mutated from "));
}

TEST_F(Engine, EachFaultIsOneFindingOnEveryArchitectureAndTheRunGoesOn) {
  for (const char *name : {"fp8-padded-block-load", "masked-where-inf-dot",
                           "bf16-accumulator-hang"})
    writeFile(path(std::string("out/corpus/") + name + ".tile"),
              readFile(std::string("corpus/field/") + name + ".tile"));
  writeFile(path("out/corpus/other.tile"),
            "# arch: sm_80\n" +
                readFile("corpus/field/fp8-padded-block-load.tile"));
  Output campaign = fuzz({"--count", "5", "-j1", "--no-minimize", "--timeout",
                          "1", "--fault", "fp8-pad-assert", "--fault",
                          "where-inf-finite", "--fault", "bf16-carry-hang"});
  ASSERT_EQ(campaign.status, 1) << campaign.err;
  EXPECT_EQ(campaign.json().getInteger("programs"), 5);
  std::map<std::string, int64_t> hits;
  for (const auto &[signature, finding] : findingsBySignature(campaign))
    EXPECT_TRUE(hits.emplace(finding.getString("verdict")->str(),
                             *finding.getInteger("hits"))
                    .second);
  EXPECT_THAT(hits, testing::ElementsAre(testing::Pair("assert", 2),
                                         testing::Pair("mismatch", 1),
                                         testing::Pair("timeout", 1)));
}

TEST_F(Engine, AReportOfEitherSanitizerIsAFindingThatRunsAgain) {
  fs::path tests = binaryDirectory() / "../test";
  std::vector<std::string> prefix = installing(
      {{"fuzz-compiler", tests / "overflowing-fuzzer"},
       {"tilefuzz-builtin-sanitized", tests / "overflowing-adapter"}});
  writeFile(path("out/corpus/erf.tile"), caseWith("erf"));
  writeFile(path("out/corpus/cos.tile"), caseWith("cos"));
  Output campaign =
      fuzz({"--count", "2", "-j1", "--arch", "sm_80", "--no-minimize"}, prefix);
  ASSERT_EQ(campaign.status, 1) << campaign.err;
  auto findings = findingsBySignature(campaign);
  ASSERT_THAT(
      findings,
      testing::ElementsAre(
          testing::Key(HasSubstr("AddressSanitizer: heap-buffer-overflow")),
          testing::Key(HasSubstr("Sanitizer: signed-integer-overflow"))));

  const llvm::json::Object &finding = findings.begin()->second;
  Output again = tilefuzz(
      {"run", finding.getString("id")->str(), "--out", path("out")}, prefix);
  EXPECT_EQ(again.status, 1);
  EXPECT_THAT(again.out, HasSubstr("heap-buffer-overflow"));
  EXPECT_THAT(again.out, testing::Not(HasSubstr("BuildId")));
  EXPECT_EQ(tilefuzz({"run", finding.getString("repro")->str()}, prefix).out,
            "pass\n");
}

TEST_F(Engine, WhereItIsNotBuiltItSaysHowToBuildIt) {
  Output refused = fuzz({"--count", "1"}, installing({{"fuzz-compiler", ""}}));
  EXPECT_EQ(refused.status, 3);
  EXPECT_THAT(refused.err, HasSubstr("make fuzzers"));
}

TEST_F(Engine, WhatItCannotDoIsRefusedBeforeItStarts) {
  for (const std::vector<std::string> &words :
       {std::vector<std::string>{"--target", "triton"},
        {"--device", "gpu"},
        {"--also", "triton"},
        {"--save-artifacts"},
        {"--fault", "misspelt"},
        {"--without", "misspelt"}})
    EXPECT_EQ(fuzz(words).status, 2) << words[0];
  EXPECT_FALSE(fs::exists(path("out")));
}

} // namespace
} // namespace tilefuzz::harness
