// Linear maps and the layouts built of them.

#include "compiler/layout/Slots.h"

#include <gtest/gtest.h>

#include <set>

namespace tilefuzz::compiler {
namespace {

uint32_t indexAt(const Layout &layout, uint32_t number, uint32_t thread) {
  return layout.registers(number) ^ layout.threads()(thread);
}

TEST(LinearMap, StridedAgreesWithIndexArithmetic) {
  LinearMap map = LinearMap::strided({2, 4, 8}, {1, 0, 2});
  for (uint32_t index = 0; index < 64; ++index)
    EXPECT_EQ(map(index), index / 32 + index % 8 * 2);
  EXPECT_EQ(map.ignoredBits(), 0b011000U);
}

TEST(LinearMap, PackingClosesGapsAndItsPreimageOpensThem) {
  LinearMap map = LinearMap::packing(0b101100);
  EXPECT_EQ(map(0b100111), 0b101U);
  EXPECT_EQ(map.preimage(0b101), 0b100100U);
}

TEST(Layout, BlockedGivesEachElementOneOwner) {
  for (unsigned warps = 1; warps <= 32; warps *= 2)
    for (int64_t elements = 1; elements <= 8192; elements *= 2) {
      Layout layout = blockedLayout(elements, warps);
      std::vector<int> owners(elements);
      for (uint32_t thread = 0; thread < warps * warpSize; ++thread)
        for (uint32_t number = 0; number < layout.registers.size(); ++number)
          owners.at(indexAt(layout, number, thread)) +=
              !(thread & layout.threads().ignoredBits());
      EXPECT_EQ(owners, std::vector<int>(elements, 1));
      EXPECT_TRUE(layout.distributes(elements, warps));
    }
}

// The formulas are those of "Matrix Fragments for mma.m16n8k16" in the PTX ISA.
TEST(Layout, MmaFragmentsAreThoseOfThePtxIsa) {
  constexpr uint32_t n = 32, k = 64;
  MmaLayouts layouts = mmaLayouts({1, 64, n, k, 2}, 4);
  for (uint32_t lane = 0; lane < warpSize; ++lane) {
    uint32_t group = lane / 4, pair = lane % 4 * 2;
    for (uint32_t i = 0; i < 8; ++i)
      EXPECT_EQ(indexAt(layouts.a, i, lane), (group + (i & 2 ? 8 : 0)) * k +
                                                 pair + i % 2 +
                                                 (i >= 4 ? 8 : 0));
    for (uint32_t i = 0; i < 4; ++i) {
      uint32_t upper = i >= 2 ? 8 : 0;
      EXPECT_EQ(indexAt(layouts.b, i, lane),
                (pair + i % 2 + upper) * n + group);
      EXPECT_EQ(indexAt(layouts.accumulator, i, lane),
                (group + upper) * n + pair + i % 2);
    }
  }
}

// From the same section, for mma.m16n8k8 on tf32 and mma.m16n8k32 on bytes.
TEST(Layout, MmaFragmentsOfOtherWidthsAreThoseOfThePtxIsa) {
  constexpr uint32_t n = 8, k = 64;
  MmaLayouts words = mmaLayouts({1, 16, n, k, 4}, 1);
  MmaLayouts bytes = mmaLayouts({1, 16, n, k, 1}, 1);
  for (uint32_t lane = 0; lane < warpSize; ++lane) {
    uint32_t group = lane / 4, member = lane % 4;
    for (uint32_t i = 0; i < 4; ++i)
      EXPECT_EQ(indexAt(words.a, i, lane),
                (group + i % 2 * 8) * k + member + i / 2 * 4);
    for (uint32_t i = 0; i < 2; ++i)
      EXPECT_EQ(indexAt(words.b, i, lane), (member + i * 4) * n + group);
    for (uint32_t i = 0; i < 16; ++i)
      EXPECT_EQ(indexAt(bytes.a, i, lane),
                (group + i / 4 % 2 * 8) * k + member * 4 + i % 4 + i / 8 * 16);
    for (uint32_t i = 0; i < 8; ++i)
      EXPECT_EQ(indexAt(bytes.b, i, lane),
                (member * 4 + i % 4 + i / 4 * 16) * n + group);
  }
}

TEST(Slots, ASwizzlePutsEightRowsOfAChunkInDifferentBanks) {
  for (unsigned bytes : {1, 2, 4})
    for (int64_t columns = 16 / bytes; columns <= 256; columns *= 2) {
      LinearMap slots = swizzledSlots({16, columns}, 1, bytes);
      std::set<uint32_t> all, banks;
      for (uint32_t index = 0; index < 16 * columns; ++index)
        all.insert(slots(index));
      for (uint32_t row = 8; row < 16; ++row)
        banks.insert(slots(row * columns) * bytes % 128);
      EXPECT_EQ(all.size(), 16 * columns);
      EXPECT_EQ(*all.rbegin(), 16 * columns - 1);
      EXPECT_EQ(banks, (std::set<uint32_t>{0, 16, 32, 48, 64, 80, 96, 112}))
          << columns << " of " << bytes << " bytes";
    }
}

TEST(Layout, DoesNotDistributeWhenABitIsMissingOrTakenTwice) {
  EXPECT_FALSE((Layout{{}, {{1, 2, 4, 8, 0}}, {}}).distributes(32, 1));
  EXPECT_FALSE((Layout{{{1}}, {{1, 2, 4, 8, 16}}, {}}).distributes(32, 1));
}

} // namespace
} // namespace tilefuzz::compiler
