// The features of the language that the in-tree compiler does not take.

#pragma once

#include "program/Analysis.h"

namespace tilefuzz::compiler {

struct Gap {
  /// A name of `program::features`.
  std::string_view feature;
  std::string_view reason;
};

inline constexpr std::string_view onlyWindows =
    "its descriptors only load and store windows";

/// A program with one of these gives `unsupported`, and never reaches the
/// importer, whose case for it can be `llvm_unreachable`.
inline constexpr auto gaps = std::to_array<Gap>({
    {"barrier", "its passes take a load to see only the inputs"},
    {"histogram", "it has no lowering for it"},
    {"sort", "it has no lowering for it"},
    {"topk", "it has no lowering for it"},
    {"randint", "it has no lowering for it"},
    {"rand", "it has no lowering for it"},
    {"dot_scaled", "it has no lowering for it"},
    {"gather_desc", onlyWindows},
    {"scatter_desc", onlyWindows},
    {"atomic_add_desc", onlyWindows},
    {"atomic_min_desc", onlyWindows},
    {"atomic_max_desc", onlyWindows},
    {"atomic_and_desc", onlyWindows},
    {"atomic_or_desc", onlyWindows},
    {"atomic_xor_desc", onlyWindows},
    {"atomic.fetch", "its atomics give no result"},
    {"atomic_xchg", "its atomics only combine"},
    {"atomic_cas", "its atomics only combine"},
    {"atomic_add.bf16", "it has no lowering for it"},
    {"atomic_min.f32", "PTX has no such atomic"},
    {"atomic_min.f64", "PTX has no such atomic"},
    {"atomic_max.f32", "PTX has no such atomic"},
    {"atomic_max.f64", "PTX has no such atomic"},
    {"dot.tf32x3", "it does not split the operands of a dot"},
    {"rank.high", "its tiles have at most four axes"},
});

/// It takes this too, but such a program costs several usual ones, and reaches
/// no instruction that they do not.
inline constexpr std::string_view costlyFeature = "dot.large";

/// What a generator of programs for it should leave out. It ignores advice.
inline std::set<std::string> unwantedFeatures() {
  std::set<std::string> names = {std::string(costlyFeature), "advice"};
  for (const Gap &gap : gaps)
    names.emplace(gap.feature);
  return names;
}

/// The first of `declared` that `program` has, as `feature: reason`.
inline std::optional<std::string> findGap(const program::Program &program,
                                          llvm::ArrayRef<Gap> declared = gaps) {
  std::set<std::string> present = features(program);
  for (const Gap &gap : declared)
    if (std::string feature(gap.feature); present.contains(feature))
      return feature.append(": ").append(gap.reason);
  return std::nullopt;
}

} // namespace tilefuzz::compiler
