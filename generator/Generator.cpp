// Checks the options, and grows drafts until one is a program that meets them.

#include "generator/Generator.h"

#include "generator/Advisor.h"
#include "generator/Engine.h"
#include "generator/Mutator.h"
#include "generator/Outputs.h"
#include "program/Advice.h"
#include "program/Analysis.h"
#include "program/Error.h"
#include "program/Limits.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace tilefuzz::generator {

static bool isFeatureWord(llvm::StringRef word) {
  static constexpr std::array settings = {
      "mask",       "other",   "block",        "check", "pad",    "zero",
      "nan",        "tf32",    "inf",          "carry", "nested", "rounding",
      "nearest",    "rank",    "warps",        "grid",  "stages", "atomic",
      "batch",      "reverse", "combine",      "pair",  "unroll", "flatten",
      "specialize", "ctas",    "tf32x3",       "fetch", "many",   "high",
      "library",    "large",   "pack",         "fast",  "scale",  "host",
      "advice",     "shallow", "negative-zero"};
  return llvm::is_contained(settings, word) || dtypeNamed(word) ||
         (!word.empty() && llvm::all_of(word, llvm::isDigit)) ||
         llvm::any_of(adviceTable(),
                      [&](const AdviceInfo &row) {
                        return row.keyword == std::string_view(word);
                      }) ||
         llvm::any_of(opTable, [&](const OpInfo &op) {
           return op.keyword == std::string_view(word);
         });
}

/// A misspelt name would otherwise switch nothing off, and say nothing.
static void checkFeatureNames(const Options &options) {
  for (const std::string &feature : options.without)
    if (!llvm::all_of(llvm::split(feature, '.'), isFeatureWord))
      throw InputError(fmt::format(
          "there is no feature '{}'; names are like 'dot', 'bf16', 'dot.f16', "
          "'cast.f64.f16', 'load.mask' and 'rank.3'",
          feature));
}

static std::optional<Program> tryToGenerate(Dice &dice,
                                            const Options &options) {
  Style style(dice, options);
  try {
    Draft draft(dice, style);
    growKernel(draft);
    draft.preview.stop();
    storeLeftovers(draft);
    Program program = std::move(draft).finish();
    // Some features, such as `where.inf`, belong to no single op.
    require(options.without.empty() ||
            llvm::all_of(features(program),
                         [&](auto &name) { return style.allows(name); }));
    require(!program.body.ops.empty() &&
            program.parameters.size() <= limits::parameters);
    if (style.has(Theme::Twists))
      program = Mutator(std::move(program), "a new program")
                    .twist(dice.below(UINT32_MAX), options);
    addHabits(program, dice, options);
    return program;
  } catch (const Rejected &) {
    return std::nullopt;
  }
}

std::set<std::string> plannedFeatures(uint64_t seed, const Options &options) {
  Dice dice(seed, 0);
  Style style(dice, options);
  std::set<std::string> names;
  if (style.has(Theme::LargeDots))
    names.emplace("dot.large");
  if (style.launch.ctas > 1)
    names.emplace("ctas");
  return names;
}

Program generate(uint64_t seed, const Options &options) {
  checkFeatureNames(options);
  for (uint64_t stream = 0; stream < 40; ++stream) {
    Dice dice(seed, stream);
    if (std::optional<Program> program = tryToGenerate(dice, options))
      return std::move(*program);
  }
  throw InputError(fmt::format("no program can be made without {}",
                               llvm::join(options.without, ", ")));
}

} // namespace tilefuzz::generator
