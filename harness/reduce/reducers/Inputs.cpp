// Reduces input sets, recipes and the lengths of buffers.

#include "harness/reduce/FreshBuffers.h"

namespace tilefuzz::harness::minimizer {

void keepOneInputSet(const Subject &subject, Edits &edits) {
  size_t sets = subject.program.inputSets();
  for (size_t set = 0; sets > 1 && set < sets; ++set)
    edits.push_back({fmt::format("input set {}", set), [=](Program &program) {
                       for (Parameter &parameter : program.parameters)
                         parameter.recipes = {parameter.recipes[set]};
                     }});
}

void trimBuffers(const Subject &subject, Edits &edits) {
  auto trim = [&subject](Program &program, size_t index) {
    Parameter &parameter = program.parameters[index];
    parameter.elements = subject.trace().lengthsUsed()[index];
    for (Recipe &recipe : parameter.recipes)
      if (recipe.literals.size() > parameter.elements)
        recipe.literals.resize(parameter.elements);
  };
  edits.push_back({"trim all", [=](Program &program) {
                     for (size_t index = 0; index < program.parameters.size();
                          ++index)
                       trim(program, index);
                   }});
  for (auto [index, parameter] : llvm::enumerate(subject.program.parameters))
    edits.push_back({fmt::format("trim {}", parameter.value),
                     [=](Program &program) { trim(program, index); }});
}

namespace {

/// A recipe that any buffer can have.
struct ShortRecipe {
  std::string_view name;
  Recipe (*make)(DType dtype, uint64_t seed);
};

constexpr auto shortRecipes = std::to_array<ShortRecipe>({
    {"ones", [](DType dtype,
                uint64_t) { return Recipe::constant(encodeNumber(dtype, 1)); }},
    {"small", smallNumbers},
    {"normal",
     [](DType dtype, uint64_t seed) {
       return isFloat(dtype) ? Recipe::normal(seed)
                             : Recipe::whole(seed, 1, 100);
     }},
    {"edges", [](DType, uint64_t seed) { return Recipe::edges(seed); }},
});

} // namespace

static void useRecipe(Program &program, size_t index, const ShortRecipe &row) {
  Parameter &parameter = program.parameters[index];
  for (Recipe &recipe : parameter.recipes)
    if (recipe.kind != Recipe::Kind::Poison)
      recipe = row.make(program.typeOf(parameter.value).dtype, index + 1);
}

/// What is kept of a list is repeated, so some lane still gets each literal.
static void halveLiterals(const Parameter &parameter, size_t index,
                          Edits &edits) {
  llvm::ArrayRef<Bits> literals = parameter.recipes[0].literals;
  size_t half = literals.size() / 2;
  if (half == 0)
    return;
  for (llvm::ArrayRef<Bits> kept :
       {literals.take_front(half), literals.drop_front(half)})
    edits.push_back(
        {fmt::format("literals {} from {} of {}", parameter.value,
                     kept.data() - literals.data(), literals.size()),
         [=](Program &program) {
           program.parameters[index].recipes[0] = Recipe::values(kept.vec());
         }});
}

/// A short tensor becomes literals, which can be halved in their turn.
static void spellOutTensor(const Parameter &parameter, size_t index,
                           Edits &edits) {
  static constexpr int64_t mostElements = 1 << 14;
  if (!parameter.recipes[0].tensor || parameter.elements > mostElements)
    return;
  edits.push_back(
      {fmt::format("spell out {}", parameter.value), [=](Program &program) {
         Parameter &changed = program.parameters[index];
         DType dtype = program.typeOf(changed.value).dtype;
         std::vector<Bits> literals(changed.elements);
         for (int64_t at = 0; at < changed.elements; ++at)
           literals[at] = elementAt(changed.recipes[0], dtype, at);
         changed.recipes[0] = Recipe::values(std::move(literals));
       }});
}

void simplifyRecipes(const Subject &subject, Edits &edits) {
  const std::vector<Parameter> &parameters = subject.program.parameters;
  for (const ShortRecipe &row : shortRecipes)
    edits.push_back(
        {fmt::format("all recipes {}", row.name), [&](Program &program) {
           for (auto [index, parameter] : llvm::enumerate(parameters))
             if (program.isBuffer(parameter))
               useRecipe(program, index, row);
         }});
  // A recipe that takes one short line is not worth a test of its own.
  for (auto [index, parameter] : llvm::enumerate(parameters)) {
    if (parameter.recipes[0].literals.size() < 2 &&
        !parameter.recipes[0].tensor)
      continue;
    for (const ShortRecipe &row : llvm::drop_begin(shortRecipes))
      edits.push_back({fmt::format("recipe {} {}", parameter.value, row.name),
                       [index, &row](Program &program) {
                         useRecipe(program, index, row);
                       }});
    spellOutTensor(parameter, index, edits);
    halveLiterals(parameter, index, edits);
  }
}

} // namespace tilefuzz::harness::minimizer
