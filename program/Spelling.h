// The words for enumerated settings, shared by the parser and the printer.

#pragma once

#include "program/Op.h"
#include "program/Recipe.h"

namespace tilefuzz::program {

/// Each is indexed by its enum. A setting with no word is never written.
inline constexpr std::array<std::string_view, 3> roundingWords = {"", "nearest",
                                                                  "zero"};
inline constexpr std::array<std::string_view, 3> paddingWords = {"", "zero",
                                                                 "nan"};
inline constexpr std::array<std::string_view, 2> precisionWords = {"ieee",
                                                                   "tf32"};
inline constexpr std::array<std::string_view, 6> recipeWords = {
    "poison", "values", "whole", "uniform", "normal", "edges"};

constexpr std::string_view name(Rounding rounding) {
  return roundingWords[static_cast<size_t>(rounding)];
}
constexpr std::string_view name(Padding padding) {
  return paddingWords[static_cast<size_t>(padding)];
}
constexpr std::string_view name(Precision precision) {
  return precisionWords[static_cast<size_t>(precision)];
}
constexpr std::string_view name(Recipe::Kind kind) {
  return recipeWords[static_cast<size_t>(kind)];
}

} // namespace tilefuzz::program
