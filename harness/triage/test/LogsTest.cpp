// The logs of real failures in corpus/upstream/logs, each with its signature.

#include "harness/targets/triton/Refusals.h"
#include "harness/triage/Signature.h"

#include <gtest/gtest.h>

namespace tilefuzz::harness {
namespace {

namespace fs = std::filesystem;

/// A native frame is an address in the pinned Triton's library.
std::string withSitePackages(llvm::StringRef log) {
  fs::path lib = fs::path(TILEFUZZ_TEST_PYTHON).parent_path() / "../lib";
  fs::path packages = listDirectory(lib).at(0) / "site-packages";
  return llvm::join(llvm::split(log, "<site-packages>"), packages.string());
}

TEST(Logs, EachGivesTheSignatureThatItIsStoredWithAndNoTwoTheSame) {
  std::set<std::string> signatures;
  for (const fs::path &file : listDirectory("corpus/upstream/logs")) {
    std::string text = readFile(file);
    auto [header, body] = llvm::StringRef(text).split("\n\n");
    std::string place = findAfter(header, "# place:").value();
    auto [stage, pass] = llvm::StringRef(place).split('/');
    std::string log = withSitePackages(body);
    Failure failure{program::Verdict::CompileError,
                    {stage.str(), pass.str()},
                    findAfter(header, "# refused:").value(),
                    log};
    readException(failure, triton::adapterPackage);
    Trial trial;
    trial.fail(failure);
    std::string signature = signatureOf(trial, {});
    EXPECT_EQ(signature, findAfter(header, "# signature:")) << file;
    EXPECT_TRUE(signatures.insert(signature).second) << file;
  }
  EXPECT_GT(signatures.size(), 20U);
}

} // namespace
} // namespace tilefuzz::harness
