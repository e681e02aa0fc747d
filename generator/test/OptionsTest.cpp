// Profiles, and features that are switched off.

#include "generator/test/Samples.h"
#include "program/Analysis.h"
#include "program/Error.h"
#include "program/Text.h"

namespace tilefuzz::generator {
namespace {

using program::Program;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// Each feature, once for each program that has it.
std::multiset<std::string> featuresOf(const std::string &profile) {
  std::multiset<std::string> names;
  forEachProgram(25, {profile}, [&](const Program &program) {
    names.merge(program::features(program));
  });
  return names;
}

TEST(Length, MakesProgramsLongerThatStillFitInAFile) {
  int usual = 0, longer = 0;
  for (uint64_t seed = 0; seed < 8; ++seed) {
    usual += countOps(generate(seed));
    longer += countOps(program::parse(print(generate(seed, {.length = 13}))));
  }
  EXPECT_GT(longer, 5 * usual);
}

TEST(Profiles, MakeTheirFeatureMoreCommon) {
  std::map<std::string, std::string> marks = {{"dtypes", "rounding.nearest"},
                                              {"masks", "where"},
                                              {"block-pointers", "load_block"},
                                              {"dot", "dot"},
                                              {"loops", "for"},
                                              {"layout", "rank.3"},
                                              {"moves", "join"},
                                              {"indexing", "rem"},
                                              {"knobs", "ctas"},
                                              {"large-dots", "dot.large"},
                                              {"extras", "library"},
                                              {"brief", "ctas"}};
  EXPECT_EQ(marks.size() + 1, profiles().size());
  std::multiset<std::string> usual = featuresOf("default");
  for (const auto &[profile, feature] : marks)
    EXPECT_GT(featuresOf(profile).count(feature), usual.count(feature))
        << profile;
}

TEST(Profiles, BriefProgramsHaveFarFewerElements) {
  auto elementsIn = [](const Options &options) {
    int64_t sum = 0;
    for (uint64_t seed = 0; seed < 40; ++seed) {
      program::Program made = generate(seed, options);
      for (program::ValueId value = 0; value < made.values.size(); ++value)
        sum += made.typeOf(value).elements();
    }
    return sum;
  };
  EXPECT_LT(4 * elementsIn({"brief"}), elementsIn({}));
}

TEST(Without, KeepsEachFeatureOut) {
  std::vector<std::set<std::string>> choices = {
      {"f8e4m3", "dot.f64", "cast.f64.f16", "rank.3"},
      {"dot", "for", "grid"},
      {"f32", "i64", "i1"},
      {"block_ptr", "where.inf", "for.nested", "dot.tf32"},
      {"load.mask", "block.check", "rounding.nearest", "for.carry"},
      {"warps.4", "stages.2", "rank.2", "pad.zero", "cast"},
      {"if", "while", "descriptor", "hint", "u8", "rank.4", "dot.batch"},
      {"for.flatten", "for.stages", "for.unroll", "atomic.mask", "scan.reverse",
       "combine.pair"}};
  for (const std::set<std::string> &without : choices)
    forEachProgram(12, {.without = without}, [&](const Program &program) {
      EXPECT_FALSE(program.body.ops.empty());
      for (const std::string &feature : program::features(program))
        EXPECT_FALSE(without.contains(feature)) << feature;
    });
}

TEST(Without, KeepsTheKnobsOutOfTheirOwnProfile) {
  forEachProgram(
      8, {"knobs", {"ctas", "for.specialize"}}, [](const Program &program) {
        EXPECT_EQ(program.launch.ctas, 1);
        EXPECT_FALSE(program::features(program).contains("for.specialize"));
      });
}

TEST(Options, ThatCannotBeMetAreNamed) {
  auto refuses = [](const Options &options, const std::string &cause) {
    EXPECT_THAT([&] { generate(0, options); },
                ThrowsMessage<InputError>(HasSubstr(cause)));
  };
  refuses({.profile = "dots"}, "no profile 'dots'");
  refuses({.without = {"dot.f61"}}, "no feature 'dot.f61'");
  refuses({.without = {"const", "program_id", "range", "load", "load_block",
                       "load_desc"}},
          "without const, load, load_block");
  refuses({.without = {"stages.1", "stages.2", "stages.3", "stages.4"}},
          "every number of stages");
}

} // namespace
} // namespace tilefuzz::generator
