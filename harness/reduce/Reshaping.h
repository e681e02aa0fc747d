// The starting point of the edits that change shapes.

#pragma once

#include "harness/reduce/Reducer.h"
#include "program/edit/Axes.h"

namespace tilefuzz::harness::minimizer {

/// A program with the meaning of `subject` in which as few axes as possible are
/// tied. The edits of one reducer share it.
struct Reshaping {
  explicit Reshaping(const Subject &subject);
  Program program;
  TiedAxes axes;
};

} // namespace tilefuzz::harness::minimizer
