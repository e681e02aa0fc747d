// Turns runs of equal marks into rectangles.

#include "reports/html/TilePicture.h"

#include "reports/Template.h"
#include "reports/Text.h"

#include <fmt/format.h>

namespace json = llvm::json;

namespace tilefuzz::reports {

/// A row is the last axis, unless that would make a line too thin to read.
static int64_t columnsOf(const WrongTile &tile) {
  static constexpr int64_t wrapped = 32;
  static constexpr int64_t longestSide = 256;
  int64_t elements = std::ssize(tile.marks);
  int64_t last = tile.shape.empty() ? 1 : tile.shape.back();
  if (tile.shape.size() > 1 && last <= longestSide &&
      elements / last <= longestSide)
    return last;
  int64_t columns = wrapped;
  while (columns * columns < elements)
    columns *= 2;
  return std::min(columns, elements);
}

static std::string pathOf(std::string_view marks, char mark, size_t columns) {
  std::string path;
  for (size_t at = marks.find(mark); at < marks.size();) {
    size_t end = std::min({marks.find_first_not_of(mark, at), marks.size(),
                           (at / columns + 1) * columns});
    path += fmt::format("M{0} {1}h{2}v1h-{2}z", at % columns, at / columns,
                        end - at);
    at = marks.find(mark, end);
  }
  return path;
}

static std::string caption(const WrongTile &tile, int64_t columns) {
  std::string what = "A single value stored to " + tile.buffer;
  if (tile.start)
    what =
        fmt::format("The buffer {} from element {}", tile.buffer, *tile.start);
  else if (!tile.shape.empty())
    what = fmt::format("A tile of [{}] stored to {}",
                       fmt::join(tile.shape, ", "), tile.buffer);
  if (!tile.shape.empty() &&
      (tile.shape.size() > 2 || columns != tile.shape.back()))
    what += fmt::format(", {} to a row", columns);
  return fmt::format("{}. The whole buffer has {}.", what,
                     counted(tile.wrong, "wrong element"));
}

/// In pixels. Each side is scaled alone, so that a thin tile can be read.
static int64_t cellSide(int64_t cells, int64_t room) {
  static constexpr int64_t largest = 24;
  return std::min(room / cells, largest);
}

/// Lines between the cells, along each axis on which they leave room.
static std::string rules(int64_t columns, int64_t width, int64_t rows,
                         int64_t height) {
  static constexpr int64_t smallestRuled = 6;
  std::string path;
  for (int64_t x = 1; width >= smallestRuled && x < columns; ++x)
    path += fmt::format("M{} 0v{}", x, rows);
  for (int64_t y = 1; height >= smallestRuled && y < rows; ++y)
    path += fmt::format("M0 {}h{}", y, columns);
  return path;
}

json::Value tilePicture(const WrongTile &tile) {
  int64_t columns = columnsOf(tile);
  int64_t rows = (std::ssize(tile.marks) + columns - 1) / columns;
  int64_t width = cellSide(columns, 512);
  int64_t height = cellSide(rows, 256);

  const std::tuple<char, const char *, const char *> kinds[] = {
      {WrongTile::Wrong, "wrong", "wrong"},
      {WrongTile::Stray, "stray", "written, but should not be"},
      {WrongTile::Right, "right", "right"},
      {WrongTile::Unwritten, "unwritten",
       tile.start ? "untouched" : "masked off"}};
  json::Array layers;
  for (auto [mark, style, label] : kinds)
    if (int64_t count = std::ranges::count(tile.marks, mark))
      layers.push_back(
          json::Object{{"style", style},
                       {"label", grouped(count) + " " + label},
                       {"path", pathOf(tile.marks, mark, columns)}});
  return json::Object{{"caption", shown(caption(tile, columns))},
                      {"columns", std::to_string(columns)},
                      {"rows", std::to_string(rows)},
                      {"width", std::to_string(columns * width)},
                      {"height", std::to_string(rows * height)},
                      {"rules", rules(columns, width, rows, height)},
                      {"layers", std::move(layers)}};
}

} // namespace tilefuzz::reports
