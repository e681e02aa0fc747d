// Elements to and from numbers and text.

#include "program/Element.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>

namespace tilefuzz::program {
namespace {

constexpr std::array narrowFloats = {DType::F8E4M3, DType::F8E5M2, DType::F16,
                                     DType::BF16};

TEST(Element, LargestValuesAreThoseOfTheFormats) {
  EXPECT_EQ(largestFinite(DType::F8E4M3), 448);
  EXPECT_EQ(largestFinite(DType::F8E5M2), 57344);
  EXPECT_EQ(largestFinite(DType::F16), 65504);
  EXPECT_EQ(largestFinite(DType::BF16), 0x1.FEp127);
  EXPECT_EQ(largestFinite(DType::F32), std::numeric_limits<float>::max());
  EXPECT_EQ(largestFinite(DType::F64), std::numeric_limits<double>::max());
}

TEST(Element, F32EncodingAgreesWithTheHardware) {
  for (double value : {0.1, -1e-40, 1e-46, 0x1.000001p0, 0x1.000003p0, 1e39,
                       0x1.FFFFFFp127, 0x1p-150, 0x1.8p-150, -0.0})
    EXPECT_EQ(encodeFloat(DType::F32, value),
              std::bit_cast<uint32_t>(static_cast<float>(value)))
        << value;
}

TEST(Element, MidpointsRoundToTheEvenNeighbour) {
  for (DType dtype : narrowFloats)
    for (Bits bits = 0; decodeFloat(dtype, bits) < largestFinite(dtype);
         ++bits) {
      double middle =
          (decodeFloat(dtype, bits) + decodeFloat(dtype, bits + 1)) / 2;
      ASSERT_EQ(encodeFloat(dtype, middle), bits + (bits & 1));
      ASSERT_EQ(encodeFloat(dtype, std::nextafter(middle, 0)), bits);
      ASSERT_EQ(encodeFloat(dtype, std::nextafter(middle, INFINITY)), bits + 1);
    }
}

TEST(Element, EveryNarrowFloatSurvivesBeingWrittenAsText) {
  for (DType dtype : narrowFloats)
    for (Bits bits = 0; bits >> bitWidth(dtype) == 0; ++bits) {
      std::string text = formatElement(dtype, bits);
      if (std::isnan(decodeFloat(dtype, bits)))
        ASSERT_EQ(text, "nan");
      else
        ASSERT_EQ(parseElement(dtype, text), bits) << text;
    }
}

TEST(Element, TextIsAsShortAsItCanBe) {
  EXPECT_EQ(formatElement(DType::F32, encodeFloat(DType::F32, 0.1)), "0.1");
  EXPECT_EQ(formatElement(DType::F8E4M3, 0x7E), "448");
  EXPECT_EQ(formatElement(DType::F16, 0x8000), "-0");
  EXPECT_EQ(formatElement(DType::I8, 0xFF), "-1");
  EXPECT_EQ(formatElement(DType::I1, 1), "1");
}

TEST(Element, NumbersOutsideTheTypeAreRefused) {
  EXPECT_FALSE(parseElement(DType::I8, "128"));
  EXPECT_FALSE(parseElement(DType::I1, "2"));
  EXPECT_FALSE(parseElement(DType::I32, "1.5"));
  EXPECT_FALSE(parseElement(DType::F16, "70000"));
  EXPECT_FALSE(parseElement(DType::F8E4M3, "inf"));
  EXPECT_FALSE(parseElement(DType::F32, "1,5"));
  EXPECT_EQ(parseElement(DType::I64, "-9223372036854775808"), Bits(1) << 63);
}

} // namespace
} // namespace tilefuzz::program
