// Draws recipes. Zeros are kept rare, since a product with one hides an error
// in the other factor, and ranges wide, so that a wrong address shows.

#include "generator/Inputs.h"

#include "generator/Emit.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace tilefuzz::generator {

static Recipe integerRecipe(Dice &dice, uint64_t seed, DType dtype, Role role,
                            InputKind kind) {
  if (dtype == DType::I1)
    return Recipe::whole(seed, 0, 1);
  if (role == Role::Positive)
    return Recipe::whole(seed, 1, dice.pick({5, 9, 12}));
  if (kind == InputKind::Edges)
    return Recipe::edges(seed);
  if (isUnsigned(dtype)) {
    // Only the upper half of the range tells it from the signed dtype.
    int bits =
        kind == InputKind::Real && dice.chance(0.5) ? bitWidth(dtype) : 8;
    return Recipe::whole(seed, 0, std::ldexp(1, std::min(bits, 53)) - 1);
  }
  if (kind == InputKind::Whole || dtype == DType::I8)
    return Recipe::whole(seed, -100, 100);
  return Recipe::whole(seed, -1000, 1000);
}

static Recipe floatRecipe(Draft &draft, uint64_t seed, DType dtype, Role role,
                          InputKind kind) {
  Dice &dice = draft.dice;
  if (kind == InputKind::Edges && role == Role::Element &&
      (dice.chance(0.6) || draft.style.has(Theme::Edges)))
    return Recipe::edges(seed);
  // Sums of fp8 products stay exact in the 13 bits that some tensor cores keep.
  double most = isFp8(dtype) ? 8 : dice.pick({15, 20, 30});
  bool isPositive = role == Role::Positive || dice.chance(0.2);
  if (kind != InputKind::Real)
    return Recipe::whole(seed, isPositive ? 1 : -most, most);
  if (isPositive)
    return Recipe::uniform(seed, 0.5, most);
  return dice.chance(0.5) ? Recipe::uniform(seed, -most, most)
                          : Recipe::normal(seed, dice.pick({4, 8}));
}

static Recipe factorRecipe(Dice &dice, uint64_t seed, DType dtype,
                           InputKind kind) {
  if (isFloat(dtype) && kind == InputKind::Real)
    return Recipe::uniform(seed, 0.8, 1.2);
  // Each float stands beside its reciprocal, so long products stay in range.
  std::vector<double> values = {1, -1, -1, 2, 0.5, -2, 0.5, 2, -0.5, 1, -1};
  if (isInteger(dtype))
    values = {1, -1, 3, 3, -3, 5, -5, 7, 9, 1, -1};
  dice.shuffle(values);
  std::vector<Bits> literals;
  literals.reserve(values.size());
  for (double value : values)
    literals.push_back(bitsOf(dtype, value));
  return Recipe::values(std::move(literals));
}

static Recipe scaleRecipe(uint64_t seed, Role role, InputKind kind) {
  if (kind == InputKind::Edges && role == Role::LeastScale)
    return Recipe::whole(seed, 0, 2);
  // These keep each number times its scale within bf16.
  if (kind == InputKind::Edges && role == Role::GreatScale)
    return Recipe::whole(seed, 244, 246);
  int reach = kind == InputKind::Whole ? 1 : 3;
  return Recipe::whole(seed, unitScale - reach, unitScale + reach);
}

std::vector<Recipe> drawRecipes(Draft &draft, DType dtype, Role role) {
  std::vector<Recipe> recipes;
  for (InputKind kind : draft.style.inputSets) {
    uint64_t seed = draft.dice.below(10000);
    if (role == Role::Label && dtype != DType::I1)
      recipes.push_back(Recipe::whole(seed, isUnsigned(dtype) ? 0 : -1, 2));
    else if (isScale(role))
      recipes.push_back(scaleRecipe(seed, role, kind));
    else if (role == Role::Factor)
      recipes.push_back(factorRecipe(draft.dice, seed, dtype, kind));
    else if (isFloat(dtype))
      recipes.push_back(floatRecipe(draft, seed, dtype, role, kind));
    else
      recipes.push_back(integerRecipe(draft.dice, seed, dtype, role, kind));
  }
  return recipes;
}

ValueId addScalar(Draft &draft, DType dtype) {
  std::vector<Recipe> recipes;
  // Targets specialise on integers that are 1, or multiples of 16.
  int special = isInteger(dtype) ? draft.dice.pick({0, 0, 0, 1, 16}) : 0;
  for (InputKind kind : draft.style.inputSets) {
    double value = draft.dice.pick({-7, -3, -2, -1, 1, 2, 3, 5, 9, 16});
    if (special != 0)
      value = special == 1 ? 1 : special * draft.dice.pick({-2, 1, 2, 3});
    if (isFloat(dtype) && kind == InputKind::Real)
      value *= draft.dice.pick({0.3, 0.7, 1.1});
    recipes.push_back(Recipe::constant(bitsOf(dtype, value)));
  }
  return draft.program.addScalar(dtype, std::move(recipes), "alpha");
}

Amount addAmount(Draft &draft, std::string_view name,
                 llvm::ArrayRef<int64_t> values) {
  std::vector<Recipe> recipes;
  recipes.reserve(draft.style.inputSets.size());
  for (size_t set = 0; set < draft.style.inputSets.size(); ++set)
    recipes.push_back(Recipe::constant(
        encodeInteger(DType::I32, values[set % values.size()])));
  int64_t most = *llvm::max_element(values);
  if (!draft.wants(Theme::FromMemory, 0.3))
    return {most, draft.program.addScalar(DType::I32, std::move(recipes),
                                          std::string(name))};
  ValueId buffer = draft.program.addBuffer(DType::I32, 1, std::move(recipes),
                                           std::string(name) + "_at");
  return {most, draft.emit(name, OpKind::Load, {buffer})};
}

Amount drawAmount(Draft &draft, std::string_view name, int64_t value) {
  if (draft.wants(Theme::RunTimeValues, 0.7))
    return addAmount(draft, name, {value});
  return {value};
}

} // namespace tilefuzz::generator
