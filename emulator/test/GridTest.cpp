// What blocks do to each other through global memory, on one thread and on
// many.

#include "emulator/test/Snippet.h"

#include <gmock/gmock.h>

namespace tilefuzz::emulator {
namespace {

using testing::Each;
using testing::ElementsAre;

/// One thread in each block, whose index is in `r0`.
Snippet grid(uint32_t blocks, const std::string &body, size_t words = 4) {
  return {.body = "mov.u32 r0, %ctaid.x; setp.eq.u32 p0, r0, 0;" + body,
          .threads = 1,
          .outputBytes = 4 * words,
          .blocks = blocks};
}

const std::string increment =
    "ld.global.u32 r1, [out]; add.u32 r1, r1, 1; st.global.u32 [out], r1;";
const std::string lock = "again: atom.global.cas.b32 r2, [out + 4], 0, 1;"
                         "setp.ne.u32 p1, r2, 0; @p1 bra again;";

TEST(BetweenBlocks, ASumWithoutAtomicsIsARaceThoughEveryOrderGivesTheSame) {
  expectStop(grid(2, increment).run(), Status::Race,
             {"offset 0 of buffer 1", "block (1, 0, 0)", "block (0, 0, 0)"});
}

TEST(BetweenBlocks, ALockOrAnAtomicOrdersThem) {
  for (const char *unlock : {"atom.global.exch.b32 r3, [out + 4], 0;",
                             "st.global.u32 [out + 4], 0;"})
    EXPECT_THAT(grid(50, lock + increment + unlock).words(),
                ElementsAre(50, 0, 0, 0));
  EXPECT_EQ(grid(50, "red.global.add.u32 [out], 1;").words()[0], 50);
}

TEST(BetweenBlocks, AnAtomicWhoseResultIsUnusedOrdersNothing) {
  expectStop(grid(2, "atom.global.add.u32 r2, [out + 4], 1;" + increment +
                         "red.global.add.u32 [out + 4], 1;")
                 .run(),
             Status::Race, {"offset 0"});
}

TEST(BetweenBlocks, ClearingWhatOthersAddToIsARace) {
  expectStop(
      grid(2, "@p0 st.global.u32 [out], 5; red.global.add.u32 [out], 1;").run(),
      Status::Race, {"which writes it last"});
}

TEST(BetweenBlocks, StoresToOneAddressRaceOnlyIfTheirValuesDiffer) {
  EXPECT_EQ(grid(3, "st.global.u32 [out], 7;").words()[0], 7);
  expectStop(grid(3, "st.global.u32 [out], r0;").run(), Status::Race,
             {"what stays at byte offset 0"});
  EXPECT_EQ(
      grid(4, "mad.wide.u32 d0, r0, 1, out; st.global.u8 [d0], r0;").words()[0],
      0x03020100);
}

TEST(BetweenBlocks, AReadRacesWithALaterBlocksStoreOnlyIfItIsUsed) {
  std::string both =
      "@p0 ld.global.u32 r1, [out]; @!p0 st.global.u32 [out], 9;";
  EXPECT_EQ(grid(2, both).words()[0], 9);
  expectStop(grid(2, both + "@p0 st.global.u32 [out + 4], r1;").run(),
             Status::Race, {"what warp 0 of block (0, 0, 0) reads"});
}

TEST(BetweenWarps, OnlyABarrierOrdersAStoreToGlobalMemoryAndItsLoad) {
  auto swap = [](const std::string &between) {
    return Snippet{
        .body = "add.u32 r0, tid, 1; st.global.u32 [mine + 256], r0;" +
                between +
                "xor.b32 r1, tid, 32; mad.wide.u32 d0, r1, 4, out;"
                "ld.global.u32 r2, [d0 + 256]; st.global.u32 [mine], r2;",
        .threads = 64,
        .outputBytes = 512};
  };
  EXPECT_EQ(swap("bar.sync 0;").words()[0], 33);
  expectStop(swap("").run(), Status::Race, {"warp 0", "warp 1"});
}

/// Each block waits until `count` have come.
Snippet meeting(uint32_t blocks, uint32_t count) {
  return grid(blocks, "red.global.add.u32 [out], 1;"
                      "wait: ld.volatile.global.u32 r1, [out];"
                      "setp.lt.u32 p1, r1, " +
                          std::to_string(count) +
                          "; @p1 bra wait;"
                          "red.global.add.u32 [out + 4], 1;");
}

TEST(Waiting, BlocksThatFitTheDeviceCanWaitForEachOther) {
  EXPECT_THAT(meeting(20, 20).words(), ElementsAre(20, 20, 0, 0));
  expectStop(meeting(20, 20).run({.residentBlocks = 8}), Status::Deadlock,
             {"7 other blocks, which fill the device"});
}

TEST(Waiting, ForWhatNeverComesIsADeadlockAndALongCountIsNot) {
  expectStop(meeting(3, 4).run(), Status::Deadlock,
             {"block (0, 0, 0) and 2 other"});
  expectStop(grid(2, lock).run(), Status::Deadlock, {"block (1, 0, 0)"});
  EXPECT_EQ(grid(1, "mov.u32 r2, 0; wait: ld.volatile.global.u32 r1, [out + 4];"
                    "add.u32 r2, r2, 1; setp.lt.u32 p1, r2, 100000;"
                    "setp.eq.and.u32 p1, r1, 0, p1; @p1 bra wait; "
                    "st.global.u32 [out], r2;")
                .words()[0],
            100000);
}

/// Long enough for threads to start.
const std::string dawdle = "mov.u32 r5, 0; more: add.u32 r5, r5, 1;"
                           "setp.lt.u32 p2, r5, 1000; @p2 bra more;"
                           "mad.wide.u32 d0, r0, 4, out;";

TEST(Threads, GiveWhatOneGives) {
  Options many{.threads = 4};
  EXPECT_THAT(
      grid(400, dawdle + "st.global.u32 [d0], r5;", 400).run(many).values(),
      Each(1000));
  expectStop(grid(400, dawdle + "st.global.u32 [d0], r5;", 300).run(many),
             Status::Fault, {"block (300, 0, 0)"});
  expectStop(grid(400,
                  dawdle +
                      "setp.eq.u32 p1, r0, 399; @p1 st.global.u32 [d0 + -4], 1;"
                      "st.global.u32 [d0], r5;",
                  400)
                 .run(many),
             Status::Race, {"block (398, 0, 0)", "block (399, 0, 0)"});
}

TEST(Threads, AllStopAtAnInterrupt) {
  int asked = 0;
  Options options{.threads = 4, .isInterrupted = [&] { return ++asked > 3; }};
  EXPECT_EQ(grid(8, "spin: add.u32 r1, r1, 1; bra spin;").run(options).status,
            Status::Interrupted);
}

} // namespace
} // namespace tilefuzz::emulator
