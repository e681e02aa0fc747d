// Reading, writing and checking advice.

#include "program/Advice.h"

#include "program/Analysis.h"
#include "program/Error.h"
#include "program/Text.h"
#include "program/Verifier.h"

#include <gmock/gmock.h>

namespace tilefuzz::program {
namespace {

using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::ThrowsMessage;

const std::string advised = R"(tile 2
launch grid(1) warps(4) stages(1) fusion(off) maxnreg(64)
buffer p : i1[1] = 0

c = load p layout("a \"b\"") cache(cg) : i1
if c branch(return) {
  barrier call(inline) span(3)
}
)";

TEST(Advice, SurvivesPrintingAndIsAFeature) {
  Program program = parse(advised);
  EXPECT_EQ(print(program), advised);
  EXPECT_EQ(adviceOf(program.body.ops[0], AdviceKind::Layout), "a \"b\"");
  EXPECT_THAT(features(program),
              IsSupersetOf({"advice", "advice.maxnreg", "advice.span"}));
}

TEST(Advice, ThatIsNotInTheTableIsRefusedWithItsPlace) {
  const std::pair<const char *, const char *> cases[] = {
      {"tile 2\nbarrier evict(exit)", "2:9: 'evict' takes 'first' or 'last'"},
      {"tile 2\nbarrier span(256)",
       "'span' takes a whole number from 1 to 255"},
      {"tile 2\nbarrier span(0)", "'span' takes a whole number"},
      {"tile 2\nbarrier via(\"\")", "'via' takes text of 1 to"},
      {"tile 2\nbarrier licm(off) licm(off)", "'licm' is given twice"},
      {"tile 2\nbarrier fusion(off)", "has no attribute 'fusion'"},
      {"tile 1\nlaunch fusion(off)", "starts with 'tile 2'"}};
  for (auto [text, message] : cases)
    EXPECT_THAT([&] { parse(std::string(text) + "\n"); },
                ThrowsMessage<InputError>(HasSubstr(message)));
}

TEST(Advice, ThatNoParserHasSeenIsCheckedByTheVerifier) {
  Program program = parse(advised);
  program.body.ops[0].attributes.advice[AdviceKind::Cache] = "cg\")";
  EXPECT_THAT(verify(program).value().message, HasSubstr("'cache' takes"));
}

} // namespace
} // namespace tilefuzz::program
