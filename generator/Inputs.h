// Parameters, and their contents on each input set.

#pragma once

#include "generator/Draft.h"

namespace tilefuzz::generator {

/// What a buffer's elements are for, which decides what they may be.
enum class Role : uint8_t {
  /// Anything, edge values too.
  Element,
  /// Many are summed, so one NaN or infinity would hide all the others.
  Term,
  /// A divisor, or the argument of a logarithm.
  Positive,
  /// So few different values that two are often equal.
  Label,
  /// Many are multiplied, so they are odd integers, or floats near 1.
  Factor,
  /// An e8m0 scale near 1.
  Scale,
  /// The same, but with edge values the least scales, or ones so great that
  /// they make up for those.
  LeastScale,
  GreatScale,
};

constexpr bool isScale(Role role) { return role >= Role::Scale; }
/// The e8m0 for 1.
inline constexpr int unitScale = 127;

/// A recipe for each input set.
std::vector<Recipe> drawRecipes(Draft &draft, DType dtype, Role role);

/// A scalar parameter that is not zero. It differs between input sets, unless
/// it is 1 on all of them, which a target may make a constant.
ValueId addScalar(Draft &draft, DType dtype);

/// An i32 with one of `values` on each input set, or with the only one on all.
/// It is a parameter, or in some programs comes from memory.
Amount addAmount(Draft &draft, std::string_view name,
                 llvm::ArrayRef<int64_t> values);

/// A constant, or in some programs a parameter.
Amount drawAmount(Draft &draft, std::string_view name, int64_t value);

} // namespace tilefuzz::generator
