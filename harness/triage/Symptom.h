// A failure as something to look for in other programs, and how steady it is.

#pragma once

#include "harness/run/Rig.h"

namespace tilefuzz::harness {

struct Symptom {
  Trial trial;
  /// How a program is run to show it.
  How how;
  /// A flaky failure gets several chances.
  int tries = 1;
  /// Whether any failure in the same stage counts, as it must when the compiler
  /// dies in another way each time.
  bool isUnsteady = false;

  /// Two wrong results look alike, but differ in what cures them. A program
  /// shows this one only if it passes with `curedBy`, and fails with `despite`.
  std::string curedBy;
  std::string despite;
  /// Whether the GPU must give a wrong result as well as the emulator. It may
  /// not, where the emulator has garbage and the GPU happens to have zeros.
  bool needsGpuToo = false;

  /// Run with no more than it takes: a compiler's failure needs no device, and
  /// the emulator no cubin.
  static Symptom of(const Trial &trial);

  bool matches(const Trial &other) const;
  /// The trial in which `program` shows it. `watch` sees every trial.
  std::optional<Trial>
  findIn(Rig &rig, const program::Program &program,
         llvm::function_ref<void(const Trial &)> watch = {}) const;
};

/// The trial in which the rig's GPU gives a wrong result, if it does.
std::optional<Trial> wrongOnGpu(Rig &rig, const program::Program &program);

/// What became of a failing program in fresh workers.
struct Reruns {
  int runs = 0;
  /// Those that showed the symptom.
  int failures = 0;
  /// The last that showed it, or else the last of all.
  Trial trial;
  /// Whether every run failed to compile, but not all in one way.
  bool isUnsteady = false;
};

/// Runs the program `least` times, and up to `most` if any of those does not
/// show the symptom.
Reruns rerun(Rig &rig, const program::Program &program, const Symptom &symptom,
             int least, int most);

} // namespace tilefuzz::harness
