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
    {Theme::Reductions, 0.45},
    {Theme::Indices, 0.3},
    {Theme::Dots, 0.3, {"dot", "rank.2"}},
    {Theme::Loops, 0.4, {"for"}},
    {Theme::Masks, 0.6, {"load.mask", "load.other", "store.mask", "lt", "i1"}},
    {Theme::BlockPointers, 0.4, {"block_ptr"}},
    {Theme::OddStrides, 0.45},
    {Theme::RunTimeValues, 0.65},
    {Theme::OddBounds, 0.6},
    {Theme::RoundingModes, 0.5},
    {Theme::Rank3, 0.2, {"rank.3"}},
    {Theme::TinyTiles, 0.25},
    {Theme::Bends, 0.55},
}};

struct Profile {
  std::string_view name;
  std::vector<Theme> stressed;
};

const std::vector<Profile> &profileTable() {
  using enum Theme;
  static const std::vector<Profile> table = {
      {"default", {}},
      {"dtypes", {Casts, RoundingModes}},
      {"masks", {Masks, Selects}},
      {"block-pointers", {BlockPointers, Masks}},
      {"dot", {Dots}},
      {"loops", {Loops, OddBounds}},
      {"layout", {Layout, Reductions, Rank3}},
      {"indexing", {Indices, OddStrides}},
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

Style::Style(Dice &dice, const Options &options) : options(options) {
  drawThemes(dice);
  drawPalette(dice);
  drawLaunch(dice);
  inputSets = {InputKind::Whole, InputKind::Real};
  if (dice.chance(0.5))
    inputSets.push_back(InputKind::Edges);
  ops = static_cast<int>(dice.between(7, 24));

  // Compile time grows with the elements of a thread, and the oracle's with
  // those of the whole grid.
  int64_t perThread = dice.chance(0.03) ? 64 : dice.pick({4, 8, 8, 16, 16, 32});
  int64_t perGrid =
      dice.chance(0.03) ? 16384 : dice.pick({1024, 2048, 2048, 4096});
  tileElements =
      std::min(perThread * 32 * launch.warps, perGrid / launch.instances());
}

bool Style::stresses(Theme theme) const {
  return llvm::is_contained(profileNamed(options.profile).stressed, theme);
}

bool Style::allows(std::string_view feature) const {
  return without().empty() || !without().contains(std::string(feature));
}

bool Style::allows(OpKind kind, DType dtype) const {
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

void Style::drawThemes(Dice &dice) {
  for (const ThemeInfo &row : themeTable) {
    double level = dice.chance(row.share) ? dice.pick({0.3, 0.6, 0.9}) : 0;
    if (stresses(row.theme))
      level = 0.9;
    if (llvm::all_of(row.needs, [&](auto need) { return allows(need); }))
      levels[size_t(row.theme)] = level;
  }
}

void Style::drawPalette(Dice &dice) {
  llvm::SmallVector<int, 16> weights;
  for (const DTypeInfo &row : dtypeTable) {
    bool isUsual = dtypes::floats.contains(row.dtype) && row.bits < 64;
    weights.push_back(allows(row.name) ? (isUsual ? 5 : 2) : 0);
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

void Style::drawLaunch(Dice &dice) {
  launch.warps = drawSetting(dice, "warps", {1, 1, 1, 1, 2, 2, 2, 2, 4, 4,
                                             4, 4, 4, 4, 4, 4, 8, 8, 8, 16});
  launch.stages = drawSetting(dice, "stages", {1, 1, 2, 2, 2, 3, 3, 3, 4, 4});
  if (!allows("grid") || !allows("program_id") || dice.chance(0.5))
    return;
  using Grid = std::array<uint32_t, 3>;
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
