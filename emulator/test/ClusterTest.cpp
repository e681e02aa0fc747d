// Blocks that share their memory, and what must order them.

#include "emulator/test/Snippet.h"

#include <gtest/gtest.h>

namespace tilefuzz::emulator {
namespace {

const std::string meet =
    "barrier.cluster.arrive.aligned; barrier.cluster.wait.aligned;";

/// Two clusters of two blocks. `peer` is the other block's `slot`, `p0` holds
/// in lane 0 and `p1` in rank 1, and `r0` is the output.
Snippet pairs(const std::string &body) {
  return {.body = R"(.reg .b32 rank, peer, id; mov.u32 rank, %cluster_ctarank;
    mov.u32 id, %ctaid.x; xor.b32 r1, rank, 1; mapa.shared::cluster.u32 peer, slot, r1;
    setp.eq.u32 p0, lane, 0; setp.eq.u32 p1, rank, 1; mad.wide.u32 mine, id, 128, mine;)" +
                  body + "st.global.b32 [mine], r0;",
          .outputBytes = 512,
          .blocks = 4,
          .cluster = 2};
}

Words ofEachBlock(const Words &values) {
  return tabulate(128, [&](uint32_t i) { return values[i / 32]; });
}

const std::string swap =
    "st.shared.b32 [slot], id;" + meet + "ld.shared::cluster.b32 r0, [peer];";

TEST(Clusters, NumberTheirBlocks) {
  EXPECT_EQ(pairs(R"(mov.u32 r0, %clusterid.x; mad.lo.u32 r0, r0, 10, rank;
    mov.u32 r1, %nclusterid.x; mad.lo.u32 r0, r1, 100, r0;)")
                .words(),
            ofEachBlock({200, 201, 210, 211}));
}

TEST(Clusters, ReadEachOthersSharedMemory) {
  EXPECT_EQ(pairs(swap + meet).words(), ofEachBlock({1, 0, 3, 2}));
}

TEST(Clusters, HaveTheirRankInTheTopByteOfASharedAddress) {
  EXPECT_EQ(pairs("xor.b32 peer, slot, 0x1000000;" + swap + meet).words(),
            ofEachBlock({1, 0, 3, 2}));
  expectStop(pairs("mapa.shared::cluster.u32 peer, slot, 2;" + swap).run(),
             Status::Fault, {"out of bounds"});
}

TEST(Clusters, RaceWhenOnlyEachBlockHasABarrier) {
  expectStop(pairs("st.shared.b32 [slot], id; bar.sync 0; "
                   "ld.shared::cluster.b32 r0, [peer];" +
                   meet)
                 .run(),
             Status::Race,
             {"of cluster rank", "ld.shared::cluster", "st.shared.b32",
              "\"barrier.cluster\""});
}

TEST(Clusters, RaceOnAValueThatSeveralWarpsStore) {
  auto run = [](const std::string &between) {
    Snippet snippet = pairs(
        R"(mov.u32 slot, smem; mapa.shared::cluster.u32 peer, slot, r1;
    st.shared.b32 [slot], 9;)" +
        meet + "st.shared::cluster.b32 [peer], id;" + between +
        "ld.shared.b32 r0, [slot];" + meet +
        "setp.ne.u32 p2, warp, 0; @p2 exit;");
    snippet.threads = 64;
    return snippet.run();
  };
  expectStop(run("bar.sync 0; bar.sync 0;"), Status::Race,
             {"ld.shared.b32", "st.shared::cluster"});
  expectStop(run(meet), Status::Finished, {});
}

TEST(Clusters, OrderOnlyWhatCameBeforeTheArrival) {
  expectStop(
      pairs(
          R"(barrier.cluster.arrive; st.shared.b32 [slot], id; barrier.cluster.wait;
    ld.shared::cluster.b32 r0, [peer];)" +
          meet)
          .run(),
      Status::Race, {"st.shared.b32"});
}

TEST(Clusters, MustOutliveTheirPeersAccesses) {
  expectStop(pairs(swap).run(), Status::Race,
             {"may have ended", "ld.shared::cluster"});
}

TEST(Clusters, DeadlockOnAWaitWithoutAnArrival) {
  expectStop(
      pairs("@p1 barrier.cluster.arrive; barrier.cluster.wait;").run(),
      Status::Deadlock,
      {"the cluster of block (0, 0, 0)", "warp 0 of block (1, 0, 0) is at"});
}

const std::string initialise = R"(@p0 mbarrier.init.shared.b64 [smem+512], 1;
  @p0 mbarrier.arrive.expect_tx.shared.b64 _, [smem+512], 128;)";
const std::string send = R"(mapa.shared::cluster.u32 r2, smem+512, r1;
  st.async.shared::cluster.mbarrier::complete_tx::bytes.b32 [peer], id, [r2];)";
const std::string await =
    "mbarrier.try_wait.parity.shared.b64 p2, [smem+512], 0;";

TEST(Clusters, SendValuesThroughAnMBarrier) {
  Snippet snippet = pairs(initialise + meet + send + await +
                          "ld.shared.b32 r0, [slot];" + meet);
  EXPECT_EQ(snippet.words(), ofEachBlock({1, 0, 3, 2}));
  expectStop(snippet.without(await).run(), Status::Race, {"st.async"});
}

TEST(MBarriers, NeedABarrierAfterTheirStartAndBeforeTheirEnd) {
  Snippet snippet{R"(setp.eq.u32 p0, tid, 0; setp.eq.u32 p1, tid, 32;
    @p0 mbarrier.init.shared.b64 [smem], 1; bar.sync 0;
    @p0 mbarrier.arrive.shared.b64 _, [smem];
    mbarrier.try_wait.parity.shared.b64 p2, [smem], 0; bar.sync 1;
    @p1 mbarrier.inval.shared.b64 [smem];)",
                  64};
  expectStop(snippet.run(), Status::Finished, {});
  expectStop(snippet.without("bar.sync 0;").run(), Status::Race,
             {"mbarrier.init", "mbarrier.try_wait"});
  snippet.threads = 96;
  snippet.body += "bar.sync 2;";
  snippet.body.insert(snippet.body.find("mbarrier.try_wait"),
                      "@p1 nanosleep.u32 1;");
  expectStop(snippet.without("bar.sync 1;").run(), Status::Race,
             {"mbarrier.inval", "mbarrier.try_wait"});
}

TEST(MBarriers, MayNotEndTwoPhasesBeforeAWarpHasSeenTheFirst) {
  // Warp 1 ends both phases, and warp 0 only watches.
  Snippet snippet{R"(mov.u32 r1, %tid.x; setp.eq.u32 p0, r1, 32;
    @p0 mbarrier.init.shared.b64 [smem], 1; bar.sync 0;
    @p0 mbarrier.arrive.shared.b64 _, [smem]; bar.sync 1;
    mbarrier.try_wait.parity.shared.b64 p2, [smem], 0; bar.sync 2;
    nanosleep.u32 1; @p0 mbarrier.arrive.shared.b64 _, [smem];)",
                  64};
  expectStop(snippet.run(), Status::Finished, {});
  expectStop(snippet.without("bar.sync 2;").run(), Status::Race,
             {"next phase", "mbarrier.try_wait"});
}

TEST(Clusters, MustFitTheKernelAndTheGrid) {
  Snippet odd = pairs("");
  odd.blocks = 3;
  expectStop(odd.run(), Status::Fault, {"clusters of 2 blocks"});
}

TEST(Clusters, TakeOverThoseThatHaveNotStarted) {
  // Each block that runs adds 1 to its own word, and 100 to those it cancels.
  Snippet snippet{
      R"(.reg .b128 answer; mov.u32 r1, %ctaid.x; mov.b32 r2, 1; mov.b32 r3, 0;
    mbarrier.init.shared.b64 [smem+16], 1;
  work:
    mad.wide.u32 d0, r1, 4, out; red.global.add.u32 [d0], r2; mov.b32 r2, 100;
    mbarrier.arrive.expect_tx.shared.b64 _, [smem+16], 16;
    clusterlaunchcontrol.try_cancel.async.shared::cta.mbarrier::complete_tx::bytes.b128 [smem], [smem+16];
    mbarrier.try_wait.parity.shared.b64 p0, [smem+16], r3; xor.b32 r3, r3, 1;
    ld.shared.v2.b64 {d1, d2}, [smem]; mov.b128 answer, {d1, d2}; fence.proxy.async;
    clusterlaunchcontrol.query_cancel.is_canceled.pred.b128 p1, answer;
    clusterlaunchcontrol.query_cancel.get_first_ctaid::x.b32.b128 r1, answer;
    @p1 bra work;)",
      1};
  snippet.blocks = 5;
  snippet.outputBytes = 20;
  EXPECT_EQ(snippet.run().values(), (Words{1, 1, 100, 100, 100}));
}

} // namespace
} // namespace tilefuzz::emulator
