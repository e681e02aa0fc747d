// The contents that recipes give.

#include "program/Recipe.h"

#include "program/Random.h"

#include <gmock/gmock.h>
#include <llvm/Support/xxhash.h>

#include <cmath>
#include <set>

namespace tilefuzz::program {
namespace {

std::vector<double> draw(const Recipe &recipe, DType dtype, int count) {
  std::vector<double> values(count);
  for (int index = 0; index < count; ++index)
    values[index] = decodeFloat(dtype, elementAt(recipe, dtype, index));
  return values;
}

TEST(Random, GivesThePublishedSplitMix64Sequence) {
  Random random(1234567);
  EXPECT_EQ(random.next(), 6457827717110365317U);
  EXPECT_EQ(random.next(), 3203168211198807973U);
}

TEST(Recipe, AWholeBufferHoldsWhatEachOfItsElementsIs) {
  for (const DTypeInfo &row : dtypeTable)
    for (const Recipe &recipe :
         {Recipe::whole(1, -3, 4), Recipe::whole(2, -200, 49),
          Recipe::whole(3, 0, 1000), Recipe::uniform(4, -2, 300),
          Recipe::normal(5, 3), Recipe::edges(6)}) {
      Bytes bytes = materialize(recipe, row.dtype, 300);
      for (int index = 0; index < 300; ++index)
        ASSERT_EQ(readElement(bytes, row.dtype, index),
                  elementAt(recipe, row.dtype, index))
            << row.name << " from seed " << recipe.seed;
    }
}

TEST(Recipe, WholeNumbersCoverTheirRangeAndNoMore) {
  std::vector<double> values = draw(Recipe::whole(1, -2, 2), DType::F16, 200);
  EXPECT_THAT(std::set(values.begin(), values.end()),
              testing::ElementsAre(-2, -1, 0, 1, 2));
}

TEST(Recipe, NormalHasTheStatedDeviation) {
  double sum = 0;
  double squares = 0;
  for (double value : draw(Recipe::normal(7, 3), DType::F64, 20000)) {
    sum += value;
    squares += value * value;
  }
  EXPECT_NEAR(sum / 20000, 0, 0.1);
  EXPECT_NEAR(std::sqrt(squares / 20000), 3, 0.1);
}

TEST(Recipe, EdgesHoldEverySpecialValue) {
  std::vector<double> values = draw(Recipe::edges(1), DType::F16, 500);
  for (double special : {double(INFINITY), -double(INFINITY), 65504.0, 0x1p-24})
    EXPECT_THAT(values, testing::Contains(special));
  EXPECT_THAT(values, testing::Contains(testing::IsNan()));
}

TEST(Recipe, LiteralsRepeatAndOutputsArePoisoned) {
  EXPECT_EQ(materialize(Recipe::values({1, 2}), DType::I8, 3),
            Bytes({1, 2, 1}));
  EXPECT_EQ(materialize(Recipe(), DType::I16, 2), Bytes(4, 0xA5));
}

// Stored cases name recipes, not values, so this digest must never change.
TEST(Recipe, ContentsAreThoseOfFormatVersionOne) {
  Bytes all;
  for (const DTypeInfo &row : llvm::ArrayRef(dtypeTable).take_front(11))
    for (const Recipe &recipe :
         {Recipe::whole(1, -9, 9), Recipe::uniform(2, -1, 3),
          Recipe::normal(3, 2), Recipe::edges(4)})
      llvm::append_range(all, materialize(recipe, row.dtype, 512));
  EXPECT_EQ(llvm::xxHash64(all), 14323559410744213411U);
}

} // namespace
} // namespace tilefuzz::program
