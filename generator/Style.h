// What one program is about. Each draws a few themes and dtypes of its own and
// leaves the rest out, which reaches deeper into each than an even mix would.

#pragma once

#include "generator/Dice.h"
#include "generator/Generator.h"

namespace tilefuzz::generator {

using namespace program;

/// A theme scales the weight of its rules, or the chance of a variation.
enum class Theme : uint8_t {
  Arithmetic,
  Logic,
  Math,
  Casts,
  Selects,
  Layout,
  Shuffles,
  Reductions,
  Combiners,
  Indices,
  Dots,
  Loops,
  Branches,
  Atomics,
  Masks,
  BlockPointers,
  Descriptors,
  Hints,
  LoopOptions,
  OddStrides,
  RunTimeValues,
  OddBounds,
  RoundingModes,
  HighRanks,
  TinyTiles,
  HugeTiles,
  Knobs,
  Bends,
  /// Graphs of data movement stand between the ops of other rules.
  Moves,
  /// Sizes, strides, bounds and conditions come from memory.
  FromMemory,
  /// Loads stay in loops that do not change them.
  Invariants,
  DeepNests,
  Long,
  /// Edge values go straight to rare ops.
  Edges,
  /// The finished program takes a few of the mutator's steps.
  Twists,
  /// What the in-tree compiler lacks, and more of the library's functions.
  Extras,
  /// Opens with a matmul of 128 x 128 or more, as tuned kernels have.
  LargeDots,
};
inline constexpr size_t themeCount = static_cast<size_t>(Theme::LargeDots) + 1;

enum class InputKind : uint8_t { Whole, Real, Edges };

/// Thrown to take back the ops of the current attempt: see Draft::attempt.
struct Rejected : std::exception {};

inline void require(bool holds) {
  if (!holds)
    throw Rejected();
}

class Style {
public:
  /// Throws InputError for an unknown profile.
  Style(Dice &dice, const Options &options);

  Launch launch;
  /// The first is always whole numbers. Only the last has loops with no trips.
  std::vector<InputKind> inputSets;
  /// The most elements in a tile.
  int64_t tileElements = 0;
  /// Growth ends at this many ops, as `countOps` counts, before the stores.
  int ops = 0;
  /// Or after this many rules beyond the first.
  int steps = 0;

  /// Whether its outermost loops, and a few others, ask for warp
  /// specialisation.
  bool specializes = false;
  /// Whether it is a specialised matmul as a tutorial has it, and nothing else.
  /// Hopper's warps get roles in little more than that.
  bool isTextbook = false;
  /// Whether it is one pattern and a few steps, on small tiles. Such a program
  /// compiles in a third of the time.
  bool isBrief = false;

  int length() const { return options.length; }
  int64_t threads() const { return int64_t(32) * launch.warps; }
  /// From 0, for a theme that the program leaves out, to 1.
  double level(Theme theme) const { return levels[size_t(theme)]; }
  bool has(Theme theme) const { return level(theme) > 0; }
  /// Whether the profile asks for `theme`, or another theme does.
  bool stresses(Theme theme) const { return stressed[size_t(theme)]; }

  const std::set<std::string> &without() const { return options.without; }
  bool allows(std::string_view feature) const;
  bool allows(OpKind kind, DType dtype) const;

  /// A dtype of `legal` that `kind` is allowed on: one of the program's own if
  /// there is any. Throws Rejected.
  DType drawDType(Dice &dice, DTypeSet legal, OpKind kind) const;

private:
  const Options &options;
  std::array<double, themeCount> levels = {};
  std::array<bool, themeCount> stressed = {};
  DTypeSet palette;

  void drawThemes(Dice &dice);
  void stressAtRandom(Dice &dice);
  void drawPalette(Dice &dice);
  void drawKnobs(Dice &dice);
  void drawLaunch(Dice &dice);
  void drawSizes(Dice &dice);
  int drawSetting(Dice &dice, std::string_view setting,
                  llvm::ArrayRef<int> choices) const;
};

} // namespace tilefuzz::generator
