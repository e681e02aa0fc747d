// The single changes that show what a bug needs.

#include "harness/triage/Changes.h"

#include "generator/Generator.h"
#include "oracle/Oracle.h"
#include "program/Analysis.h"
#include "program/Text.h"

#include <gmock/gmock.h>

namespace tilefuzz::harness {
namespace {

using program::Program;

TEST(Changes, EachTakesAwayWhatItNames) {
  std::map<std::string, std::set<std::string>> changed;
  for (const Change &change :
       changesOf(program::parseFile("corpus/field/fp8-padded-block-load.tile")))
    changed[change.text] = features(change.program);
  for (const auto &[text, feature] :
       {std::pair{"with f16 for f8e5m2", "f8e5m2"},
        {"without the boundary check", "block.check"},
        {"with masked pointers for the block pointer", "load_block"},
        {"with 1 warp", "warps.4"}}) {
    ASSERT_TRUE(changed.contains(text)) << text;
    EXPECT_FALSE(changed[text].contains(feature)) << text;
  }
  EXPECT_FALSE(changed.contains("with 4 warps"));
  EXPECT_FALSE(changed.contains("without flattening"));
}

TEST(Changes, AWorkaroundWritesWhatTheOriginalMay) {
  oracle::Contract contract = oracle::Contract::weakest();
  int checked = 0;
  for (uint64_t seed = 0; seed < 40; ++seed) {
    Program original = generator::generate(seed);
    oracle::Prediction allowed(original, 0, contract);
    for (const Change &change : changesOf(original)) {
      if (!change.keepsMeaning ||
          change.program.parameters.size() != original.parameters.size())
        continue;
      oracle::Prediction changed(change.program, 0, contract);
      ASSERT_FALSE(changed.undefined()) << seed << " " << change.text;
      EXPECT_TRUE(allowed.compare(changed.representative()).empty())
          << seed << " " << change.text;
      ++checked;
    }
  }
  EXPECT_GT(checked, 100);
}

} // namespace
} // namespace tilefuzz::harness
