// Artifacts as JSON.

#include "program/ArtifactJson.h"

#include <gmock/gmock.h>

namespace tilefuzz::program {
namespace {

const Artifact sample = {.ptx = ".version 8.0\n",
                         .cubin = {0, 255, 127, 128},
                         .entry = "kernel",
                         .arch = 89,
                         .arguments = {{Argument::Kind::Scalar, 1},
                                       {Argument::Kind::Buffer, 0},
                                       {Argument::Kind::Scratch, 0, 64}},
                         .grid = {2, 3, 4},
                         .cluster = 2,
                         .threads = 64,
                         .sharedBytes = 512};

TEST(ArtifactJson, ReadsWhatItWrote) {
  Artifact read;
  llvm::json::Path::Root root;
  ASSERT_TRUE(fromJSON(toJSON(sample), read, root));
  EXPECT_EQ(read, sample);
}

TEST(ArtifactJson, AClusterMustDivideTheGrid) {
  for (int cluster : {0, 4}) {
    llvm::json::Value value = toJSON(sample);
    (*value.getAsObject())["cluster"] = cluster;
    Artifact read;
    llvm::json::Path::Root root;
    ASSERT_FALSE(fromJSON(value, read, root));
    EXPECT_THAT(llvm::toString(root.getError()), testing::HasSubstr("divisor"));
  }
}

TEST(ArtifactJson, NamesTheFieldThatIsWrong) {
  for (const char *field :
       {"cubin", "arch", "grid", "cluster", "threads", "arguments"}) {
    llvm::json::Value value = toJSON(sample);
    (*value.getAsObject())[field] = "?";
    Artifact read;
    llvm::json::Path::Root root;
    ASSERT_FALSE(fromJSON(value, read, root));
    EXPECT_THAT(llvm::toString(root.getError()), testing::HasSubstr(field));
  }
}

} // namespace
} // namespace tilefuzz::program
