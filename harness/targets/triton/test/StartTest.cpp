// What a real Triton's start keeps from an earlier one, and what it does not.

#include "harness/targets/Registry.h"
#include "harness/targets/triton/test/PatchedPython.h"
#include "program/Error.h"
#include "program/Text.h"

#include <gmock/gmock.h>

namespace tilefuzz::harness::triton {
namespace {

using testing::HasSubstr;

TEST(TritonStart, ProbesRunOnceButForTheOneThatFails) {
  ScratchDirectory scratch;
  std::filesystem::path log = scratch.path() / "compiles";
  std::string python = patchedPython(scratch, fmt::format(R"(
import triton
def logged(*args, compile=triton.compile, **kwargs):
    with open("{}", "a") as log:
        log.write("x")
    return compile(*args, **kwargs)
triton.compile = logged
del tl.gather)",
                                                          log.string()));
  TargetInfo first = openTarget({"triton:" + python, 80})->info();
  EXPECT_GT(readFile(log).size(), 20);
  writeFile(log, "");
  TargetInfo second = openTarget({"triton:" + python, 80})->info();
  EXPECT_EQ(readFile(log), "x");
  EXPECT_EQ(second.unsupported, first.unsupported);
  EXPECT_TRUE(second.unsupported.contains("f8e4m3"));
  EXPECT_EQ(second.failedProbes.size(), 1);
}

TEST(TritonStart, AForkedWorkerNoticesThatTheSourcesHaveChanged) {
  ScratchDirectory scratch;
  std::filesystem::path source = scratch.path() / "triton/language/core.py";
  writeFile(source, "");
  // The adapter takes this folder for Triton's.
  std::string python = patchedPython(
      scratch, fmt::format(R"(sys.modules["triton"].__file__ = "{}")",
                           (scratch.path() / "triton/__init__.py").string()));
  auto target =
      openTarget({.spec = "triton:" + python, .arch = 90, .onlySources = true});
  auto compileAfresh = [&] {
    target->refresh();
    return target->compile(program::parse("tile 1\n"), {.assemble = false});
  };
  EXPECT_FALSE(compileAfresh().failure);
  EXPECT_FALSE(compileAfresh().failure);
  writeFile(source, "# Edited.");
  EXPECT_THAT(compileAfresh, testing::ThrowsMessage<EnvironmentError>(
                                 HasSubstr("python_sources")));
}

} // namespace
} // namespace tilefuzz::harness::triton
