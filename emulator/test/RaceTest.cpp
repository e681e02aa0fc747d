// Which conflicts on shared memory are races, and which are harmless.

#include "emulator/test/Snippet.h"

#include <gtest/gtest.h>

namespace tilefuzz::emulator {
namespace {

/// Two warps, where `p0` holds in the first, `other` is the `slot` of the same
/// lane in the other warp, and `r0` is the output. The body is on line 11.
Result runPair(const std::string &body) {
  Snippet snippet{".reg .b32 other; xor.b32 other, slot, 128; mov.b32 r0, 0;"
                  "setp.eq.u32 p0, warp, 0;\n" +
                      body + "\nst.global.b32 [mine], r0;",
                  64};
  snippet.blocks = 2;
  return snippet.run();
}

void expectNoRace(const std::string &body) {
  expectStop(runPair(body), Status::Finished, {});
}

TEST(Races, AreFoundWhenTheWriteHappensToComeFirst) {
  expectStop(runPair("@p0 st.shared.b32 [slot], 1;\n"
                     "@!p0 ld.shared.b32 r0, [other];"),
             Status::Race,
             {"warp 1 reads", "`@!p0 ld.shared.b32 r0, [other]` on PTX line 12",
              "warp 0 writes", "`@p0 st.shared.b32 [slot], 1` on PTX line 11"});
}

TEST(Races, AreFoundWhenTheWriteHappensToComeLast) {
  expectStop(runPair("st.shared.b32 [slot], 1; bar.sync 0;"
                     "@p0 ld.shared.b32 r0, [other];"
                     "@!p0 st.shared.b32 [slot], 2;"),
             Status::Race, {"[slot], 2"});
}

TEST(Races, AreFoundBetweenTwoWritesThatAreReadLater) {
  expectStop(runPair("st.shared.b32 [smem], warp; bar.sync 0;"
                     "ld.shared.b32 r0, [smem];"),
             Status::Race, {"offset 0"});
}

TEST(Races, AreFoundWhenTheValueIsOnlyAnAddress) {
  expectStop(runPair("@p0 st.shared.b32 [smem], slot; ld.shared.b32 r1, [smem];"
                     "ld.shared.b32 r2, [r1];"),
             Status::Race, {});
}

TEST(Races, AreNamedInPlaceOfTheFaultThatTheyCause) {
  expectStop(
      runPair("@!p0 st.shared.b32 [smem], slot; ld.shared.b32 r1, [smem];"
              "ld.shared.b32 r2, [r1];"),
      Status::Race, {"warp 0 reads", "warp 1 writes"});
  expectStop(runPair("st.shared.b32 [smem], warp; ld.shared.b32 r0, [smem];"
                     "ld.shared.b32 r2, [smem+1];"),
             Status::Fault, {"misaligned"});
}

TEST(Races, AreBlamedOnTheStoreThatMatters) {
  expectStop(runPair("st.shared.b32 [slot], 1; ld.shared.b32 r1, [other];"
                     "st.shared.b32 [slot+256], 2;"
                     "ld.shared.b32 r0, [other+256];"),
             Status::Race, {"[slot+256], 2"});
}

TEST(Races, IncludeAReadOfACopyBeforeItsWait) {
  expectStop(runPair("cp.async.ca.shared.global [slot], [in], 4; bar.sync 0;"
                     "ld.shared.b32 r0, [slot]; cp.async.wait_all;"),
             Status::Race, {"cp.async.ca"});
}

TEST(Races, IncludeACopyThatMayLandBeforeAnEarlierRead) {
  expectStop(runPair("st.shared.b32 [slot], 1; bar.sync 0;"
                     "ld.shared.b32 r0, [other];"
                     "cp.async.ca.shared.global [slot], [in], 4;"
                     "bar.sync 0; cp.async.wait_all;"),
             Status::Race, {"cp.async.ca"});
}

TEST(Conflicts, AreSettledByABarrier) {
  expectNoRace("st.shared.b32 [slot], tid; bar.sync 0;"
               "ld.shared.b32 r0, [other]; bar.sync 0;"
               "cp.async.ca.shared.global [slot], [in], 4; cp.async.wait_all;"
               "bar.sync 0; ld.shared.b32 r1, [other]; add.s32 r0, r0, r1;");
}

TEST(Conflicts, AreSettledByAFlagInGlobalMemory) {
  expectStop(Snippet({R"(setp.eq.u32 p0, warp, 0; @p0 bra wait;
    st.shared.b32 [smem], 5; st.release.gpu.global.b32 [in], 1; exit;
  wait:
    ld.acquire.gpu.global.b32 r1, [in]; setp.eq.u32 p1, r1, 0; @p1 bra wait;
    ld.shared.b32 r0, [smem]; st.global.b32 [mine], r0;)",
                      64})
                 .run(),
             Status::Finished, {});
}

TEST(Conflicts, OfEqualValuesAreHarmless) {
  expectNoRace("st.shared.b32 [smem], 5; ld.shared.b32 r0, [smem];");
}

TEST(Conflicts, OnBytesThatAreNeverUsedAreHarmless) {
  expectNoRace("st.shared.b16 [slot], 1; bar.sync 0;"
               "st.shared.b16 [slot+2], tid; ld.shared.b32 r1, [other];"
               "and.b32 r0, r1, 0xFFFF;");
}

TEST(Conflicts, DoNotAriseBetweenNeighbouringBytes) {
  expectNoRace(
      "mov.b32 r1, smem; add.s32 r1, r1, warp; st.shared.b8 [r1], warp;"
      "bar.sync 0; ld.shared.u16 r0, [smem];");
}

TEST(Conflicts, ThatAreOverwrittenAreForgotten) {
  expectNoRace("st.shared.b32 [smem], warp; bar.sync 0;"
               "@p0 st.shared.b32 [smem], 1; bar.sync 0;"
               "ld.shared.b32 r0, [smem];");
}

} // namespace
} // namespace tilefuzz::emulator
