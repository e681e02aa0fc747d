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

  /// What a warning is about.
  enum class Concern : uint8_t {
    Other,
    /// The location is that of a `hint`.
    FalseHint,
    /// The location is that of an `assume`.
    FalseAssumption,
    /// An op is undefined in a lane that no output depends on.
    DiscardedLane,
    /// A float zero times an undefined lane is taken to be zero.
    ZeroTimesUndefined,
    /// Two accesses of one instance are taken to come in the order of the text,
    /// although no `barrier` promises that.
    MissingBarrier,
  };
  Concern concern = Concern::Other;
};

/// The first rule that `program` breaks. Whether a well-formed program is also
/// defined on its inputs is for the oracle to say.
std::optional<Diagnostic> verify(const Program &program);

/// Parts of `verify`, for the parser to apply where it knows the line. They
/// throw TypeError.
void checkLaunch(const Launch &launch);
void checkRecipe(const Recipe &recipe, const Type &parameterType);

} // namespace tilefuzz::program
