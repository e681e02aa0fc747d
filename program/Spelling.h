// What the parser and the printer must agree on.

#pragma once

#include "program/Op.h"
#include "program/Recipe.h"
#include "program/Type.h"

namespace tilefuzz::program {

/// Each is indexed by its enum. A setting with no word is never written.
inline constexpr std::array<std::string_view, 3> roundingWords = {"", "nearest",
                                                                  "zero"};
inline constexpr std::array<std::string_view, 3> paddingWords = {"", "zero",
                                                                 "nan"};
inline constexpr std::array<std::string_view, 3> precisionWords = {
    "ieee", "tf32", "tf32x3"};
inline constexpr std::array<std::string_view, 7> recipeWords = {
    "poison", "values", "whole", "uniform", "normal", "edges", "file"};

inline constexpr std::array<std::string_view, 4> typeWords = {"", "ptr",
                                                              "block", "desc"};

/// For an op that has operands inside its attributes, how many come before
/// those.
constexpr std::optional<size_t> positionalOperands(OpForm form) {
  if (form == OpForm::DotScaled)
    return 3;
  for (OpForm two : {OpForm::Store, OpForm::Atomic, OpForm::StoreDesc})
    if (form == two)
      return 2;
  for (OpForm one :
       {OpForm::Load, OpForm::BlockPtr, OpForm::Advance, OpForm::Descriptor,
        OpForm::LoadDesc, OpForm::Histogram, OpForm::While})
    if (form == one)
      return 1;
  return std::nullopt;
}

constexpr std::string_view name(Type::Kind kind) {
  return typeWords[static_cast<size_t>(kind)];
}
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
