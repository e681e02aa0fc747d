// Which descriptors a launcher can make, and how files say so.

#include "program/HostDescriptors.h"

#include "program/ArtifactJson.h"
#include "program/Error.h"
#include "program/Text.h"

#include <gmock/gmock.h>

namespace tilefuzz::program {
namespace {

using Kind = Argument::Kind;

const std::vector<Argument> passed = {
    {.kind = Kind::TensorMap, .offset = 32, .box = {{8}}},
    {Kind::Scalar, 1},
    {.kind = Kind::Constant, .value = 1}};

TEST(HostDescriptors, NeedOperandsThatAreKnownBeforeTheLaunch) {
  Program program = parse(R"(tile 2
    buffer p : f32[64] = 0
    scalar n : i32 = 32
    eight = const 8 : i32
    later = addptr p, eight
    known = descriptor later shape(n) strides(1) host : desc<f32>[8]
    unasked = descriptor p shape(n) strides(1) : desc<f32>[8]
    more = add n, eight
    computed = descriptor p shape(more) strides(1) host : desc<f32>[8]
    for i from 0 to n step 1 {
      inner = descriptor p shape(n) strides(1) host : desc<f32>[8]
    })");
  std::vector<HostDescriptor> found = hostDescriptors(program);
  ASSERT_EQ(found.size(), 1);
  EXPECT_EQ(program.values[found[0].value].name, "known");
  EXPECT_EQ(found[0].arguments, passed);
}

TEST(HostDescriptors, AnArtifactKeepsItsMapsAndNeedsTheirSizes) {
  Artifact artifact{.arch = 90, .arguments = passed}, back;
  artifact.arguments[0].box = {{8}, 7, 4, 1};
  llvm::json::Path::Root root;
  ASSERT_TRUE(fromJSON(toJSON(artifact), back, root));
  EXPECT_EQ(back, artifact);
  artifact.arguments.pop_back();
  EXPECT_FALSE(fromJSON(toJSON(artifact), back, root));
  llvm::consumeError(root.getError());
}

TEST(HostDescriptors, ASourceNamesTheWindowOfEachAndThenItsSizes) {
  auto withArguments = [](const std::string &arguments) {
    return "tile 2\nlaunch grid(1) warps(4) stages(1)\n"
           "buffer p : f32[64] = 0\nscalar n : i32 = 1\n\n"
           "source ttir ops(0) arguments(" +
           arguments + ")\n| x\n";
  };
  std::string text = withArguments("p offset(16) window(8), n, n");
  EXPECT_EQ(print(parse(text)), text);
  EXPECT_THROW(parse(withArguments("p window(8), n")), InputError);
  EXPECT_THROW(parse(withArguments("p window(8), n, p")), InputError);
}

} // namespace
} // namespace tilefuzz::program
