// The modifiers that float instructions share, and the general way to run one.

#pragma once

#include "emulator/decode/Decoder.h"

namespace tilefuzz::emulator {

/// A float type, and what happens to values on their way in and out.
struct FloatMode {
  Type type;
  /// `.ftz`
  bool flushes = false;
  /// `.sat`
  bool clamps = false;
  /// `.relu`
  bool rectifies = false;

  double decode(uint64_t bits) const;
  uint64_t encode(double value, Rounding rounding = Rounding::NearestEven,
                  Overflow overflow = Overflow::ToInfinity) const;
};

/// Takes a float type and `.ftz`.
FloatMode takeFloatMode(Decoder &d);

/// Unused operands repeat the first.
using RealFunction = double (*)(double, double, double);

/// Reads a result and `arity` sources, and emits `function` on each element,
/// computed in f64 and rounded to nearest.
void emitViaDouble(Decoder &d, FloatMode mode, unsigned arity,
                   RealFunction function);

/// `min` or `max` of two elements' bits. It prefers a number to a NaN, unless
/// it `keepsNaN`, and orders -0 below +0.
uint64_t floatExtreme(const Format &format, bool maximum, uint64_t a,
                      uint64_t b, bool keepsNaN = false);

} // namespace tilefuzz::emulator
