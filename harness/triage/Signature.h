// What makes two failures the same one.

#pragma once

#include "harness/triage/Trial.h"

namespace tilefuzz::harness {

/// The first line of a message, without what varies between programs: numbers,
/// addresses, value names, source places and folders.
std::string normalize(std::string_view message);

/// A failure to compile is known by its verdict, place and message. A failure
/// of the running kernel says little about its cause, and is known by the ops
/// of `program`, which should be minimal.
std::string signatureOf(const Trial &trial, const program::Program &program);

/// Whether a smaller program's trial shows the failure of `original`.
bool failsTheSameWay(const Trial &original, const Trial &candidate);

/// Such as `assert-3fa2c1d9`.
std::string findingId(program::Verdict verdict, std::string_view targetName,
                      std::string_view signature);

} // namespace tilefuzz::harness
