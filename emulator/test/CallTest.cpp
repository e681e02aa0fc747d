// Launches on the host's own memory: unwritten words, source lines, prints and
// assertions.

#include "emulator/machine/AddressMap.h"
#include "emulator/test/Snippet.h"

#include <gmock/gmock.h>

namespace tilefuzz::emulator {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::Pair;

class HostMemory : public testing::Test {
protected:
  Words in = Words(32, unwrittenWord), out = Words(32, unwrittenWord);

  Outcome run(const Snippet &snippet) {
    Call call;
    for (auto [name, words] : {std::pair("in", &in), std::pair("out", &out)}) {
      uint64_t address = bufferAddress(100 + call.buffers.size());
      call.arguments.push_back(bytesOf(std::vector{address}));
      call.buffers.push_back(
          {name,
           {reinterpret_cast<uint8_t *>(words->data()), 4 * words->size()},
           address,
           4,
           /*marksUnwritten=*/true});
    }
    return Kernel(snippet.artifact()).run(call, {.findsUnwritten = true});
  }
};

const std::string load = "mad.wide.u32 d0, tid, 4, in; ld.global.u32 r1, [d0];";
const std::string store = "st.global.u32 [mine], r1;";

TEST_F(HostMemory, AResultThatDependsOnUnwrittenMemoryIsReported) {
  for (const char *use :
       {"", "mul.f32 r1, r1, 0f00000000;", "max.f32 r1, r1, 0f3F800000;",
        "min.f32 r1, r1, 0fBF800000;"}) {
    out.assign(32, unwrittenWord);
    expectStop(run({load + use + store}), Status::Unwritten,
               {"of in, which nobody wrote"});
  }
  expectStop(run({"ld.shared.u32 r1, [slot];" + store}), Status::Unwritten,
             {"shared memory"});
  out.assign(32, unwrittenWord);
  expectStop(run({"red.global.add.u32 [mine], 1;"}), Status::Unwritten,
             {"of out"});
}

TEST_F(HostMemory, ReadingItIsHarmlessIfItIsDroppedOrOnlyPutBack) {
  EXPECT_EQ(run({"ld.global.u32 r1, [mine]; setp.lt.u32 p0, tid, 4; selp.b32 "
                 "r1, 5, r1, p0;" +
                 store})
                .status,
            Status::Finished);
  EXPECT_EQ(out[3], 5);
  EXPECT_EQ(out[4], unwrittenWord);
  EXPECT_EQ(run({load + "and.b32 r1, r1, 0;" + store}).status,
            Status::Finished);
  EXPECT_THAT(out, Each(0));
}

TEST_F(HostMemory, TheReportNamesTheSourceLineOfTheReadThatMatters) {
  Outcome outcome = run(
      {.body =
           ".loc 1 5 0\n ld.global.u32 r2, [in];\n.loc 1 6 0\n.loc 2 40 0\n" +
           load + "\n.loc 1 7 0\n" + store,
       .declarations =
           "\n.file 1 \"k\\303\\244.py\"\n.file 2 \"library.py\"\n"});
  ASSERT_EQ(outcome.sites.size(), 1) << outcome.message;
  EXPECT_EQ(outcome.sites[0].own.file, "library.py");
  EXPECT_EQ(outcome.sites[0].inKernel.file, "k\xC3\xA4.py");
  EXPECT_EQ(outcome.sites[0].inKernel.line, 6);
}

TEST_F(HostMemory, AFaultUndoesTheLaunchAndSaysWhetherItWasNearABuffer) {
  in.assign(32, 1);
  EXPECT_EQ(run({load + store + "st.global.u32 [mine + 4], r1;"}).place,
            Outcome::Place::Elsewhere);
  EXPECT_THAT(out, Each(unwrittenWord));
  EXPECT_EQ(run({"mov.u64 d0, 64; ld.global.u32 r1, [d0];"}).place,
            Outcome::Place::NoBuffer);
}

TEST_F(HostMemory, OnlyThePagesThatWereAccessedCountAsTouched) {
  out.resize(1 << 16);
  EXPECT_THAT(run({"st.global.u32 [mine + 20000], tid;"}).touched,
              ElementsAre(Pair(0, 0), Pair(16384, 20480)));
}

std::string textVariable(const std::string &name, const std::string &text) {
  std::string bytes;
  for (char each : text)
    bytes += std::to_string(each) + ", ";
  return ".global .align 1 .b8 " + name + "[] = {" + bytes + "0};";
}

TEST(HostCalls, PrintFormatsAsCDoesForEachThreadInOrder) {
  Result result =
      Snippet{.body =
                  R"(.local .align 8 .b8 list[32]; .param .b64 a; .param .b64 b;
      st.local.u32 [list], tid; st.local.f64 [list + 8], 0d3FF8000000000000;
      st.local.u64 [list + 16], -5; mov.u64 d0, word; st.local.u64 [list + 24], d0;
      mov.u64 d0, format; st.param.b64 [a], d0;
      mov.u64 d1, list; cvta.local.u64 d1, d1; st.param.b64 [b], d1;
      call vprintf, (a, b);)",
              .threads = 2,
              .declarations = textVariable("format", "%02x %.2f %lli%% %s\n") +
                              textVariable("word", "ok")}
          .finish();
  EXPECT_EQ(result.printed, "00 1.50 -5% ok\n01 1.50 -5% ok\n");
}

TEST(HostCalls, AFailedAssertionHasTheDriversWords) {
  Snippet snippet{.body = R"(.param .b64 a; .param .b32 n;
      mov.u64 d0, word; st.param.b64 [a], d0; st.param.b32 [n], 12;
      setp.eq.u32 p0, tid, 33; @p0 call __assertfail, (a, a, n, a, a);)",
                  .declarations = textVariable("word", "x")};
  snippet.finish();
  snippet.threads = 64;
  expectStop(
      snippet.run(), Status::Assertion,
      {"x:12: x: block: [0,0,0], thread: [33,0,0] Assertion `x` failed."});
}

} // namespace
} // namespace tilefuzz::emulator
