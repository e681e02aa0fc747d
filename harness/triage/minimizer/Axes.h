// The axes of a program, in groups that typing forces to have one extent.

#pragma once

#include "harness/triage/minimizer/Graph.h"

namespace tilefuzz::harness::minimizer {

struct Axis {
  ValueId value;
  int index;
};

struct TiedAxes {
  struct Group {
    int64_t extent = 0;
    /// By increasing ValueId.
    std::vector<Axis> axes;

    /// After its oldest value, which edits are least likely to replace.
    std::string name() const {
      return fmt::format("{}.{}", axes.front().value, axes.front().index);
    }
  };

  explicit TiedAxes(const Program &program);

  std::vector<Group> groups;
};

} // namespace tilefuzz::harness::minimizer
