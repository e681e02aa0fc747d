// Both devices behind their worker. The GPU's tests are skipped without one.

#include "harness/devices/Device.h"

#include "program/Error.h"

#include <gmock/gmock.h>

namespace tilefuzz::harness {
namespace {

using program::Memory;
using program::Verdict;

/// Runs `body` with %p at byte `offset` of the buffer.
program::Artifact kernel(const std::string &body = "st.global.u8 [%p], 7;") {
  return {.ptx = R"(.version 8.0
.target sm_80
.address_size 64
.visible .entry poke(.param .u64 buffer, .param .u64 offset) {
  .reg .b64 %p, %o;
  .reg .b32 %r;
  ld.param.u64 %p, [buffer];
  ld.param.u64 %o, [offset];
  add.s64 %p, %p, %o;
  )" + body + "\n  ret;\n}\n",
          .entry = "poke",
          .arch = 80,
          .arguments = {{program::Argument::Kind::Buffer, 0},
                        {program::Argument::Kind::Scalar, 1}}};
}

Memory at(uint8_t offset) { return {{0, 0, 0, 0}, {offset}}; }

class EachDevice : public testing::TestWithParam<Device::Kind> {
protected:
  std::optional<Device> device;

  void SetUp() override {
    try {
      device.emplace(GetParam());
    } catch (const EnvironmentError &error) {
      GTEST_SKIP() << error.what();
    }
  }
};

TEST_P(EachDevice, RunsOnceForEachInput) {
  Execution execution = device->run(kernel(), {at(0), at(3)});
  EXPECT_FALSE(execution.failure);
  EXPECT_EQ(execution.outputs,
            std::vector<Memory>({{{7, 0, 0, 0}, {0}}, {{0, 0, 0, 7}, {3}}}));
}

TEST_P(EachDevice, AWritePastTheEndIsAFault) {
  Execution execution = device->run(kernel(), {at(0), at(4)});
  EXPECT_EQ(execution.failure.value().verdict, Verdict::Fault);
  EXPECT_EQ(execution.outputs.size(), 1U);
}

TEST_P(EachDevice, WorksAgainAfterAnIllegalAccess) {
  Execution misaligned = device->run(kernel("st.global.u32 [%p], 7;"), {at(1)});
  EXPECT_EQ(misaligned.failure.value().verdict, Verdict::Fault);
  EXPECT_EQ(device->run(kernel(), {at(1)}).outputs.at(0)[0][1], 7);
}

INSTANTIATE_TEST_SUITE_P(, EachDevice,
                         testing::Values(Device::Kind::Emulator,
                                         Device::Kind::Gpu),
                         [](const auto &run) {
                           return run.param == Device::Kind::Gpu ? "Gpu"
                                                                 : "Emulator";
                         });

TEST(Emulator, AnUnknownInstructionIsNamedAndIsNoFinding) {
  Failure failure = Device(Device::Kind::Emulator)
                        .run(kernel("frobnicate.b32 %r, 1;"), {at(0)})
                        .failure.value();
  EXPECT_EQ(failure.verdict, Verdict::Inconclusive);
  EXPECT_THAT(failure.message, testing::HasSubstr("frobnicate"));
}

} // namespace
} // namespace tilefuzz::harness
