// Records as text for a terminal.

#pragma once

#include "reports/Records.h"

namespace tilefuzz::reports {

/// Such as `builtin 0.1.0 for sm_90, on the emulator`.
std::string describe(const Setup &setup);
std::string nameAndRelease(const Setup &setup);
/// The sentence for results from the emulator, on an architecture where that
/// has never been compared with a GPU.
std::string unverifiedNotice(std::string_view arch);
/// That sentence, or nothing if it does not apply.
std::string caveatOf(const Setup &setup);
std::string caveatOf(const Campaign &campaign);
/// What a run tested, and against which baseline.
std::string subjectOf(const Campaign &campaign);

/// Such as `1 op` and `3 ops`.
std::string counted(int64_t count, std::string_view noun);
/// Such as `1,234,567`.
std::string grouped(int64_t count);
/// Such as `42 s`, `7 min` and `8.0 h`.
std::string duration(double seconds);

/// Such as `6 unsupported: no f64`, the most frequent first.
std::vector<std::string>
mostFrequent(const std::map<std::string, int64_t> &counts);
/// The first few lines under a heading. Nothing, if there are none.
std::string section(std::string_view heading,
                    const std::vector<std::string> &lines);

/// A pass that was not run says so.
std::string_view nameOf(program::Verdict verdict, Mode mode);

/// Its verdict in a reader's words, such as `wrong result`.
std::string_view kindOf(const Finding &finding);

/// A few lines, of which `describeCause` gives the blame and the needs.
std::string describe(const Finding &finding);
std::string describeCause(const Finding &finding);

/// One line on a campaign that is still running.
std::string progressLine(const Campaign &campaign);

std::string summary(const Campaign &campaign);
/// What is new or back in full, and the rest in a line each.
std::string summary(const std::vector<Finding> &findings,
                    const Outcome &outcome);

/// The cases that did not pass, and the outcome.
std::string summary(const Check &check);
std::string summary(const Bisection &bisection);
std::string summary(const FixCheck &check);

/// The first line of a compiler's message, cut short and without control
/// characters.
std::string oneLine(std::string_view message);

} // namespace tilefuzz::reports
