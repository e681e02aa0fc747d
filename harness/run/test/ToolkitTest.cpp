// Which toolkit is taken, among ones whose ptxas only tells its release.

#include "harness/run/Toolkit.h"

#include "program/Error.h"

#include <gmock/gmock.h>

namespace tilefuzz::harness {
namespace {

namespace fs = std::filesystem;

class Toolkits : public testing::Test {
protected:
  void install(const char *variable, const std::string &release) {
    fs::path root = scratch.path() / release;
    writeFile(root / "nvvm/libdevice/libdevice.10.bc", "");
    writeFile(root / "bin/ptxas",
              "#!/bin/sh\necho Cuda compilation tools, V" + release + "\n");
    fs::permissions(root / "bin/ptxas", fs::perms::owner_all);
    set(variable, root);
  }

  void SetUp() override { set("TILEFUZZ_CUDA", ""); }

  void TearDown() override {
    for (const auto &[variable, value] : before)
      setenv(variable.c_str(), value.c_str(), 1);
  }

private:
  ScratchDirectory scratch;
  std::map<std::string, std::string> before;

  void set(const char *variable, const std::string &value) {
    const char *old = std::getenv(variable);
    before.try_emplace(variable, old ? old : "");
    setenv(variable, value.c_str(), 1);
  }
};

TEST_F(Toolkits, AChosenOneThatIsTooOldIsRefusedWithBothReleases) {
  install("TILEFUZZ_CUDA", "12.0.140");
  EXPECT_THAT([] { Toolkit(); },
              testing::ThrowsMessage<EnvironmentError>(testing::ContainsRegex(
                  "release 12.0.140, which is too old.*12.1 or later")));
}

TEST_F(Toolkits, TheSearchPassesOverOneThatIsTooOld) {
  install("CUDA_HOME", "11.8.89");
  install("CUDA_PATH", "12.1.66");
  EXPECT_EQ(Toolkit().version(), "12.1.66");
}

} // namespace
} // namespace tilefuzz::harness
