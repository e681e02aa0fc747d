// Gathers, scatters and atomics through descriptors.

#include "oracle/test/Containment.h"
#include "oracle/test/Kernel.h"
#include "program/edit/Windows.h"

#include <gmock/gmock.h>

namespace tilefuzz::oracle {
namespace {

/// Element `i` of `table` is `i / 8 + 1`, in 4 rows of 8.
std::string withRows(const std::string &rows, const std::string &ops) {
  return fmt::format(R"(buffer picks : i32[8] = values({})
    buffer table : i32[32] = values(1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3, 4, 4, 4, 4, 4, 4, 4, 4)
    lanes = range : i32[8]
    base = splat picks : ptr<i32>[8]
    at = addptr base, lanes
    rows = load at
    line = expand lanes axis(1)
    numbers = broadcast line : i32[8, 8]
    d = descriptor table shape(4, 8) strides(8, 1) : desc<i32>[1, 8]
    {})",
                     rows, ops);
}

std::vector<int> contents(const program::Program &program, size_t parameter,
                          int step) {
  Prediction prediction(program, 0, {}, {}, Reading::Strict);
  EXPECT_EQ(whyUndefined(prediction), "defined");
  const program::Bytes bytes = prediction.representative()[parameter];
  std::vector<int> numbers;
  for (int64_t index = 0; index < program.parameters[parameter].elements;
       index += step)
    numbers.push_back(int(program::readElement(bytes, DType::I32, index)));
  return numbers;
}

TEST(Descriptors, AGatherGivesZerosOutsideTheArray) {
  EXPECT_EQ(allLanes(withRows("3, 0, -1, 4, 3, 1, 2, 100",
                              "x = gather_desc d offsets(rows, 4)\n"
                              "r = reduce_sum x axis(1)")),
            "16; 4; 0; 0; 16; 8; 12; 0");
}

TEST(Descriptors, AScatterWritesOnlyTheRowsInsideTheArray) {
  program::Program program = parseLines(withRows(
      "9, 4, 5, 6, 7, 3, 8, 0", "scatter_desc d, numbers offsets(rows, 0)"));
  EXPECT_THAT(contents(program, 1, 8), testing::ElementsAre(7, 2, 3, 5));
}

TEST(Descriptors, AScatterTakesNoRowTwiceAndNoneBelowZero) {
  auto why = [](const std::string &rows) {
    program::Program program =
        parseLines(withRows(rows, "scatter_desc d, numbers offsets(rows, 0)"));
    return whyUndefined(Prediction(program, 0, {}));
  };
  EXPECT_THAT(why("0, 1, 2, 2, 4, 5, 6, 7"),
              testing::HasSubstr("writes table[16], which is also stored"));
  EXPECT_THAT(why("0, 1, 2, -3, 4, 5, 6, 7"),
              testing::HasSubstr("an offset of -3"));
}

TEST(Descriptors, TheAtomicsOfAllInstancesCombineInsideTheArray) {
  for (auto [kind, after] : {std::pair("add", 18),
                             {"min", 3},
                             {"max", 9},
                             {"and", 0},
                             {"or", 15},
                             {"xor", 12}}) {
    program::Program program = parseLines(fmt::format(R"(launch grid(2)
      buffer cells : i32[8] = 9
      pid = program_id axis(0)
      three = const 3 : i32
      n = shl three, pid
      x = splat n : i32[8]
      d = descriptor cells shape(4) strides(1) : desc<i32>[8]
      atomic_{}_desc d, x offsets(0))",
                                                      kind));
    EXPECT_THAT(contents(program, 0, 4), testing::ElementsAre(after, 9))
        << kind;
  }
}

TEST(Descriptors, MeanWhatTheirMaskedPointersDoAndWhatASimulationGives) {
  for (std::string name : {"descriptor-rows", "descriptor-atomics"}) {
    program::Program program =
        program::parseFile("corpus/language/" + name + ".tile");
    EXPECT_TRUE(staysInside(program, 0, Contract::weakest(), 1));
    program::Program lowered = program;
    lowerWindows(lowered, program::Type::Kind::Descriptor);
    EXPECT_EQ(Prediction(lowered, 0, {}).representative(),
              Prediction(program, 0, {}).representative())
        << name;
  }
}

} // namespace
} // namespace tilefuzz::oracle
