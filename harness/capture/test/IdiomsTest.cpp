// Real kernels get a verdict, and are blamed only for what matters.

#include "harness/capture/test/UsersProgram.h"

namespace tilefuzz::harness {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class Idioms : public UsersProgram {
protected:
  Output check(const std::string &function) const {
    return capture({"--target", tritonTarget},
                   {scripts + "idioms.py", function});
  }
};

TEST_F(Idioms, RightKernelsPassWithWhatEarlierOnesWrote) {
  Output checked = check("right");
  EXPECT_EQ(checked.status, 0) << checked.out << checked.err;
  EXPECT_THAT(checked.out, HasSubstr("7 passed, 0 failed, 0 skipped"));
  EXPECT_THAT(checked.out, HasSubstr("  64-bit bounds"));
  EXPECT_THAT(checked.out, testing::Not(HasSubstr("warning")));
}

TEST_F(Idioms, AMissingBarrierThatMattersIsTheKernelsFault) {
  EXPECT_THAT(check("unordered").out, HasSubstr("reverse.tile: invalid"));
}

TEST_F(Idioms, AFalseHintIsAWarningUntilTheResultDependsOnIt) {
  std::string out = check("hints").out;
  EXPECT_THAT(
      out, ContainsRegex("warning [^\n]*gather_rows.tile: [^\n]*# The hint."));
  EXPECT_THAT(
      out, ContainsRegex(
               "every_other.tile: invalid\n[^\n]*mismatch goes away without"));
  EXPECT_THAT(out, HasSubstr("1 passed, 1 failed, 0 skipped"));
}

} // namespace
} // namespace tilefuzz::harness
