// A machine that cannot do the work ends a campaign with status 3, and neither
// with findings nor with a clean bill.

#include "harness/cli/test/CommandLine.h"
#include "harness/run/SavedArtifact.h"

#include <fmt/format.h>

namespace tilefuzz::harness {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using Words = std::vector<std::string>;

class BrokenMachine : public CommandLine {
protected:
  void expectCampaignToStop(const Words &prefix, const std::string &cause,
                            Words words = {}) const {
    ScratchDirectory out;
    words.insert(words.begin(), {"fuzz", "--count", "20", "--seed", "1", "-j",
                                 "1", "--out", out.path()});
    Output run = tilefuzz(words, prefix);
    EXPECT_EQ(run.status, 3) << run.out << run.err;
    EXPECT_THAT(run.err, HasSubstr(cause));
    EXPECT_THAT(listDirectory(out.path() / "findings"), testing::IsEmpty());
  }

  /// The real toolkit, but for a ptxas that runs `trouble` before it assembles.
  Words toolkitWith(const std::string &trouble) const {
    llvm::json::Object run = tilefuzz({"run", smallCase, "--json"}).json();
    fs::path real = run.getObject("setup")
                        ->getObject("identity")
                        ->getString("ptxas")
                        ->str();
    fs::path root = path("cuda");
    writeFile(root / "bin/ptxas",
              fmt::format("#!/bin/sh\n[ \"$1\" = --version ] || {{ {}; }}\n"
                          "exec '{}' \"$@\"\n",
                          trouble, real.string()));
    fs::permissions(root / "bin/ptxas", fs::perms::owner_all);
    fs::create_symlink(real.parent_path() / "../nvvm", root / "nvvm");
    return {"TILEFUZZ_CUDA=" + root.string()};
  }

  static Words gpuWith(const std::string &trouble) {
    return {"MOCK_GPU_TROUBLE=" + trouble,
            "LD_LIBRARY_PATH=" + (binaryDirectory() / "../test/mock").string()};
  }
};

TEST_F(BrokenMachine, NoPtxasStopsACampaign) {
  expectCampaignToStop({"TILEFUZZ_CUDA=" + path("none")},
                       "ptxas and libdevice");
}

TEST_F(BrokenMachine, APtxasThatAlwaysFailsStopsACampaign) {
  expectCampaignToStop(toolkitWith("echo no licence; exit 1"),
                       "cannot assemble an empty kernel: no licence; set");
}

TEST_F(BrokenMachine, APtxasThatIsKilledFromItsSecondRunOnStopsACampaign) {
  expectCampaignToStop(toolkitWith(R"(mkdir "$0.ran" || kill -KILL $$)"),
                       "cannot assemble an empty kernel");
}

TEST_F(BrokenMachine, APtxasThatFailsOnlyOnRealKernelsIsStillAFinding) {
  Output run = tilefuzz(
      {"compile", smallCase, "--emit", "cubin", "-o", path("cubin")},
      toolkitWith(R"(case "$*" in *kernel.ptx*) kill -SEGV $$; esac)"));
  EXPECT_EQ(run.status, 1) << run.err;
}

TEST_F(BrokenMachine, APtxasThatIsTooOldForAnArtifactIsNoCompileError) {
  std::string file = path("a.artifact.json");
  tilefuzz({"compile", smallCase, "--emit", "artifact", "-o", file});
  SavedArtifact saved = SavedArtifact::load(file);
  std::string &ptx = saved.artifact.ptx;
  ptx.insert(ptx.find_first_of("0123456789", ptx.find(".version")), "9");
  saved.artifact.cubin.clear();
  writeFile(file, saved.render());
  Output run = tilefuzz({"replay", file, "--device", "gpu"}, gpuWith(""));
  EXPECT_EQ(run.status, 3) << run.out;
  EXPECT_THAT(run.err, HasSubstr("ptxas is too old for the artifact's PTX"));
}

TEST_F(BrokenMachine, AGpuOnWhichEveryLaunchFaultsStopsACampaign) {
  expectCampaignToStop(gpuWith("faults"), "fails even a trivial kernel");
}

TEST_F(BrokenMachine, AGpuWithNoFreeMemoryStopsACampaign) {
  expectCampaignToStop(gpuWith("full"), "cannot allocate GPU memory");
}

TEST_F(BrokenMachine, AGpuWithTooLittleMemoryToLaunchStopsACampaign) {
  expectCampaignToStop(gpuWith("crowded"), "other processes hold");
}

TEST_F(BrokenMachine, APythonThatCannotImportTritonStopsACampaign) {
  writeFile(path("triton.py"), "raise ImportError('half installed')\n");
  expectCampaignToStop({"PYTHONPATH=" + path("")},
                       "cannot import Triton (half installed)",
                       {"--target", "triton"});
}

TEST_F(BrokenMachine, AFullTmpdirStopsACampaign) {
  fs::create_directories(path("tmp"));
  Words smallTmpdir = {
      "TMPDIR=" + path("tmp"),
      "unshare",
      "--map-root-user",
      "--mount",
      "sh",
      "-c",
      R"(mount -t tmpfs -o size=8k none "$TMPDIR" && exec "$@")",
      "sh"};
  if (tilefuzz({"--version"}, smallTmpdir).status != 0)
    GTEST_SKIP() << "a small file system needs a mount namespace";
  expectCampaignToStop(smallTmpdir, "is full");
}

} // namespace
} // namespace tilefuzz::harness
