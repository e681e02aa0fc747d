// The profiles, and how a program's themes, dtypes and launch are drawn.

#include "generator/Style.h"

#include "program/Error.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace tilefuzz::generator {
namespace {

struct ThemeInfo {
  Theme theme;
  /// The share of programs that have it.
  double share;
  /// It is left out if one of these features is.
  std::array<std::string_view, 5> needs = {};
};

constexpr std::array<ThemeInfo, themeCount> themeTable = {{
    {Theme::Arithmetic, 0.9},
    {Theme::Logic, 0.35},
    {Theme::Math, 0.3},
    {Theme::Casts, 0.65, {"cast"}},
    {Theme::Selects, 0.45, {"where"}},
    {Theme::Layout, 0.55},
    {Theme::Shuffles, 0.25},
    {Theme::Reductions, 0.45},
    {Theme::Combiners, 0.25},
    {Theme::Indices, 0.3},
    {Theme::Dots, 0.3, {"dot", "rank.2"}},
    {Theme::Loops, 0.4, {"for"}},
    {Theme::Branches, 0.25, {"i1"}},
    {Theme::Atomics, 0.15},
    {Theme::Masks, 0.6, {"load.mask", "load.other", "store.mask", "lt", "i1"}},
    {Theme::BlockPointers, 0.4, {"block_ptr"}},
    {Theme::Descriptors, 0.2, {"descriptor"}},
    {Theme::Hints, 0.15, {"hint"}},
    {Theme::LoopOptions, 0.45},
    {Theme::OddStrides, 0.45},
    {Theme::RunTimeValues, 0.65},
    {Theme::OddBounds, 0.6},
    {Theme::RoundingModes, 0.5},
    {Theme::HighRanks, 0.2, {"rank.3"}},
    {Theme::TinyTiles, 0.25},
    {Theme::HugeTiles, 0.035, {"warps.1"}},
    {Theme::Knobs, 0.035},
    {Theme::Bends, 0.55},
    {Theme::Moves, 0.3, {"reshape"}},
    {Theme::FromMemory, 0.2, {"load"}},
    {Theme::Invariants, 0.2},
    {Theme::DeepNests, 0.025, {"for.nested"}},
    {Theme::Long, 0.015},
    {Theme::Edges, 0.06},
    {Theme::Twists, 0.2},
    // The default target cannot compile these.
    {Theme::Extras, 0.025},
    {Theme::LargeDots, 0.26, {"dot", "rank.2", "dot.large", "for", "warps.4"}},
}};

/// A program that has the first theme stresses the second. Warps are given
/// roles only in matmul loops, and the kernels with the largest tiles convert
/// and pad them.
constexpr std::array<std::pair<Theme, Theme>, 7> companions = {{
    {Theme::Knobs, Theme::Dots},
    {Theme::Knobs, Theme::Descriptors},
    {Theme::HugeTiles, Theme::HugeTiles},
    {Theme::HugeTiles, Theme::Masks},
    {Theme::Extras, Theme::Extras},
    {Theme::DeepNests, Theme::DeepNests},
    {Theme::Edges, Theme::Edges},
}};

struct Profile {
  std::string_view name;
  std::vector<Theme> stressed;
  bool isBrief = false;
};

/// These make a program long, or its tiles large.
constexpr std::array bulkyThemes = {Theme::HugeTiles, Theme::DeepNests,
                                    Theme::Long, Theme::LargeDots};

const std::vector<Profile> &profileTable() {
  using enum Theme;
  static const std::vector<Profile> table = {
      {"default", {}},
      {"dtypes", {Casts, RoundingModes}},
      {"masks", {Masks, Selects}},
      {"block-pointers", {BlockPointers, Masks}},
      {"dot", {Dots}},
      {"loops", {Loops, OddBounds, LoopOptions}},
      {"layout", {Layout, Shuffles, Reductions, HighRanks}},
      {"moves", {Moves}},
      {"indexing", {Indices, OddStrides}},
      {"knobs", {Knobs, LoopOptions}},
      {"extras", {Extras, Atomics}},
      {"large-dots", {LargeDots}},
      {"brief", {}, true},
  };
  return table;
}

const Profile &profileNamed(const std::string &name) {
  for (const Profile &profile : profileTable())
    if (profile.name == name)
      return profile;
  throw InputError(fmt::format("there is no profile '{}'; choose from: {}",
                               name, llvm::join(profiles(), ", ")));
}

} // namespace

std::vector<std::string> profiles() {
  std::vector<std::string> names;
  for (const Profile &profile : profileTable())
    names.emplace_back(profile.name);
  return names;
}

Style::Style(Dice &dice, const Options &options)
    : isBrief(profileNamed(options.profile).isBrief), options(options) {
  drawThemes(dice);
  drawPalette(dice);
  drawKnobs(dice);
  drawLaunch(dice);
  drawSizes(dice);
  inputSets = {InputKind::Whole, InputKind::Real};
  if (dice.chance(0.5) || has(Theme::Edges))
    inputSets.push_back(InputKind::Edges);
}

void Style::drawSizes(Dice &dice) {
  if (isBrief) {
    ops = INT_MAX;
    steps = dice.pick({0, 1, 2, 3, 4}) * length();
    tileElements = std::min<int64_t>(dice.pick({1, 2, 4, 8}) * threads(), 1024);
    return;
  }
  if (has(Theme::HugeTiles)) {
    steps = ops = static_cast<int>(dice.between(4, 8)) * length();
    tileElements = 128 * threads();
    return;
  }
  if (isTextbook) {
    tileElements = 4096;
    return;
  }
  // Every op on a large result is slow to judge.
  ops = static_cast<int>(has(Theme::LargeDots) ? dice.between(4, 10)
                                               : dice.between(7, 24)) *
        length();
  // Compile time grows with the elements of a thread, and the oracle's with
  // those of the whole grid.
  int64_t perThread = dice.chance(0.03) ? 64 : dice.pick({4, 8, 8, 16, 16, 32});
  int64_t perGrid =
      dice.chance(0.03) ? 16384 : dice.pick({1024, 2048, 2048, 4096});
  if (has(Theme::Long)) {
    ops *= dice.pick({3, 4, 6});
    perThread = dice.pick({1, 2, 4});
  }
  steps = ops;
  tileElements = std::min(perThread * threads(), perGrid / launch.instances());
}

bool Style::allows(std::string_view feature) const {
  return without().empty() || !without().contains(std::string(feature));
}

bool Style::allows(OpKind kind, DType dtype) const {
  if (info(kind).form == OpForm::Atomic && !has(Theme::Extras) &&
      (dtype == DType::BF16 || (isFloat(dtype) && kind != OpKind::AtomicAdd)))
    return false;
  return without().empty() ||
         (allows(name(kind)) && allows(name(dtype)) &&
          allows(fmt::format("{}.{}", name(kind), name(dtype))));
}

DType Style::drawDType(Dice &dice, DTypeSet legal, OpKind kind) const {
  llvm::SmallVector<DType, 16> own, others;
  for (const DTypeInfo &row : dtypeTable)
    if (legal.contains(row.dtype) && allows(kind, row.dtype))
      (palette.contains(row.dtype) ? own : others).push_back(row.dtype);
  require(!own.empty() || !others.empty());
  return dice.pickFrom(own.empty() ? others : own);
}

/// Edge values and knobs each lead to far more code than their one theme says.
void Style::stressAtRandom(Dice &dice) {
  llvm::SmallVector<int, themeCount> weights(themeCount, 1);
  for (Theme theme : bulkyThemes)
    weights[size_t(theme)] = 0;
  weights[size_t(Theme::Edges)] = weights[size_t(Theme::Knobs)] = 2;
  for (int count = 0; count < 3; ++count)
    stressed[dice.weighted(weights).value_or(0)] = true;
}

void Style::drawThemes(Dice &dice) {
  for (Theme theme : profileNamed(options.profile).stressed)
    stressed[size_t(theme)] = true;
  if (isBrief)
    stressAtRandom(dice);
  auto setLevel = [&](Theme theme, double level) {
    if (llvm::all_of(themeTable[size_t(theme)].needs,
                     [&](auto need) { return allows(need); }))
      levels[size_t(theme)] = stresses(theme) ? 0.9 : level;
  };
  for (const ThemeInfo &row : themeTable)
    setLevel(row.theme,
             dice.chance(row.share) ? dice.pick({0.3, 0.6, 0.9}) : 0);
  if (isBrief)
    for (Theme theme : bulkyThemes)
      levels[size_t(theme)] = 0;
  if (has(Theme::LargeDots))
    for (Theme other :
         {Theme::HugeTiles, Theme::TinyTiles, Theme::HighRanks,
          Theme::DeepNests, Theme::Long, Theme::Edges, Theme::Twists})
      levels[size_t(other)] = 0;
  for (auto [theme, companion] : companions)
    if (has(theme)) {
      stressed[size_t(companion)] = true;
      setLevel(companion, 0);
    }
}

void Style::drawPalette(Dice &dice) {
  llvm::SmallVector<int, 16> weights;
  for (const DTypeInfo &row : dtypeTable) {
    int weight = row.isUnsigned ? 1 : 2;
    if (dtypes::floats.contains(row.dtype) && row.bits < 64)
      weight = isBrief ? 3 : 6;
    weights.push_back(allows(row.name) ? weight : 0);
  }
  int64_t count = stresses(Theme::Casts) ? 6 : dice.between(2, 4);
  while (count-- > 0)
    if (std::optional<size_t> index = dice.weighted(weights)) {
      palette = palette | DTypeSet{dtypeTable[*index].dtype};
      weights[*index] = 0;
    }
}

int Style::drawSetting(Dice &dice, std::string_view setting,
                       llvm::ArrayRef<int> choices) const {
  llvm::SmallVector<int, 32> allowed;
  for (int choice : choices)
    if (without().empty() || allows(fmt::format("{}.{}", setting, choice)))
      allowed.push_back(choice);
  if (allowed.empty())
    throw InputError(
        fmt::format("every number of {} is switched off", setting));
  return dice.pickFrom(allowed);
}

void Style::drawKnobs(Dice &dice) {
  if (!has(Theme::Knobs) && !(has(Theme::LargeDots) && dice.chance(0.9))) {
    // Every op must cope with a tile that is split among CTAs, not only dots.
    if (!has(Theme::LargeDots) && dice.chance(isBrief ? 0.15 : 0.08) &&
        allows("ctas"))
      launch.ctas = dice.pick({2, 2, 4});
    return;
  }
  bool clusters = dice.chance(0.5);
  specializes = (!clusters || dice.chance(0.1)) && allows("for.specialize");
  if (clusters && allows("ctas"))
    launch.ctas = dice.pick({2, 2, 2, 4});
  // Compilers split little but a plain matmul among CTAs or roles, so some are.
  if (has(Theme::LargeDots) && dice.chance(0.5)) {
    for (Theme twist : {Theme::Bends, Theme::Branches, Theme::Casts,
                        Theme::Indices, Theme::Moves, Theme::FromMemory})
      levels[size_t(twist)] = 0;
    isTextbook = specializes && !clusters && dice.chance(0.6);
  }
  // Roles go to the warps of a loop that loads through descriptors.
  if (specializes && allows("descriptor"))
    levels[size_t(Theme::Descriptors)] = 1;
}

void Style::drawLaunch(Dice &dice) {
  launch.warps = drawSetting(dice, "warps", {1, 1, 1, 1, 2, 2, 2, 2, 4, 4,
                                             4, 4, 4, 4, 4, 4, 8, 8, 8, 16});
  // Roles go to whole groups of four warps.
  if (specializes && launch.warps < 4 && allows("warps.4"))
    launch.warps = 4;
  if (has(Theme::LargeDots))
    launch.warps = isTextbook ? 4 : drawSetting(dice, "warps", {4, 4, 8});
  launch.stages = drawSetting(dice, "stages", {1, 1, 2, 2, 2, 3, 3, 3, 4, 4});
  if (isTextbook && launch.stages == 1 && allows("stages.3"))
    launch.stages = 3;
  // With one warp, a thread has many elements and the oracle still has few.
  if (has(Theme::HugeTiles)) {
    launch.warps = 1;
    return;
  }
  if (!allows("grid") || !allows("program_id") ||
      dice.chance(isBrief ? 0.8 : 0.5))
    return;
  using Grid = std::array<uint32_t, 3>;
  if (has(Theme::LargeDots)) {
    launch.grid = dice.pick<Grid>({{1, 1, 1}, {2, 1, 1}, {2, 1, 1}, {1, 2, 1}});
    return;
  }
  launch.grid = dice.pick<Grid>({{2, 1, 1},
                                 {2, 1, 1},
                                 {2, 1, 1},
                                 {2, 1, 1},
                                 {3, 1, 1},
                                 {3, 1, 1},
                                 {1, 2, 1},
                                 {1, 1, 2},
                                 {2, 2, 1},
                                 {2, 1, 2},
                                 {3, 2, 1},
                                 {2, 2, 2}});
}

} // namespace tilefuzz::generator
