// Has ptxas judge PTX that the emulator could not run.

#pragma once

#include "harness/run/Trial.h"

namespace tilefuzz::harness {

/// Whether the emulator gave up on the trial's PTX, and nothing has assembled
/// that. It may then be malformed, and not merely beyond the emulator.
bool needsPtxas(const Trial &trial);

/// Assembles the trial's artifact with this machine's ptxas, and makes a
/// refusal the trial's failure. Where there is no ptxas that knows the PTX's
/// version and target, the trial is `inconclusive` and says so.
void askPtxas(Trial &trial, bool optimize);

} // namespace tilefuzz::harness
