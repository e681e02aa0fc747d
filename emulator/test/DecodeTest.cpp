// What the decoder skips, what it refuses, and that no text crashes it.

#include "emulator/test/Snippet.h"

#include <gtest/gtest.h>

#include <random>

namespace tilefuzz::emulator {
namespace {

TEST(Decoding, SkipsCommentsAndDebugInformation) {
  Snippet snippet{R"(
    .loc 1 7 3, function_name $L__info, inlined_at 1 2 3 // }
    .pragma "nounroll"; /* trap; } */ st.global.b32 [ mine + 0 ], { 3 };)"};
  snippet.declarations = R"(
    .file 1 "/a {b/k.py"
    .section .debug_info { .b8 2 // {
      .b32 .debug_abbrev })";
  EXPECT_EQ(snippet.words(), Words(32, 3));
}

TEST(Decoding, NamesWhatItDoesNotKnowEvenIfThatNeverRuns) {
  for (auto [code, name] : std::initializer_list<std::array<const char *, 2>>{
           {"tcgen05.shift.cta_group::1.down [r0];", "tcgen05.shift"},
           {"add.b128 d0, d1, d2;", "add.b128"},
           {"mov.b128 d0, {d1, d2};", "`d0` is not a register for 128"},
           {"add.odd.s32 r0, r1, r2;", "modifier `.odd`"},
           {"add.s24 r0, r1, r2;", ".s24"},
           {"min.xorsign.abs.f64 d0, d1, d2;", "`.xorsign`"},
           {"mov.u32 r0, %pm0;", "%pm0"},
           {"mov.u32 r64, 0;", "r64"},
           {"add.s64 r0, d1, d2;", "`r0` is not a register for 64 bits"},
           {"add.s32 r0, r1;", "too few operands"},
           {"not.b32 r0, r1, r2;", "too many operands"},
           {"bra nowhere;", "nowhere"},
           {"call vprintf;", "vprintf"}})
    expectStop(Snippet{std::string("exit; ") + code}.run(), Status::Unknown,
               {name, "line 10"});
}

TEST(Decoding, RefusesRecursion) {
  Snippet snippet{"call f;"};
  snippet.declarations = ".func f() { call f; }";
  expectStop(snippet.run(), Status::Unknown, {"recursion"});
}

TEST(Decoding, SurvivesDamagedText) {
  program::Artifact whole = Snippet{R"(
    .local .align 8 .b8 stack[16]; st.local.v2.b32 [stack+8], {tid, lane};
    cp.async.ca.shared.global [slot], [in], 4, 2; cp.async.wait_all;
  top: { .reg .pred q; setp.lt.s32 q|p1, tid, 3; @!q bar.sync 0; }
    ldmatrix.sync.aligned.m8n8.x2.shared.b16 {r0, r1}, [smem+16];
    mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {r2,r3},{r0,r1},{r1},{0,0};
    cvt.rn.f32.s8 r4, r2; shfl.sync.bfly.b32 r5, r4, 1, 31, -1;
    mov.b64 d0, {r4, r5}; atom.global.add.f64 d1, [out], d0;)",
                                    64}
                                .artifact();
  // NOLINTNEXTLINE(bugprone-random-generator-seed): it must repeat.
  std::mt19937 random(1);
  int finished = 0;
  for (int round = 0; round < 5000; ++round) {
    program::Artifact damaged = whole;
    size_t size = whole.ptx.size();
    std::string splice = whole.ptx.substr(random() % size, random() % 6);
    size_t place = random() % size;
    damaged.ptx.replace(place, random() % 6, splice);
    program::Memory memory(2, program::Bytes(64));
    Outcome outcome = Kernel(damaged).run(memory, {.stepLimit = 1000});
    ASSERT_EQ(outcome.message.empty(), outcome.status == Status::Finished);
    finished += outcome.status == Status::Finished;
  }
  EXPECT_GT(finished, 0);
}

} // namespace
} // namespace tilefuzz::emulator
