// What the oracle knows about the values of a program that is being built.

#pragma once

#include "generator/Style.h"
#include "oracle/Evaluator.h"

#include <map>

namespace tilefuzz::generator {

/// A value's elements on one input set, over the whole grid.
struct Sample {
  int64_t elements = 0;
  /// Of the finite elements.
  double least = INFINITY;
  double greatest = -INFINITY;
  double meanMagnitude = 0;
  /// Shares of the elements.
  double nonFinite = 0;
  double loose = 0;
  /// That of the value that fills more than half of them, if one does.
  double commonest = 0;
};

/// Evaluates ops as late as it can, so that those which are taken back before
/// anyone asks about them cost nothing. Stores are left out: Layout.h says why
/// they are defined.
class Preview {
public:
  /// `length` is that of `Options`.
  Preview(const Program &program, size_t inputSets, int length);

  void enqueue(Op op);
  /// Ops in an open loop are previewed on its first trip. This gives its
  /// arguments their values there, from the `operands` of the loop.
  void enterLoop(Values operands, Values arguments);
  void discardQueue() { queue.clear(); }
  /// Evaluates the queue. Throws Rejected if an op is undefined.
  void settle();
  /// Ignores all further ops.
  void stop() { isStopped = true; }

  /// Settles first.
  Sample sample(ValueId value, size_t inputSet);

  size_t inputSets() const { return evaluators.size(); }
  void dropLastInputSet() { evaluators.pop_back(); }

private:
  struct Step {
    Op op;
    bool onlyEnters = false;
  };

  /// A sample, with the tiles of each instance that it was taken from.
  struct Known {
    Sample sample;
    std::vector<oracle::Tile> tiles;
  };

  std::vector<oracle::Evaluator> evaluators;
  std::map<std::pair<ValueId, size_t>, Known> samples;
  std::vector<Step> queue;
  bool isStopped = false;
};

} // namespace tilefuzz::generator
