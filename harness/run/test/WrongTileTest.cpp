// The marks of a mismatch, and their file.

#include "harness/run/WrongTile.h"

#include "harness/workers/Files.h"
#include "program/Error.h"
#include "program/Text.h"

#include <gmock/gmock.h>

namespace tilefuzz::harness {
namespace {

using testing::ElementsAre;

/// Lanes 0 to 2 write out[4], out[3] and out[2], and lane 3 is masked off.
reports::WrongTile marksWhenSpoiling(const std::vector<size_t> &elements) {
  program::Program program = program::parse(R"(tile 1
launch grid(1) warps(1) stages(1)
buffer out : i32[6]
i = range : i32[4]
three = const 3 : i32[4]
four = const 4 : i32[4]
m = lt i, three
back = sub four, i
base = splat out : ptr<i32>[4]
p = addptr base, back
store p, i mask(m)
)",
                                            "case");
  oracle::Prediction prediction(program, 0, oracle::Contract::weakest());
  program::Memory after = prediction.representative();
  for (size_t element : elements)
    after[0][4 * element] ^= 0x40;
  return wrongTileOf(program, prediction, prediction.compare(after).at(0));
}

TEST(WrongTile, MarksFollowTheLanesOfTheStoreAndNotTheBuffer) {
  reports::WrongTile tile = marksWhenSpoiling({4, 5});
  EXPECT_EQ(tile.marks, "x..-");
  EXPECT_THAT(tile.shape, ElementsAre(4));
  EXPECT_EQ(tile.buffer, "out");
  EXPECT_EQ(tile.wrong, 2);
  EXPECT_EQ(tile.start, std::nullopt);
}

TEST(WrongTile, AStrayWriteIsShownInItsBuffer) {
  reports::WrongTile tile = marksWhenSpoiling({1, 3});
  EXPECT_EQ(tile.marks, "-!.x.-");
  EXPECT_EQ(tile.start, 0);
}

TEST(WrongTile, ItsFileIsReadBackUnlessTheMarksDoNotFit) {
  ScratchDirectory scratch;
  std::filesystem::path file = scratch.path() / wrongTileName;
  reports::WrongTile tile = marksWhenSpoiling({1});
  writeFile(file, renderWrongTile(tile));
  EXPECT_EQ(loadWrongTile(file).marks, "-!...-");
  EXPECT_EQ(loadWrongTile(file).start, 0);

  tile.shape = {2, 4};
  writeFile(file, renderWrongTile(tile));
  EXPECT_THROW(loadWrongTile(file), InputError);
}

} // namespace
} // namespace tilefuzz::harness
