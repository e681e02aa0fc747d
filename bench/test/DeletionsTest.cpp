// Which statements can be deleted, and what is left of them.

#include "bench/Deletions.h"

#include <gtest/gtest.h>

namespace tilefuzz::bench {
namespace {

TEST(Deletions, KeepTheGuardAndTheLines) {
  std::string ptx =
      "// bar.sync 0;\n\tbar.warp.sync -1;\n\t@%p1 bar.sync \t0;\n";
  std::vector<Deletion> found = findDeletions(ptx);
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found[0].line, 3U);
  EXPECT_EQ(found[0].applyTo(ptx),
            "// bar.sync 0;\n\tbar.warp.sync -1;\n\t@%p1 fence.proxy.alias;\n");
}

TEST(Deletions, LetAWaitOnAnMBarrierSucceedAtOnce) {
  std::string ptx = "\tmbarrier.try_wait.parity.shared.b64 done, [%r1], %r2;";
  EXPECT_EQ(findDeletions(ptx).at(0).applyTo(ptx), "\tmov.pred done, 1;");
}

} // namespace
} // namespace tilefuzz::bench
