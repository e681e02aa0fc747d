// The measure of noticing, on programs whose answer is known.

#include "bench/Noticing.h"
#include "bench/Trace.h"
#include "program/Text.h"

namespace tilefuzz::bench {
namespace {

using namespace program;

/// Loads four elements as `v`, runs `body`, and has `to` and `i` for a store.
Program kernel(std::string_view body) {
  return parse(fmt::format(R"(tile 1
buffer x : i32[4] = values(10, 20, 30, 40)
buffer y : i32[1] = 0
buffer out : i32[4]
i = range : i32[4]
xs = splat x : ptr<i32>[4]
from = addptr xs, i
v = load from
outs = splat out : ptr<i32>[4]
to = addptr outs, i
two = const 2 : i32[4]
low = lt i, two
{}
)",
                           body));
}

/// A digit for each lane of each execution of the named value.
std::string liveLanes(const Program &program, std::string_view name) {
  std::string lanes;
  for (const Execution &execution : trace(program, 0, 0))
    if (program.values[execution.value].name == name)
      for (bool live : execution.live)
        lanes += live ? '1' : '0';
  return lanes;
}

double caughtShare(const Program &program, OpKind kind) {
  Random random(1);
  std::vector<Try> tries = corrupt(program, random, 200);
  std::erase_if(tries, [&](const Try &one) { return one.kind != kind; });
  return double(std::ranges::count(tries, Outcome::Caught, &Try::outcome)) /
         double(tries.size());
}

TEST(Liveness, EndsAtMasksAndAtUnselectedLanes) {
  EXPECT_EQ(liveLanes(kernel("store to, v mask(low)"), "v"), "1100");
  EXPECT_EQ(liveLanes(kernel("w = where low, i, v\nstore to, w"), "v"), "0011");
}

TEST(Liveness, FollowsReductionsAndLoops) {
  EXPECT_EQ(liveLanes(kernel("s = reduce_max v axis(0)\nstore out, s"), "v"),
            "1111");
  Program loop = kernel(R"(last = for k from 0 to 2 step 1 carry(acc = i) {
  next = neg v
  yield next
}
store to, last mask(low))");
  EXPECT_EQ(liveLanes(loop, "next"), "00001100");
}

TEST(Liveness, FollowsEachLaneThroughShuffles) {
  auto through = [](const std::string &ops) {
    return liveLanes(kernel(ops + "\nstore to, w mask(low)"), "v");
  };
  EXPECT_EQ(through("w = flip v axis(0)"), "0011");
  EXPECT_EQ(through("at = or i, two\nw = gather v, at axis(0)"), "0011");
  EXPECT_EQ(through("pairs = reshape v : i32[2, 2]\n"
                    "even, odd = split pairs\n"
                    "twice = join odd, odd\n"
                    "w = reshape twice : i32[4]"),
            "0100");
}

TEST(Liveness, FollowsAScanBackToItsStartAndKeepsItsPartsApart) {
  auto scanned = [](std::string_view direction, std::string_view stored) {
    return liveLanes(
        kernel(fmt::format(
            R"(sums, others = scan v, i axis(0) {} combine(a, b, c, d) {{
  first = add a, c
  second = add b, d
  yield first, second
}}
store to, {} mask(low))",
            direction, stored)),
        "v");
  };
  EXPECT_EQ(scanned("", "sums"), "1100");
  EXPECT_EQ(scanned("reverse", "sums"), "1111");
  EXPECT_EQ(scanned("", "others"), "0000");
}

TEST(Liveness, FollowsOnlyTheArmAndTheTripsThatRun) {
  Program program = kernel(R"(yes = const 1 : i1
no = const 0 : i1
u = neg v
chosen = if no {
  yield u
} else {
  yield v
}
last = while yes carry(acc = chosen) {
  next = neg acc
  yield no, next
}
store to, last mask(low))");
  EXPECT_EQ(liveLanes(program, "u"), "0000");
  EXPECT_EQ(liveLanes(program, "v"), "1100");
  EXPECT_EQ(liveLanes(program, "next"), "1100");
}

TEST(Liveness, EndsAtTheEdgeOfADescriptorAndAtTheMaskOfAnAtomic) {
  EXPECT_EQ(liveLanes(kernel("rows = reshape v : i32[1, 4]\n"
                             "w = broadcast rows : i32[2, 4]\n"
                             "d = descriptor out shape(1, 4) strides(4, 1) "
                             ": desc<i32>[2, 4]\n"
                             "store_desc d, w offsets(0, 0)"),
                      "w"),
            "11110000");
  EXPECT_EQ(liveLanes(kernel("ys = splat y : ptr<i32>[4]\n"
                             "atomic_add ys, v mask(low)"),
                      "v"),
            "1100");
}

TEST(Tries, AreCaughtInACopyAndMissedInAProductWithZero) {
  EXPECT_EQ(caughtShare(kernel("store to, v"), OpKind::Load), 1);
  EXPECT_EQ(caughtShare(kernel("z = const 0 : i32[4]\nw = mul v, z\n"
                               "store to, w"),
                        OpKind::Load),
            0);
}

TEST(Nudge, MovesAFloatByA64thOfItselfOrByTwoUlps) {
  auto moved = [](DType dtype, double value, bool upward) {
    return decodeFloat(dtype, nudge(dtype, encodeFloat(dtype, value), upward));
  };
  EXPECT_EQ(moved(DType::F32, 64, true), 65);
  EXPECT_EQ(moved(DType::F32, -64, false), -63);
  EXPECT_EQ(moved(DType::F8E5M2, 4, true), 6);
  EXPECT_EQ(moved(DType::F8E4M3, 448, true), 384);
  EXPECT_EQ(moved(DType::F16, 0, false), 0x1p-23);
}

} // namespace
} // namespace tilefuzz::bench
