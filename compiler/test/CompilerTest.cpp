// What Compiler.h promises its callers.

#include "compiler/test/Fixture.h"
#include "program/Error.h"
#include "program/Text.h"

namespace tilefuzz::compiler {
namespace {

using testing::HasSubstr;

program::Program fieldCase() {
  return program::parseFile("corpus/field/masked-where-inf-dot.tile");
}

TEST(Compiler, NamesTheNewestTargetThatItsPtxasReadsAndItsGpuRuns) {
  for (auto [arch, ptx, header] :
       {std::tuple{75, 90, ".version 8.4\n.target sm_75\n"},
        {88, 88, ".version 8.4\n.target sm_87\n"},
        {90, 81, ".version 8.1\n.target sm_90\n"},
        {110, 90, ".version 9.0\n.target sm_110\n"},
        {120, 90, ".version 8.7\n.target sm_120\n"},
        {120, 84, ".version 8.4\n.target sm_90\n"},
        {130, 90, ".version 8.8\n.target sm_121\n"}}) {
    Options options = optionsFor(arch);
    options.ptxVersion = ptx;
    program::Artifact artifact =
        Compiler(options).compile(parseStatements("")).artifact;
    EXPECT_THAT(artifact.ptx, HasSubstr(header));
    EXPECT_EQ(artifact.arch, arch);
  }
}

TEST(Compiler, GivesTheSamePtxWhateverItCompiledBefore) {
  Compiler compiler(optionsFor(90));
  std::string first = compiler.compile(fieldCase()).artifact.ptx;
  compiler.compile(program::parseFile("corpus/field/fp8-widen-scale.tile"));
  EXPECT_THAT(first, HasSubstr("mma.sync.aligned.m16n8k16"));
  EXPECT_EQ(compiler.compile(fieldCase()).artifact.ptx, first);
}

TEST(Compiler, DescribesTheLaunch) {
  using Kind = program::Argument::Kind;
  program::Artifact artifact =
      Compiler(optionsFor(89))
          .compile(parseStatements("launch grid(2, 3) warps(8)\n"
                                   "scalar x : i8 = 1\nbuffer out : i8[1]\n"))
          .artifact;
  EXPECT_THAT(artifact.ptx, HasSubstr(".entry " + artifact.entry));
  EXPECT_EQ(artifact.arch, 89);
  EXPECT_THAT(artifact.grid, testing::ElementsAre(2, 3, 1));
  EXPECT_EQ(artifact.threads, 256U);
  EXPECT_EQ(artifact.sharedBytes, 0U);
  EXPECT_EQ(artifact.arguments, (std::vector<program::Argument>{
                                    {Kind::Scalar, 0}, {Kind::Buffer, 1}}));
}

TEST(Compiler, AnnouncesItsStagesInOrder) {
  std::vector<std::string> stages, passes;
  Options options = optionsFor(90);
  options.onStage = [&](std::string_view stage, std::string_view pass) {
    if (stages.empty() || stages.back() != stage)
      stages.emplace_back(stage);
    passes.emplace_back(pass);
  };
  Compiler(options).compile(fieldCase());
  EXPECT_THAT(stages, testing::ElementsAre("tile", "layout", "llvm", "ptx"));
  EXPECT_THAT(passes, testing::Contains("tile-insert-barriers"));
}

TEST(Compiler, KeepsOnlyTheTextsThatWereAskedFor) {
  using testing::Pair;
  EXPECT_THAT(
      Compiler(optionsFor(90)).compile(fieldCase(), {"layout", "llvm"}).texts,
      testing::ElementsAre(Pair("layout", HasSubstr("#layout = #tile.layout")),
                           Pair("llvm", HasSubstr("ptx_kernel"))));
}

TEST(Compiler, RefusesAProductWhoseOneColumnOutgrowsSharedMemory) {
  Result result =
      Compiler(optionsFor(89)).compile(parseStatements(R"(buffer out : f64[1]
a = const 1 : f64[16384, 1]
b = const 2 : f64[1, 1]
c = dot a, b, a
to = splat out : ptr<f64>[16384, 1]
store to, c
)"));
  EXPECT_EQ(result.status, Result::Status::Resources);
  EXPECT_THAT(result.message, HasSubstr("shared memory"));
}

TEST(Compiler, PipelinesNothingIntoTheRoomThatALargeDotNeeds) {
  Result result = Compiler(optionsFor(89)).compile(parseStatements(R"(
launch grid(1) warps(16)
buffer x : f32[65536] = whole(seed 1, -3, 3)
buffer out : f32[16384]
scalar n : i32 = 2
r = range : i32[4096]
xs = splat x : ptr<f32>[4096]
z = const 0 : f32[16384, 1]
s = for i from 0 to n step 1 stages(3) carry(a = z) {
  k = const 4096 : i32
  q = mul i, k
  qs = splat q : i32[4096]
  o = add qs, r
  p = addptr xs, o
  v = load p
  e = expand v axis(0)
  b = broadcast e : f32[4, 4096]
  c = reshape b : f32[16384, 1]
  one = const 2 : f32[1, 1]
  t = dot c, one, a
  yield t
}
f = reshape s : f32[16384]
r2 = range : i32[16384]
os = splat out : ptr<f32>[16384]
op = addptr os, r2
store op, f
)"));
  EXPECT_EQ(result.status, Result::Status::Compiled) << result.message;
}

TEST(Compiler, RejectsWhatItDoesNotKnow) {
  EXPECT_THROW(Compiler(optionsFor(61)), InputError);
  EXPECT_THROW(Compiler(optionsFor(90, {"no-such-fault"})), InputError);
  EXPECT_THROW(Compiler({90, "no-such-file.bc"}), EnvironmentError);
  EXPECT_THROW(Compiler({90, "LICENSE"}), EnvironmentError);
}

} // namespace
} // namespace tilefuzz::compiler
