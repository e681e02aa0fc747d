// The typing and scoping rules of the tile language.

#pragma once

#include "program/Program.h"

namespace tilefuzz::program {

struct Diagnostic {
  std::string message;
  Location location;
  /// Whether the rule is broken only for some of the ways in which floats may
  /// be rounded. The program may then be right, but has no one result.
  bool dependsOnRounding = false;
};

/// The first rule that `program` breaks. Whether a well-formed program is also
/// defined on its inputs is for the oracle to say.
std::optional<Diagnostic> verify(const Program &program);

/// Parts of `verify`, for the parser to apply where it knows the line. They
/// throw TypeError.
void checkLaunch(const Launch &launch);
void checkRecipe(const Recipe &recipe, const Type &parameterType);

} // namespace tilefuzz::program
