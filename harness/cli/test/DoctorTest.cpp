// What `doctor` says of each way in which a machine can be broken.

#include "harness/cli/test/CommandLine.h"

namespace tilefuzz::harness {
namespace {

using testing::HasSubstr;
using testing::Not;

class Doctor : public CommandLine {
protected:
  /// It must fail `check`, no later one, and give the advice.
  static void expectFailure(const Output &run, const std::string &check,
                            const std::string &advice) {
    EXPECT_EQ(run.status, 3);
    auto [before, after] = llvm::StringRef(run.out).split("failed  " + check);
    EXPECT_THAT(after.str(), HasSubstr(advice)) << run.out;
    EXPECT_THAT(before.str() + after.str(), Not(HasSubstr("failed  ")));
  }
};

TEST_F(Doctor, NamesTheFilesThatAnInstallationLacks) {
  expectFailure(tilefuzz({"doctor"}, {"TILEFUZZ_BIN=" + path("bin")}), "files",
                path("bin/tilefuzz-device"));
}

TEST_F(Doctor, BlamesAMissingTemporaryFolderOnlyOnce) {
  expectFailure(tilefuzz({"doctor"}, {"TMPDIR=" + path("none")}), "scratch",
                "set TMPDIR");
}

TEST_F(Doctor, SaysHowToFetchTheToolkit) {
  expectFailure(tilefuzz({"doctor"}, {"TILEFUZZ_CUDA=" + path("none")}),
                "toolkit", "unset TILEFUZZ_CUDA; ");
}

TEST_F(Doctor, OffersTheEmulatorInPlaceOfAGpu) {
  expectFailure(
      tilefuzz({"doctor", "--device", "gpu"}, {"CUDA_VISIBLE_DEVICES="}), "gpu",
      "--device emulator");
}

TEST_F(Doctor, SaysHowToNameAPython) {
  expectFailure(tilefuzz({"doctor", "--target", "triton:" + path("python")}),
                "target", "--target triton:/path/to/python");
}

TEST_F(Doctor, PointsASilentAdapterToTheProtocol) {
  expectFailure(tilefuzz({"doctor", "--target", "exec:true"}), "target",
                "docs/protocol.md");
}

} // namespace
} // namespace tilefuzz::harness
