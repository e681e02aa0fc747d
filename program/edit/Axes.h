// The axes of a program, in groups that typing forces to have one extent.

#pragma once

#include "program/edit/Graph.h"

namespace tilefuzz::program {

struct Axis {
  ValueId value;
  int index;

  bool operator==(const Axis &) const = default;
};

struct TiedAxes {
  struct Group {
    int64_t extent = 0;
    /// The least extent that its ops allow.
    int64_t least = 1;
    /// By increasing ValueId.
    std::vector<Axis> axes;

    /// After its oldest value, which edits are least likely to replace.
    std::string name() const {
      return fmt::format("{}.{}", axes.front().value, axes.front().index);
    }
  };

  /// Two axes whose extents must keep a ratio, as those of a `dot_scaled` do.
  struct Proportion {
    Axis shorter, longer;
    int64_t ratio;
  };

  explicit TiedAxes(const Program &program);

  const Group &groupOf(Axis axis) const;

  std::vector<Group> groups;
  std::vector<Proportion> proportions;
};

} // namespace tilefuzz::program
