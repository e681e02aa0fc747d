// Keeps a command's output from taking the place of a user's own file.

#pragma once

#include "harness/cli/Arguments.h"

namespace tilefuzz::harness {

inline constexpr std::string_view junitMark = R"(<testsuite name="tilefuzz")";

/// Looks at `-o` and `--junit` before the command starts. A case that is to be
/// minimized in place is first copied to FILE.orig. Throws InputError and
/// EnvironmentError.
void protectUsersFiles(const Arguments &arguments);

/// Throws InputError if there is a file whose text is not empty, and lacks
/// `mark`, which all that tilefuzz writes in that place has.
void refuseForeignFile(const std::filesystem::path &file,
                       std::string_view mark);

} // namespace tilefuzz::harness
