// Loads, stores, atomics, and the faults that they can cause.

#include "emulator/test/Snippet.h"

#include <fmt/format.h>

#include <gmock/gmock.h>

namespace tilefuzz::emulator {
namespace {

using testing::Each;
using testing::Ne;

TEST(Loads, ExtendBySignAndFillVectors) {
  Snippet snippet{R"(
    ld.global.nc.L1::evict_last.v2.s8 {r0, r1}, [in + 2];
    ld.global.u16 r2, [in]; st.global.v4.b32 [out], {r0, r1, r2, 9};)"};
  snippet.input = {1, 0x80, 0xFE, 3};
  snippet.outputBytes = 16;
  EXPECT_EQ(snippet.words(), (Words{0xFFFFFFFE, 3, 0x8001, 9}));
}

TEST(GenericAddresses, ReachEveryStateSpace) {
  Snippet snippet{R"(
    .local .align 4 .b8 stack[8];
    mov.u64 d0, stack; cvta.local.u64 d0, d0; st.u32 [d0+4], tid;
    ld.local.u32 r0, [stack+4];
    cvt.u64.u32 d0, slot; cvta.shared.u64 d0, d0; st.u32 [d0], r0;
    ld.shared.u32 r0, [slot];
    cvta.const.u64 d0, table; ld.u32 r1, [d0+4]; ld.global.u8 r2, [bytes+1];
    mad.lo.u32 r0, r0, r1, r2; st.u32 [mine], r0;)"};
  snippet.declarations = ".const .u32 table[] = {1, 100};"
                         ".global .align 2 .b8 bytes[4] = {6, 7};";
  EXPECT_EQ(snippet.words(),
            tabulate(32, [](uint32_t i) { return i * 100 + 7; }));
}

TEST(Garbage, FillsRegistersAndSharedMemory) {
  EXPECT_THAT(Snippet{"st.global.b32 [mine], r5;"}.words(), Each(Ne(0)));
  EXPECT_THAT(
      Snippet{"ld.shared.b32 r0, [slot]; st.global.b32 [mine], r0;"}.words(),
      Each(Ne(0)));
}

TEST(Faults, NameTheInstructionTheBufferAndTheOffset) {
  expectStop(
      Snippet{"st.global.b32 [mine+4], 0;"}.run(), Status::Fault,
      {"`st.global.b32 [mine+4], 0` on PTX line 10", "buffer 1", "offset 128"});
  expectStop(Snippet{"ld.global.b8 r0, [in+-1];"}.run(), Status::Fault,
             {"out of bounds", "offset -1 of buffer 0"});
  expectStop(Snippet{"ld.global.v4.b32 {r0, r1, r2, r3}, [in+8];"}.run(),
             Status::Fault, {"misaligned", "offset 8 of buffer 0"});
  expectStop(Snippet{"ld.global.b32 r0, [0];"}.run(), Status::Fault,
             {"no buffer"});
}

TEST(Faults, SpareTheBytesThatALoadSaysItDoesNotUse) {
  auto loads = [](const std::string &mask, const std::string &more = "") {
    std::string load = "ld.global.b64 d0, [out];";
    return Snippet{
        ".pragma \"used_bytes_mask " + mask + "\";" + load + more, 1, {}, 5}
        .run();
  };
  expectStop(loads("0x15"), Status::Finished, {});
  expectStop(loads("0x25"), Status::Fault, {"out of bounds"});
  expectStop(loads("0x15", "ld.global.b64 d1, [out];"), Status::Fault,
             {"out of bounds", "d1"});
}

TEST(Faults, CoverEveryStateSpace) {
  expectStop(Snippet{"ld.shared.b32 r0, [smem+1024];"}.run(), Status::Fault,
             {"offset 1024 of shared memory"});
  expectStop(Snippet{"st.shared.b32 [smem+2], 0;"}.run(), Status::Fault,
             {"misaligned"});
  expectStop(Snippet{".local .b32 x; st.local.b32 [x+4], 0;"}.run(),
             Status::Fault, {"offset 4 of local memory"});
  expectStop(Snippet{"ld.param.b32 r0, [second+8];"}.run(), Status::Fault,
             {"offset 16 of param memory"});
}

TEST(Faults, SpareLanesThatFailTheirGuard) {
  EXPECT_EQ(Snippet{"setp.lt.u32 p0, tid, 31; @p0 st.global.b32 [mine+4], 1;"}
                .words(),
            tabulate(32, [](uint32_t i) { return i > 0; }));
}

TEST(Atomics, ApplyEveryThreadsUpdate) {
  Snippet snippet{R"(
    red.global.add.u32 [out], tid;
    atom.global.gpu.acq_rel.min.s32 r0, [out+4], -5;
    atom.global.add.f32 r0, [out+8], 0.5;
    red.global.add.noftz.f16x2 [out+12], 0x3C004000;
    atom.global.cas.b32 r0, [out+16], 0, 3;
    atom.shared.exch.b32 r0, [smem], tid; red.global.inc.u32 [out+20], 9;)",
                  64};
  snippet.outputBytes = 24;
  EXPECT_EQ(snippet.words(),
            (Words{2016, uint32_t(-5), 0x42000000, 0x54005800, 3, 4}));
}

TEST(Atomics, FlushOnlyF32SubnormalsInGlobalMemory) {
  Snippet snippet{R"(
    red.global.add.f32 [out], 0f00000001; mov.b16 h0, 1;
    red.global.add.noftz.f16 [out+4], h0;
    red.global.add.f64 [out+8], 0d0000000000000001;
    st.shared.b32 [smem], 0; red.shared.add.f32 [smem], 0f00000001;
    ld.shared.b32 r0, [smem]; st.global.b32 [out+16], r0;)"};
  snippet.outputBytes = 20;
  EXPECT_EQ(snippet.words(), (Words{0, 32, 32, 0, 32}));
}

TEST(Atomics, UpdateEachElementOfAVector) {
  Snippet snippet{R"(
    mov.b16 h0, 0x3C00; mov.b16 h1, 0;
    atom.global.gpu.acq_rel.add.noftz.v8.f16 {_, _, _, _, _, _, _, h2}, [out],
        {h0, h1, h1, h1, h1, h1, h1, h0};
    red.global.gpu.relaxed.add.v2.f32 [out+16], {1.0, -2.0};)"};
  snippet.outputBytes = 24;
  EXPECT_EQ(snippet.words(),
            (Words{0x5000, 0, 0, 0x50000000, 0x42000000, 0xC2800000}));
}

TEST(Atomics, CompareSixtyFourBitsByTheirSign) {
  Snippet snippet{R"(
    red.global.max.u64 [out], -2; red.global.max.s64 [out+8], -2;
    red.global.add.u64 [out+16], 0x80000000;)"};
  snippet.outputBytes = 24;
  EXPECT_EQ(snippet.finish().values<int64_t>(),
            (std::vector<int64_t>{-2, 0, int64_t{1} << 36}));
}

TEST(AsyncCopies, FillWithZerosPastTheSourceSize) {
  Snippet snippet{R"(
    cp.async.cg.shared.global [smem], [in], 16, 5;
    cp.async.ca.shared.global [smem+16], [0], 4, 0; cp.async.wait_all;
    ld.shared.v2.b32 {r0, r1}, [smem]; ld.shared.b32 r2, [smem+16];
    st.global.v4.b32 [out], {r0, r1, r2, 1};)"};
  snippet.input = {1, 2, 3, 4, 5};
  snippet.outputBytes = 16;
  EXPECT_EQ(snippet.words(), (Words{0x04030201, 5, 0, 1}));
}

TEST(Atomics, MaySwapTheWordThatHoldsTheEndOfTheirBuffer) {
  auto flip = [](const char *bits) {
    return Snippet{fmt::format(R"(ld.global.b32 r0, [out]; xor.b32 r1, r0, {};
      atom.global.cas.b32 r0, [out], r0, r1;)",
                               bits),
                   1,
                   {},
                   2}
        .run();
  };
  EXPECT_EQ(flip("0x0107").output, (program::Bytes{7, 1}));
  expectStop(flip("0x10000"), Status::Fault, {"out of bounds"});
  expectStop(Snippet{"ld.global.b32 r0, [out];", 1, {}, 2}.run(), Status::Fault,
             {"out of bounds"});
}

TEST(AsyncCopies, LandOnlyWhenTheirGroupIsWaitedFor) {
  Snippet snippet{R"(
    st.shared.v2.b32 [smem], {7, 7};
    cp.async.ca.shared.global [smem], [in], 4; cp.async.commit_group;
    cp.async.ca.shared.global [smem+4], [in], 4; cp.async.commit_group;
    cp.async.wait_group 1;
    ld.shared.b64 d0, [smem]; st.global.b64 [out], d0;)"};
  snippet.outputBytes = 8;
  Result result = snippet.run();
  EXPECT_EQ(result.values(), (Words{0, 7}));
  expectStop(result, Status::Race, {"[smem+4]"});
}

TEST(AsyncCopies, CanBeTrackedByAnMBarrier) {
  EXPECT_EQ(Snippet{R"(
    mbarrier.init.shared.b64 [smem+512], 32;
    cp.async.ca.shared.global [slot], [in], 4;
    cp.async.mbarrier.arrive.noinc.shared.b64 [smem+512];
    mbarrier.try_wait.parity.shared.b64 p0, [smem+512], 0;
    ld.shared.b32 r0, [slot]; add.s32 r0, r0, 1; st.global.b32 [mine], r0;)"}
                .words(),
            Words(32, 1));
}

TEST(Arguments, AreScalarsBuffersOrZeroedScratch) {
  using enum program::Argument::Kind;
  program::Artifact artifact{
      .ptx = R"(.entry k(.param .u32 n, .param .u64 scratch, .param .u64 out) {
        .reg .b32 a, b; .reg .b64 p;
        ld.param.u32 a, [n]; ld.param.u64 p, [scratch]; ld.global.u32 b, [p+4];
        ld.param.u64 p, [out]; st.global.v2.u32 [p], {a, b}; })",
      .entry = "k",
      .arguments = {{Scalar, 1}, {Scratch, 0, 8}, {Buffer, 0}}};
  program::Memory memory = {program::Bytes(8, 1), {0xFF}};
  EXPECT_EQ(Kernel(artifact).run(memory).status, Status::Finished);
  EXPECT_EQ(memory[0], bytesOf(Words{0xFF, 0}));
}

} // namespace
} // namespace tilefuzz::emulator
