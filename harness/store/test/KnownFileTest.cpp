// The text file of known findings.

#include "harness/store/KnownFile.h"

#include "program/Text.h"

#include <gmock/gmock.h>

#include <thread>

namespace tilefuzz::harness {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

class KnownFileTest : public testing::Test {
protected:
  ScratchDirectory scratch;
  std::filesystem::path file = scratch.path() / "known.txt";
  Exemplar wrong = {{{{.id = "mismatch-00000001",
                       .verdict = program::Verdict::Mismatch,
                       .signature = "mismatch in combine",
                       .ran = true,
                       .keys = {"one"}},
                      {.minimized = true, .cure = "combine"}},
                     {.target = "triton:/home/me/python", .name = "triton"}},
                    program::parseFile("corpus/field/fp8-widen-scale.tile")};

  std::map<std::string, std::string> links() const {
    return KnownFile(file).linksOf(wrong);
  }
};

TEST_F(KnownFileTest, MarkingKeepsTheUsersOtherLines) {
  const std::string mine = "# Ours\nassert-0000000a wontfix\n  # why\n";
  writeFile(file, mine);
  KnownFile::mark(file, wrong, "first");
  KnownFile::mark(file, wrong, "second");
  KnownFile::mark(file, wrong, "");
  EXPECT_THAT(links(), ElementsAre(Pair("mismatch-00000001", "second")));
  KnownFile::unmark(file, wrong.stored.finding);
  EXPECT_EQ(readFile(file), mine);
}

TEST_F(KnownFileTest, AnEntrySaysWhetherAGpuGaveItsWrongValue) {
  wrong.stored.setup.device = "gpu";
  KnownFile::mark(file, wrong, "");
  EXPECT_EQ(KnownFile(file).exemplars().at(0).stored.setup.device, "gpu");
}

TEST_F(KnownFileTest, AnEntryHoldsItsReproAndNoPathOfTheMachine) {
  KnownFile::mark(file, wrong, "");
  EXPECT_EQ(print(KnownFile(file).exemplars().at(0).repro), print(wrong.repro));
  EXPECT_THAT(readFile(file), testing::Not(HasSubstr("/home/me")));
}

TEST_F(KnownFileTest, AnotherBugWithTheSameIdIsNotListedAndGetsItsOwnEntry) {
  KnownFile::mark(file, wrong, "");
  wrong.stored.finding.keys = {"two"};
  wrong.repro.launch.warps *= 2;
  EXPECT_THAT(links(), IsEmpty());
  KnownFile::mark(file, wrong, "");
  EXPECT_THAT(KnownFile(file).exemplars(), testing::SizeIs(2));
}

TEST_F(KnownFileTest, AnIdOrALikeLineAloneMakesNoWrongResultKnown) {
  writeFile(file, "tilefuzz-known 1\nmismatch-00000001\n"
                  "  like triton mismatch combine mul\n");
  EXPECT_THAT(links(), IsEmpty());
  EXPECT_THAT(KnownFile(file).notices(),
              ElementsAre(HasSubstr("1 finding without a repro")));
}

TEST_F(KnownFileTest, ItReadsTheSameAsAnEditorOnWindowsSavesIt) {
  KnownFile::mark(file, wrong, "note");
  std::string text = "\xEF\xBB\xBF";
  for (char c : readFile(file))
    text += c == '\n' ? " \r\n" : std::string(1, c);
  writeFile(file, text);
  EXPECT_THAT(links(), ElementsAre(Pair("mismatch-00000001", "note")));
}

TEST_F(KnownFileTest, MarksAtTheSameTimeAreAllKept) {
  static constexpr int marks = 16;
  {
    std::vector<std::jthread> threads;
    threads.reserve(marks);
    for (int index = 0; index < marks; ++index)
      threads.emplace_back([this, index, own = wrong]() mutable {
        own.stored.finding.keys = {std::to_string(index)};
        KnownFile::mark(file, own, "");
      });
  }
  EXPECT_THAT(KnownFile(file).exemplars(), testing::SizeIs(marks));
}

TEST_F(KnownFileTest, AMistakeIsNamedWithItsLine) {
  for (const char *text :
       {"tilefuzz-known 1\r\n\r\nasert-0000000a\r\n",
        "\n\nassert-0000000a\n  | tile 1\n", "\n\nassert-0/../../x\n"}) {
    writeFile(file, text);
    EXPECT_THAT([&] { KnownFile read(file); },
                testing::ThrowsMessage<InputError>(HasSubstr("known.txt:3: ")));
  }
}

} // namespace
} // namespace tilefuzz::harness
