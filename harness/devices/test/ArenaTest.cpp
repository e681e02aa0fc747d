// The layout of a launch's memory, and its guard zones.

#include "harness/devices/Arena.h"

#include <gtest/gtest.h>

namespace tilefuzz::harness {
namespace {

using Kind = program::Argument::Kind;

const program::Memory memory = {{1, 2, 3}, {0xFE, 0xFF}, {4, 5}};
const std::vector<program::Argument> arguments = {{Kind::Buffer, 2},
                                                  {Kind::Scalar, 1},
                                                  {Kind::Buffer, 0},
                                                  {Kind::Scratch, 0, 0}};

TEST(Arena, ArgumentsAreAlignedAddressesAndScalars) {
  Arena arena(arguments, memory);
  std::vector<uint64_t> values = arena.argumentValues(0x10000);
  EXPECT_EQ(arena.image[values[0] - 0x10000], 4);
  EXPECT_EQ(values[1], 0xFFFEU);
  EXPECT_EQ(values[2] % program::bufferAlignment, 0U);
  EXPECT_EQ(values[3], 0U);
}

TEST(Arena, WritesInsideBuffersComeBack) {
  Arena arena(arguments, memory);
  arena.image[arena.argumentValues(0)[2] + 2] = 9;
  program::Memory after = memory;
  arena.copyBuffersTo(after);
  EXPECT_EQ(after, program::Memory({{1, 2, 9}, {0xFE, 0xFF}, {4, 5}}));
  EXPECT_EQ(arena.findDamage(), std::nullopt);
}

TEST(Arena, AWriteJustOutsideABufferIsNamed) {
  auto damageAt = [](size_t argument, int offset) {
    Arena arena(arguments, memory);
    arena.image[arena.argumentValues(0)[argument] + offset] = 0;
    return arena.findDamage();
  };
  EXPECT_EQ(damageAt(0, -1),
            "a write outside parameter 2, at byte -1 of its 2");
  EXPECT_EQ(damageAt(0, 2), "a write outside parameter 2, at byte 2 of its 2");
  EXPECT_EQ(damageAt(2, -4),
            "a write outside parameter 0, at byte -4 of its 3");
  EXPECT_EQ(damageAt(2, 3), "a write outside parameter 0, at byte 3 of its 3");
}

} // namespace
} // namespace tilefuzz::harness
