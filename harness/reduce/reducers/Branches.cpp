// Replaces an `if` by one of its branches.

#include "harness/reduce/Reducer.h"
#include "program/edit/Rewrite.h"

namespace tilefuzz::harness::minimizer {

static bool isNeverTrue(const Subject &subject, ValueId condition) {
  return llvm::none_of(
      subject.trace().samples(condition),
      [](const Sample &sample) { return sample.elements()[0] != 0; });
}

void inlineBranches(const Subject &subject, Edits &edits) {
  for (const Op *choice : subject.graph.branches) {
    // A branch that ran is the likelier to hold the failure.
    size_t first = isNeverTrue(subject, choice->operands[0]);
    for (size_t side : {first, 1 - first})
      edits.push_back({fmt::format("branch {} of {}", side, anchorOf(*choice)),
                       [=](Program &program) {
                         replaceOp(program, *choice,
                                   [&](Op &op, std::vector<Op> &before) {
                                     const Block &branch = op.regions[side];
                                     llvm::append_range(before, branch.ops);
                                     return branch.yields;
                                   });
                       }});
  }
}

} // namespace tilefuzz::harness::minimizer
