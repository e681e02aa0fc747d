// Names and specialisation, which both routes share.

#include "harness/targets/triton/Signature.h"

#include "harness/emit/Names.h"
#include "program/Text.h"

#include <gmock/gmock.h>

namespace tilefuzz::harness::triton {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

TEST(Signature, OnlyWhatHoldsInEveryInputSetIsSpecialised) {
  EXPECT_THAT(signatureOf(program::parse(R"(tile 1
buffer x : f8e4m3[1]
scalar one : i32 = 1
scalar mostly_one : i32 = 1
scalar aligned : i64 = -32
scalar mostly_aligned : i32 = 16
scalar real : f32 = 1
inputs {
  mostly_one = 16
  aligned = 0
  mostly_aligned = 8
}
)")),
              ElementsAre(FieldsAre("x", "*fp8e4nv", true, false),
                          FieldsAre("one", "i32", false, true),
                          FieldsAre("mostly_one", "i32", false, false),
                          FieldsAre("aligned", "i64", true, false),
                          FieldsAre("mostly_aligned", "i32", false, false),
                          FieldsAre("real", "fp32", false, false)));
}

TEST(Signature, NamesThatPythonWouldMisreadChangeAndStayDistinct) {
  EXPECT_THAT(emit::safeNames(program::parse(R"(tile 1
buffer lambda : f32[1]
buffer lambda_ : f32[1]
buffer tl : f32[1]
buffer __debug__ : f32[1]
buffer sum : f32[1]
)")),
              ElementsAre("lambda_", "lambda__1", "tl_", "v__debug__", "sum"));
}

} // namespace
} // namespace tilefuzz::harness::triton
