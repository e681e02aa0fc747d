// The kernel around a snippet.

#include "emulator/test/Snippet.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace tilefuzz::emulator {

Snippet Snippet::without(std::string_view statement) const {
  Snippet shorter = *this;
  shorter.body.erase(body.rfind(statement), statement.size());
  return shorter;
}

program::Artifact Snippet::artifact() const {
  using enum program::Argument::Kind;
  std::string ptx = R"(.version 8.7
.target sm_90a
.address_size 64
.extern .shared .align 1024 .b8 smem[];)" +
                    declarations + R"(
.visible .entry k(.param .u64 .ptr .global .align 1 first, .param .u64 second) {
  .reg .pred p<8>; .reg .b16 h<8>; .reg .b32 r<64>, tid, lane, warp, slot;
  .reg .b64 d<32>, in, out, mine; ld.param.u64 in, [first];
  ld.param.u64 out, [second]; mov.u32 tid, %tid.x; mov.u32 lane, %laneid;
  shr.u32 warp, tid, 5; mad.wide.u32 mine, tid, 4, out; )" +
                    "mov.u32 slot, smem; mad.lo.u32 slot, tid, 4, slot;\n" +
                    body + "\n  ret;\n}\n";
  return {.ptx = ptx,
          .entry = "k",
          .arch = arch,
          .arguments = {{Buffer, 0}, {Buffer, 1}},
          .grid = {blocks, 1, 1},
          .cluster = cluster,
          .threads = threads,
          .sharedBytes = sharedBytes};
}

Result Snippet::run(const Options &options) const {
  program::Memory memory = {
      input, program::Bytes(outputBytes ? outputBytes : threads * 4)};
  Kernel kernel(artifact(), fuse);
  Outcome outcome = kernel.run(memory, options);
  return {outcome, memory[1], kernel.isApproximate()};
}

Result Snippet::finish() const {
  Result result = run();
  EXPECT_EQ(result.status, Status::Finished) << result.message;
  return result;
}

std::vector<uint64_t> mapThrough(std::string_view code,
                                 std::vector<uint64_t> inputs) {
  size_t count = inputs.size();
  uint32_t blocks = (count + 31) / 32;
  inputs.resize(size_t{blocks} * 32);
  Snippet snippet{.body = fmt::format(R"(
    mov.u32 r9, %ctaid.x; mad.lo.u32 r9, r9, 32, tid;
    mad.wide.u32 in, r9, 8, in; mad.wide.u32 out, r9, 8, out;
    ld.global.b64 d1, [in]; cvt.u32.u64 r1, d1; cvt.u16.u64 h1, d1;
    mov.pred p0, 0; mov.b16 h0, 0; mov.b32 r0, 0; mov.b64 d0, 0;
    {};
    selp.b64 d9, 1, d0, p0; cvt.u64.u16 d8, h0; or.b64 d9, d9, d8;
    cvt.u64.u32 d8, r0; or.b64 d9, d9, d8; st.global.b64 [out], d9;)",
                                      code),
                  .input = bytesOf(inputs),
                  .outputBytes = inputs.size() * 8,
                  .sharedBytes = 0,
                  .blocks = blocks};
  std::vector<uint64_t> results = snippet.finish().values<uint64_t>();
  results.resize(count);
  return results;
}

void expectResults(std::initializer_list<Example> examples) {
  for (const Example &example : examples)
    EXPECT_EQ(fmt::format("{:#x}", mapThrough(example.code, {0})[0]),
              fmt::format("{:#x}", example.expected))
        << example.code;
}

void expectStop(const Outcome &outcome, Status status,
                std::initializer_list<const char *> parts) {
  EXPECT_EQ(outcome.status, status) << outcome.message;
  for (const char *part : parts)
    EXPECT_THAT(outcome.message, testing::HasSubstr(part));
}

} // namespace tilefuzz::emulator
