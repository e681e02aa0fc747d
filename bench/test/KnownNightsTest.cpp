// Planted faults that lie close together, with one of them known.

#include "bench/KnownNights.h"

#include "program/Text.h"

#include <gmock/gmock.h>

namespace tilefuzz::bench {
namespace {

using testing::IsEmpty;
using testing::Not;

Programs caseOf(const std::string &fault) {
  return {program::parseFile("compiler/test/faults/" + fault + ".tile")};
}

TEST(KnownNights, AKnownFaultStaysKnownAndDoesNotHideItsNeighbour) {
  KnownNights nights;
  for (auto [known, other] :
       {std::pair("wait-dropped", "wait-off-by-one"),
        {"wait-off-by-one", "prefetch-ignores-other"},
        {"hoist-carried-scalar", "hoist-past-outer-loop"},
        {"int8-operand-unsigned", "int8-accumulator-dropped"},
        {"int8-accumulator-dropped", "int8-operand-unsigned"},
        {"loop-barrier-dropped", "read-barrier-dropped"},
        {"argmax-last-tie", "maximum-keeps-nan"}}) {
    SCOPED_TRACE(other);
    FirstNight first{known};
    nights.runFirst(first, caseOf(known));
    for (Memory memory : {Memory::Folder, Memory::KnownFile}) {
      EXPECT_THAT(nights.runLater(first, memory, {known}, caseOf(known)),
                  IsEmpty());
      EXPECT_THAT(nights.runLater(first, memory, {other}, caseOf(other)),
                  Not(IsEmpty()));
      EXPECT_THAT(nights.runLater(first, memory, {other, known}, caseOf(other)),
                  Not(IsEmpty()));
    }
  }
}

} // namespace
} // namespace tilefuzz::bench
