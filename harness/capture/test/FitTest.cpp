// Binding arguments, and cutting grids and buffers, with no Python.

#include "harness/capture/Fit.h"

#include "harness/workers/Files.h"
#include "oracle/Oracle.h"
#include "program/Error.h"
#include "program/Text.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

namespace tilefuzz::harness::capture {
namespace {

using namespace program;
using testing::ElementsAre;
using testing::HasSubstr;

/// to[i] = from[i] + n, for 256 elements a program.
const std::string addKernel = R"(tile 1
buffer from : i32[1] = 0
buffer to : i32[1] = 0
scalar n : i32 = 0
pid = program_id axis(0)
width = const 256 : i32
first = mul pid, width
source = block_ptr from shape(1) strides(1) offsets(first) : block<i32>[256]
target = block_ptr to shape(1) strides(1) offsets(first) : block<i32>[256]
at "k.py":7
x = load_block source
ns = splat n : i32[256]
sum = add x, ns
store_block target, sum
)";

class Fit : public testing::Test {
protected:
  ScratchDirectory spool;
  Record record;

  /// Its element i is the i32 i.
  void addStorage(int64_t elements) {
    Bytes bytes(4 * elements);
    for (int64_t index = 0; index < elements; ++index)
      writeElement(bytes, DType::I32, index, index);
    auto file = spool.path() / std::to_string(record.storages.size());
    writeFile(file, llvm::toStringRef(bytes));
    record.storages.push_back({4 * elements, file});
  }

  /// Each pointer is a storage and an offset in elements.
  Fitted launch(uint32_t grid, std::pair<size_t, int64_t> from,
                std::pair<size_t, int64_t> to,
                std::optional<int64_t> programs = {},
                const std::string &kernel = addKernel) {
    record.launch.grid = {grid, 1, 1};
    record.arguments = {{"from", from.first, 4 * from.second},
                        {"to", to.first, 4 * to.second},
                        {.name = "n", .value = "-1000"}};
    return fit(parse(kernel), record, programs);
  }

  static int64_t result(const Fitted &fitted, size_t buffer, int64_t index) {
    Program saved = parse(print(fitted.program));
    oracle::Prediction prediction(saved, 0, oracle::Contract::weakest());
    EXPECT_FALSE(prediction.undefined());
    return decodeInteger(
        DType::I32,
        readElement(prediction.representative()[buffer], DType::I32, index));
  }
};

TEST_F(Fit, ASmallLaunchStaysWholeAndItsOutputLosesItsContents) {
  addStorage(5000);
  addStorage(5000);
  Fitted fitted = launch(16, {0, 0}, {1, 0});
  EXPECT_THAT(fitted.notes, ElementsAre());
  EXPECT_EQ(fitted.program.parameters[0].elements, 4096);
  EXPECT_EQ(fitted.program.parameters[1].recipes[0], Recipe());
  EXPECT_EQ(result(fitted, 1, 4095), 3095);
}

TEST_F(Fit, ABufferThatOnlyAnUntakenBranchLoadsKeepsItsContents) {
  addStorage(2);
  addStorage(2);
  Fitted fitted = launch(1, {0, 1}, {1, 1}, {}, R"(tile 1
buffer from : i32[1] = 0
buffer to : i32[1] = 0
scalar n : i32 = 0
never = lt n, n
if never {
  x = load from
  store to, x
}
)");
  EXPECT_NE(fitted.program.parameters[0].recipes[0], Recipe());
  EXPECT_EQ(fitted.program.parameters[1].recipes[0], Recipe());
}

TEST_F(Fit, ViewsOfOneStorageShareABufferAndKeepTheirAlignment) {
  addStorage(4096);
  Fitted fitted = launch(1, {0, 2001}, {0, 1027});
  ASSERT_EQ(fitted.program.parameters.size(), 2);
  EXPECT_EQ(fitted.program.parameters[0].elements, 2001 + 256 - 1024);
  EXPECT_EQ(result(fitted, 0, 2), 1026);
  EXPECT_EQ(result(fitted, 0, 3), 1001);
}

TEST_F(Fit, AnUpdateInPlaceIsDefinedAndAShiftedOneIsNot) {
  addStorage(1024);
  EXPECT_EQ(result(launch(2, {0, 0}, {0, 0}), 0, 511), -489);
  Fitted shifted = launch(2, {0, 0}, {0, 1});
  ASSERT_TRUE(shifted.undefined);
  EXPECT_THAT(shifted.undefined->message, HasSubstr("which is also stored"));
}

TEST_F(Fit, AGridPastTheLimitKeepsItsFirstAndLastPrograms) {
  addStorage(5000 * 256L);
  Fitted fitted = launch(5000, {0, 0}, {0, 0});
  EXPECT_THAT(fitted.notes,
              ElementsAre(HasSubstr("cut to 8 x 1 x 1: the first and the")));
  EXPECT_EQ(result(fitted, 0, 6 * 256L), 6 * 256 - 1000);
  EXPECT_EQ(result(fitted, 0, 7 * 256L), 7 * 256);
  EXPECT_EQ(result(fitted, 0, 4999 * 256L), 4999 * 256 - 1000);
}

TEST_F(Fit, AReadPastTheEndByTheLastProgramSurvivesTheCut) {
  addStorage(5000 * 256L - 3);
  Fitted fitted = launch(5000, {0, 0}, {0, 0}, 2);
  ASSERT_TRUE(fitted.undefined);
  EXPECT_THAT(fitted.undefined->message,
              HasSubstr("from[1279997], outside its 1279997 elements"));
  EXPECT_EQ(toString(*fitted.undefined->location.origin), "k.py:7");
}

TEST_F(Fit, TheEndOfWhatWasSavedOfAStorageIsNotBlamedOnTheKernel) {
  addStorage(1024);
  record.storages[0].size = int64_t(1) << 33;
  Fitted fitted = launch(1 << 23, {0, 0}, {0, 0});
  EXPECT_FALSE(fitted.undefined);
  EXPECT_THAT(fitted.notes,
              ElementsAre(HasSubstr("cut to 4 x 1 x 1: the first along")));
  EXPECT_THROW(launch(1, {0, 1000}, {0, 1000}), InputError);
}

TEST_F(Fit, ViewsWithDifferentDTypesAreApartAndANoteSaysSo) {
  addStorage(256);
  Fitted fitted = launch(1, {0, 0}, {0, 0}, {}, R"(tile 1
buffer from : i32[1] = 0
buffer to : f32[1] = 0
scalar n : i32 = 0
x = load from
y = cast x : f32
store to, y
)");
  EXPECT_THAT(fitted.notes, ElementsAre(HasSubstr("from and to overlap")));
}

} // namespace
} // namespace tilefuzz::harness::capture
