// Liveness, op counts and features.

#include "program/Analysis.h"

#include "program/Text.h"

#include <gmock/gmock.h>

namespace tilefuzz::program {
namespace {

const std::string head = "tile 1\nlaunch grid(1) warps(4) stages(1)\n";

TEST(Analysis, DeadOpsCarriesAndParametersAreRemoved) {
  Program program = parse(head + R"(buffer unused : f32[1] = 0
buffer out : i32[1]
one = const 1 : i32
loaded = load unused
a, b, c = for k from 0 to 4 step 1 carry(x = one, y = one, z = loaded) {
  x1 = add x, y
  y1 = add y, k
  z1 = neg z
  yield x1, y1, z1
}
for idle from 0 to b step 1 {
  w = neg idle
}
store out, a
)");
  removeDeadCode(program);
  EXPECT_EQ(print(program), head + R"(buffer out : i32[1]

one = const 1 : i32
a, b = for k from 0 to 4 step 1 carry(x = one, y = one) {
  x1 = add x, y
  y1 = add y, k
  yield x1, y1
}
store out, a
)");
}

TEST(Analysis, AWhileKeepsWhatItsConditionNeeds) {
  Program program = parse(head + R"(buffer out : i32[1] = 0
one = const 1 : i32
go = eq one, one
a, b = while go carry(x = one, y = one) {
  x1, y1 = if go {
    less = sub x, one
    more = add y, one
    yield less, more
  } else {
    yield x, y
  }
  again = gt x1, one
  atomic_add out, one
  yield again, x1, y1
}
)");
  removeDeadCode(program);
  EXPECT_THAT(print(program), testing::EndsWith(R"(a = while go carry(x = one) {
  x1 = if go {
    less = sub x, one
    yield less
  } else {
    yield x
  }
  again = gt x1, one
  atomic_add out, one
  yield again, x1
}
)"));
}

TEST(Analysis, AddressArithmeticIsNotCounted) {
  // Two loads, two casts, the product and the store.
  EXPECT_EQ(countOps(parseFile("corpus/field/fp8-widen-scale.tile")), 6);
}

TEST(Analysis, AnIndexThatIsAlsoStoredIsCounted) {
  EXPECT_EQ(countOps(parse(head + R"(buffer out : i32[8]
pid = program_id axis(0)
twice = add pid, pid
p = addptr out, twice
store p, twice
)")),
            3);
}

TEST(Analysis, FeaturesNameOpsDTypesAndSettings) {
  std::set<std::string> names =
      features(parseFile("corpus/field/masked-where-inf-dot.tile"));
  EXPECT_THAT(names, testing::IsSupersetOf(
                         {"dot", "dot.f16", "f32", "where.inf", "load.mask",
                          "load.other", "for.carry", "rank.2", "stages.2"}));
  for (const char *absent : {"bf16", "grid", "for.nested", "store.mask"})
    EXPECT_FALSE(names.contains(absent)) << absent;
}

} // namespace
} // namespace tilefuzz::program
