// The text file of known findings.

#include "harness/campaign/KnownFile.h"

#include "program/Error.h"

#include <gmock/gmock.h>

namespace tilefuzz::harness {
namespace {

class KnownFileTest : public testing::Test {
protected:
  ScratchDirectory scratch;
  std::filesystem::path file = scratch.path() / "known.txt";
  StoredFinding wrong = {{.id = "mismatch-00000001",
                          .verdict = program::Verdict::Mismatch,
                          .repro = "corpus/field/fp8-widen-scale.tile",
                          .minimized = true,
                          .ran = true,
                          .cure = "combine",
                          .trigger = {"cast.f8e4m3.bf16", "mul"}},
                         {.name = "triton"}};
};

TEST_F(KnownFileTest, MarkingKeepsTheUsersOtherLines) {
  const std::string mine = "# Ours\nassert-0000000a wontfix\n  # why\n";
  writeFile(file, mine);
  KnownFile(file).mark(wrong, "first");
  KnownFile(file).mark(wrong, "second");
  EXPECT_EQ(KnownFile(file).linkOf(wrong), "second");
  KnownFile(file).unmark(wrong.finding.id);
  EXPECT_EQ(readFile(file), mine);
}

TEST_F(KnownFileTest, AWrongResultIsKnownUnderAnotherIdByItsCureAndTrigger) {
  KnownFile(file).mark(wrong, "");
  wrong.finding.id = "mismatch-00000002";
  EXPECT_TRUE(KnownFile(file).linkOf(wrong));
  wrong.finding.cure = "pipeline";
  EXPECT_FALSE(KnownFile(file).linkOf(wrong));
}

TEST_F(KnownFileTest, AMistakeIsNamedWithItsLine) {
  writeFile(file, "tilefuzz-known 1\r\n\r\nasert-0000000a\r\n");
  EXPECT_THAT(
      [&] { KnownFile read(file); },
      testing::ThrowsMessage<InputError>(testing::HasSubstr("known.txt:3: ")));
}

} // namespace
} // namespace tilefuzz::harness
