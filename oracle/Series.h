// Bounds on the transcendental functions that are the same on every machine.
//
// libm differs between machines in its last bit, and the generator must not.
// These use only arithmetic that IEEE 754 defines.

#pragma once

namespace tilefuzz::oracle {

/// The correctly rounded double lies from `low` to `high`. So does the real
/// value, wherever it is a normal double.
struct Bounds {
  double low, high;
};

/// `x` is within 2000 of zero.
Bounds boundExp(double x);
Bounds boundExp2(double x);
/// `x` is finite and positive.
Bounds boundLog(double x);
/// `x` is finite.
Bounds boundErf(double x);
/// On sin(x + quarterTurns * pi / 2), for every `x` from `first` to `last`.
Bounds boundSine(double first, double last, int quarterTurns);

} // namespace tilefuzz::oracle
