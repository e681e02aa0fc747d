// The lanes of a tile, seen as lines along one axis.

#pragma once

#include "oracle/Lanes.h"
#include "program/Type.h"

#include <vector>

namespace tilefuzz::oracle {

struct Lines {
  /// What a fold gives: a lane for each line, or for each step of each line,
  /// from its start or from its end.
  enum class Kind : uint8_t { Reduce, Scan, ReverseScan };

  Kind kind;
  int64_t extent, count, stride = 1;
  program::Shape resultShape;

  Lines(const program::Shape &shape, int axis, Kind kind = Kind::Reduce)
      : kind(kind), extent(shape[axis]),
        count(program::elementCount(shape) / extent), resultShape(shape) {
    for (size_t later = axis + 1; later < shape.size(); ++later)
      stride *= shape[later];
    if (kind == Kind::Reduce)
      resultShape.erase(resultShape.begin() + axis);
  }

  int64_t laneAt(int64_t line, int64_t step) const {
    int64_t place = kind == Kind::ReverseScan ? extent - 1 - step : step;
    int64_t minor = line & (stride - 1);
    return (line - minor) * extent + place * stride + minor;
  }

  /// Calls `visit(line, step, lane)`, line after line.
  template <typename Visitor>
  void forEach(Visitor &&visit) const {
    for (int64_t line = 0; line < count; ++line)
      for (int64_t step = 0; step < extent; ++step)
        visit(line, step, laneAt(line, step));
  }

  /// The states of the result's lanes. A line begins in the state
  /// `start(lane)`, and `extend(state, lane)` gives the next.
  template <typename Start, typename Extend>
  auto fold(Start start, Extend extend) const {
    using State = decltype(start(0));
    std::vector<State> states(program::elementCount(resultShape));
    State state{};
    forEach([&](int64_t line, int64_t step, int64_t lane) {
      state = step == 0 ? start(lane) : extend(state, lane);
      states[kind == Kind::Reduce ? line : lane] = state;
    });
    return Lanes<State>::generate(
        states.size(), [&](int64_t lane) { return State(states[lane]); });
  }

  /// Combines the entries of `lanes`, from first to last.
  template <typename T, typename Combine>
  Lanes<T> foldLanes(const Lanes<T> &lanes, Combine combine) const {
    return fold([&](int64_t lane) { return lanes[lane]; },
                [&](const T &state, int64_t lane) {
                  return combine(state, lanes[lane]);
                });
  }
};

} // namespace tilefuzz::oracle
