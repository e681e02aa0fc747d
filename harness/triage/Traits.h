// What a program has, in the coarse terms in which bugs differ.
//
// One bug in the pipeliner may be reduced to a loop with a dot, or to one with
// its own stages; on f16 or on i8; with a transpose or without. These only
// carry it. If it needs a masked load, it will need one in every repro.

#pragma once

#include "harness/triage/Trigger.h"

namespace tilefuzz::harness {

inline constexpr const char *guardedLoad = "guarded load";
inline constexpr const char *guardedStore = "guarded store";

struct Traits {
  /// Options of ops that select a path of their own in a compiler, such as
  /// `guarded load` and `for.flatten`. Of IR as it stands, all its ops.
  Features settings;
  /// The families of the ops that make data, apart from those that every kernel
  /// needs to move it or to make its masks.
  Features subjects;
  /// `dot`, `loop` and `if`.
  Features frames;
  /// The families of all ops, and the classes of all dtypes.
  Features present;
  /// Whether a dot adds to a tile that is neither zero nor carried by a loop.
  bool hasAddend = false;

  static Traits of(const program::Program &program);
};

/// Such as `f16` for `bf16`. Empty if `feature` is no dtype.
std::string classOf(std::string_view feature);

/// The most pipeline stages that the launch or a loop asks for. One, without a
/// loop.
int depthOf(const program::Program &program);
/// Changes the loops that state their own, or else the launch.
program::Program withDepth(program::Program program, int depth);

} // namespace tilefuzz::harness
