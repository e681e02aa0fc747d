// Stand-ins for a compiler's bugs, and ways to minimize against them.

#pragma once

#include "harness/reduce/Reducer.h"
#include "program/Analysis.h"
#include "program/Text.h"

namespace tilefuzz::harness::minimizer {

using Fails = std::function<bool(const Program &)>;

/// Fails wherever a program has all these `features`.
Fails hasFeatures(std::set<std::string> wanted);
/// Fails wherever the printed program contains `part`.
Fails mentions(std::string part);
inline bool always(const Program &) { return true; }

bool carriesBf16(const Program &program);
bool feedsNarrowedDotToDot(const Program &program);
bool loadsPaddedFp8Block(const Program &program);

/// Every element that is stored, on each input set.
std::vector<Bits> storedBy(const Program &program);
/// A miscompile: the stored values change when `sabotage` is applied.
Fails outputsDifferAfter(std::function<void(Program &)> sabotage);
/// Turns the infinite constants that a `where` chooses into 1.
void makeInfinityFinite(Program &program);

Minimized minimizeWith(const Program &program, const Fails &fails,
                       const MinimizeOptions &options = {});

/// Runs one reducer alone on a file that lacks its first line, and prints the
/// result, also without it.
std::string reduce(Reducer reducer, const std::string &text,
                   const Fails &fails = always);

} // namespace tilefuzz::harness::minimizer
