// Fragment layouts and shared-memory descriptors, as the ISA draws them.

#include "emulator/test/Snippet.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

namespace tilefuzz::emulator {
namespace {

TEST(MatrixMoves, LoadRowsOrColumns) {
  auto load = [](std::string_view modifier) {
    // Element n of shared memory is n, and rows are given in reverse order.
    return Snippet{fmt::format(R"(
      mad.lo.u32 r0, lane, 0x20002, 0x10000; st.shared.b32 [slot], r0;
      mov.b32 r1, smem+112; mad.lo.s32 r1, lane, -16, r1;
      ldmatrix.sync.aligned.m8n8.x1{}.shared.b16 {{r0}}, [r1];
      st.global.b32 [mine], r0;)",
                               modifier)}
        .words();
  };
  auto at = [](uint32_t row, uint32_t column) {
    return (7 - row) * 8 + column;
  };
  EXPECT_EQ(load(""), tabulate(32, [&](uint32_t i) {
              return at(i / 4, i % 4 * 2) | at(i / 4, i % 4 * 2 + 1) << 16;
            }));
  EXPECT_EQ(load(".trans"), tabulate(32, [&](uint32_t i) {
              return at(i % 4 * 2, i / 4) | at(i % 4 * 2 + 1, i / 4) << 16;
            }));
}

TEST(MatrixMoves, StoringTransposedUndoesMovmatrix) {
  EXPECT_EQ(Snippet{R"(
    movmatrix.sync.aligned.m8n8.trans.b16 r0, lane;
    mov.b32 r1, smem; mad.lo.s32 r1, lane, 16, r1;
    stmatrix.sync.aligned.m8n8.x2.trans.shared.b16 [r1], {0, r0};
    ld.shared.b32 r0, [slot+128]; st.global.b32 [mine], r0;)"}
                .words(),
            tabulate(32, std::identity()));
}

/// Small whole numbers with no symmetry.
int valueOfA(int row, int k) { return (row * 7 + k * 3 + row / 8) % 11; }
int valueOfB(int k, int column) { return (k * 5 + column * 2 + k / 8) % 7; }

/// Word `i` of accumulators that are stored four to a thread.
int productAt(uint32_t i, int depth) {
  uint32_t thread = i / 4, lane = thread % 32;
  int row = thread / 32 * 16 + lane / 4 + i % 4 / 2 * 8;
  int column = lane % 4 * 2 + i % 2;
  int sum = 0;
  for (int k = 0; k < depth; ++k)
    sum += valueOfA(row, k) * valueOfB(k, column);
  return sum;
}

constexpr const char *storeSums =
    "mad.wide.u32 d9, tid, 16, out; st.global.v4.b32 [d9], {r0, r1, r2, r3};";

TEST(Mma, TakesItsFragmentsInTheLayoutOfTheIsa) {
  program::Bytes fragments;
  for (int lane = 0; lane < 32; ++lane) {
    for (int i = 0; i < 16; ++i)
      fragments.push_back(valueOfA(lane / 4 + i / 4 % 2 * 8,
                                   lane % 4 * 4 + i % 4 + i / 8 * 16));
    for (int i = 0; i < 16; ++i)
      fragments.push_back(
          valueOfB(lane % 4 * 4 + i % 4 + i / 4 * 16, lane / 4));
  }
  Snippet snippet{std::string(R"(
    mad.wide.u32 in, lane, 32, in; ld.global.v4.b32 {r4, r5, r6, r7}, [in];
    ld.global.v2.b32 {r8, r9}, [in+16];
    mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32
      {r0, r1, r2, r3}, {r4, r5, r6, r7}, {r8, r9}, {1, 1, 1, 1};)") +
                      storeSums,
                  32, fragments, 512};
  EXPECT_EQ(snippet.words(),
            tabulate(128, [](uint32_t i) { return productAt(i, 32) + 1; }));
}

/// One of the ISA's canonical layouts of 16-bit elements.
struct SharedLayout {
  static constexpr uint64_t leading = 512, stride = 2048;
  /// 0 for none, then 128, 64 and 32 bytes.
  uint64_t swizzle;
  bool transposed;

  uint64_t descriptor(uint64_t start) const {
    return (1024 + start) >> 4 | leading << 12 | stride << 28 | swizzle << 62;
  }
  size_t offset(size_t outer, size_t k) const {
    if (swizzle == 0)
      return outer / 8 * stride + k / 8 * leading +
             2 * (transposed ? k % 8 * 8 + outer % 8 : outer % 8 * 8 + k % 8);
    size_t row = 128 >> swizzle;
    size_t plain = transposed ? outer / row * leading + k / 8 * stride +
                                    2 * (k % 8 * row + outer % row)
                              : outer / 8 * stride + 2 * (outer % 8 * row + k);
    return plain ^ (plain >> 7 & (row / 8 - 1)) << 4;
  }
};

constexpr uint32_t startOfB = 16384, sharedBytes = 20480;

/// A 64x8x16 product into `r0` to `r3`, followed by `tail`.
Snippet groupProduct(SharedLayout layout, const std::string &tail) {
  std::vector<uint16_t> image(sharedBytes / 2);
  auto bfloat = [](float x) { return std::bit_cast<uint32_t>(x) >> 16; };
  for (int k = 0; k < 16; ++k) {
    for (int row = 0; row < 64; ++row)
      image[layout.offset(row, k) / 2] = bfloat(valueOfA(row, k));
    for (int column = 0; column < 8; ++column)
      image[(startOfB + layout.offset(column, k)) / 2] =
          bfloat(valueOfB(k, column));
  }
  std::string body = fmt::format(
      R"(
    mad.wide.u32 in, tid, 4, in; mov.b32 r8, slot;
  fill:
    ld.global.b32 r9, [in]; st.shared.b32 [r8], r9;
    add.s64 in, in, 512; add.s32 r8, r8, 512;
    setp.lt.u32 p0, r8, smem+{0}; @p0 bra fill;
    fence.proxy.async.shared::cta; bar.sync 0; wgmma.fence.sync.aligned;
    wgmma.mma_async.sync.aligned.m64n8k16.f32.bf16.bf16
      {{r0, r1, r2, r3}}, {1}, {2}, 0, 1, 1, {3:d}, {3:d};
    wgmma.commit_group.sync.aligned;)",
      sharedBytes, layout.descriptor(0), layout.descriptor(startOfB),
      layout.transposed);
  return {.body = body + tail + storeSums,
          .threads = 128,
          .input = bytesOf(image),
          .outputBytes = 2048,
          .sharedBytes = sharedBytes};
}

const std::string waitForAll = "wgmma.wait_group.sync.aligned 0;";

TEST(Wgmma, ReadsEverySwizzleInBothOrientations) {
  Words expected = tabulate(512, [](uint32_t i) {
    return std::bit_cast<uint32_t>(float(productAt(i, 16)));
  });
  for (uint64_t swizzle = 0; swizzle < 4; ++swizzle)
    for (bool transposed : {false, true})
      EXPECT_EQ(groupProduct({swizzle, transposed}, waitForAll).words(),
                expected)
          << swizzle << " " << transposed;
}

TEST(Wgmma, ResultsMayBeMovedButNotUsedBeforeTheWait) {
  std::string move = "mov.b32 r5, r0; wgmma.wait_group.sync.aligned 1;";
  std::string use = "add.f32 r0, r5, r5;";
  expectStop(groupProduct({}, move + waitForAll + use).run(), Status::Finished,
             {});
  expectStop(groupProduct({}, move + use + waitForAll).run(), Status::Race,
             {"no wgmma.wait_group", "wgmma.mma_async", "add.f32", "PTX ISA"});
  EXPECT_EQ(groupProduct({}, move + use + waitForAll)
                .run({.waitsForProducts = true})
                .values(),
            groupProduct({}, move + waitForAll + use).words());
}

TEST(Wgmma, HoldsItsSharedOperandsUntilTheWait) {
  std::string overwrite = "bar.sync 0; st.shared.b32 [slot+16384], 0;";
  expectStop(groupProduct({}, waitForAll + overwrite).run(), Status::Finished,
             {});
  expectStop(groupProduct({}, overwrite + waitForAll).run(), Status::Race,
             {"wgmma.mma_async", "[slot+16384]"});
}

TEST(Wgmma, NeedsAProxyFenceAfterOrdinaryStores) {
  expectStop(groupProduct({}, waitForAll)
                 .without("fence.proxy.async.shared::cta;")
                 .run(),
             Status::Race,
             {"wgmma.mma_async", "st.shared.b32", "\"Async Proxy\""});
}

TEST(Wgmma, TakesTheProxyFenceOnEitherSideOfTheBarrierButNotBeforeTheStores) {
  std::string fence = "fence.proxy.async.shared::cta;";
  Snippet after = groupProduct({}, waitForAll).without(fence), before = after;
  after.body.insert(after.body.find("wgmma.fence"), fence);
  expectStop(after.run(), Status::Finished, {});
  before.body.insert(0, fence);
  expectStop(before.run(), Status::Race, {"Async Proxy"});
}

TEST(Wgmma, NeedsItsOwnFenceFirstAndAfterItsRegistersChange) {
  std::string fence = "wgmma.fence.sync.aligned;";
  expectStop(groupProduct({}, waitForAll).without(fence).run(), Status::Race,
             {"before the first wgmma", "\"wgmma.fence\""});
  std::string again = fmt::format(
      "wgmma.mma_async.sync.aligned.m64n8k16.f32.bf16.bf16 {{r0, r1, r2, r3}}, "
      "{0}, {0}, 1, 1, 1, 0, 0; wgmma.commit_group.sync.aligned;{1}",
      SharedLayout{}.descriptor(0), waitForAll);
  std::string scale = waitForAll + "mul.f32 r5, r0, r0; mov.b32 r0, r5;";
  expectStop(groupProduct({}, waitForAll + again).run(), Status::Finished, {});
  expectStop(groupProduct({}, scale + fence + again).run(), Status::Finished,
             {});
  expectStop(groupProduct({}, scale + again).run(), Status::Race,
             {"no wgmma.fence", "mov.b32 r0, r5"});
}

/// Every element of A is `a`, and of B `b`. Lane `n` holds the scale byte
/// `120 + n % 8` for A and `127 + n / 4` for B, in all but the lowest byte.
Words scaledProduct(const char *form, uint32_t a, uint32_t b,
                    const char *selectors) {
  Snippet snippet{fmt::format(R"(
    and.b32 r4, lane, 7; add.s32 r4, r4, 120; mul.lo.s32 r4, r4, 0x01010100;
    shr.u32 r5, lane, 2; add.s32 r5, r5, 127; mul.lo.s32 r5, r5, 0x01010100;
    mma.sync.aligned.{0} {{r0, r1, r2, r3}}, {{{1}, {1}, {1}, {1}}}, {{{2}, {2}}},
      {{0, 0, 0, 0}}, r4, {3}, r5, {3};)",
                              form, a, b, selectors) +
                  storeSums};
  snippet.outputBytes = 512;
  snippet.arch = 120;
  return snippet.words();
}

TEST(Mma, TakesEachScaleFromTheLaneAndByteThatItsSelectorsName) {
  auto expected = [](float unscaled) {
    return tabulate(128, [=](uint32_t i) {
      // Output word `i` is register `i % 4` of lane `i / 4`.
      int row = i / 16 + i % 4 / 2 * 8, column = i / 4 % 4 * 2 + i % 2;
      int laneOfA = row % 8 * 4 + 2 + row / 8;
      return std::bit_cast<uint32_t>(
          std::ldexp(unscaled, laneOfA % 8 - 7 + column));
    });
  };
  // e4m3 0x40 is 2. e2m1 3 is 1.5 and 7 is 6, and in a byte they lie two bits
  // up.
  EXPECT_EQ(scaledProduct("m16n8k32.row.col.kind::mxf8f6f4.block_scale.scale_"
                          "vec::1X.f32.e4m3.e2m1.f32.ue8m0",
                          0x40404040, 0x0C0C0C0C, "{1, 1}"),
            expected(32 * 2 * 1.5));
  EXPECT_EQ(
      scaledProduct(
          "m16n8k64.row.col.kind::mxf4.block_scale.f32.e2m1.e2m1.f32.ue8m0",
          0x33333333, 0xFFFFFFFF, "{2, 1}"),
      expected(64 * 1.5 * -6));
}

TEST(MatrixMoves, TransposeBytes) {
  std::string fill =
      "mul.lo.s32 r1, tid, 0x04040404; add.s32 r1, r1, 0x03020100;";
  std::string rows = "mov.b32 r2, smem; mad.lo.s32 r2, lane, 16, r2;";
  // Byte `n` of the rows is `n`. Lane 5 gets column 1 of rows 4 to 7.
  EXPECT_EQ(Snippet({fill + rows + R"(st.shared.b32 [slot], r1; bar.sync 0;
    ldmatrix.sync.aligned.m16n16.x1.trans.shared.b8 {r3, r4}, [r2];
    st.global.b32 [mine], r3;)",
                     64})
                .words()[5],
            0x71615141U);
  // Row 1 gets byte 1 of lanes 0, 4, 8 and 12 first.
  EXPECT_EQ(Snippet({fill + rows + R"(
    stmatrix.sync.aligned.m16n8.x1.trans.shared.b8 [r2], {r1}; bar.sync 0;
    ld.shared.b32 r3, [slot]; st.global.b32 [mine], r3;)"})
                .words()[4],
            0x31211101U);
}

} // namespace
} // namespace tilefuzz::emulator
