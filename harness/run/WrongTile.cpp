// Makes, writes and reads the marks of a mismatch.

#include "harness/run/WrongTile.h"

#include "program/Limits.h"
#include "reports/StoredJson.h"

namespace json = llvm::json;

namespace tilefuzz::harness {

using reports::WrongTile;

static constexpr reports::StoredFormat format{"tilefuzz-wrong-elements", 1};

WrongTile wrongTileOf(const program::Program &program,
                      const oracle::Prediction &prediction,
                      const oracle::Mismatch &mismatch) {
  static constexpr int64_t longestStretch = 1024;
  const program::Parameter &buffer = program.parameters[mismatch.parameter];
  WrongTile tile{.buffer = program.values[buffer.value].name,
                 .wrong = std::ssize(mismatch.elements),
                 .shape = {mismatch.shape.begin(), mismatch.shape.end()}};
  auto markOf = [&](int64_t element) -> char {
    if (element < 0)
      return WrongTile::Unwritten;
    bool isWrong = std::ranges::binary_search(mismatch.elements, element);
    if (prediction.writes(mismatch.parameter, element))
      return isWrong ? WrongTile::Wrong : WrongTile::Right;
    return isWrong ? WrongTile::Stray : WrongTile::Unwritten;
  };
  for (int64_t element : mismatch.lanes)
    tile.marks += markOf(element);
  if (!mismatch.lanes.empty())
    return tile;

  int64_t start = mismatch.elements.front() / longestStretch * longestStretch;
  int64_t end = std::min(start + longestStretch, buffer.elements);
  tile.start = start;
  tile.shape = {end - start};
  for (int64_t element = start; element < end; ++element)
    tile.marks += markOf(element);
  return tile;
}

std::string renderWrongTile(const WrongTile &tile) {
  return format.render(json::Object{{"buffer", tile.buffer},
                                    {"wrong", tile.wrong},
                                    {"start", tile.start},
                                    {"shape", tile.shape},
                                    {"marks", tile.marks}});
}

static bool marksFillShape(const WrongTile &tile) {
  int64_t left = std::ssize(tile.marks);
  if (left > program::limits::tileElements)
    return false;
  for (int64_t extent : tile.shape) {
    if (extent < 1 || left % extent != 0)
      return false;
    left /= extent;
  }
  return left == 1;
}

WrongTile loadWrongTile(const std::filesystem::path &path) {
  WrongTile tile;
  format.read(path, [&](const json::Value &value, json::Path at) {
    json::ObjectMapper mapper(value, at);
    if (!mapper.map("buffer", tile.buffer) ||
        !mapper.map("wrong", tile.wrong) || !mapper.map("start", tile.start) ||
        !mapper.map("shape", tile.shape) || !mapper.map("marks", tile.marks))
      return false;
    if (marksFillShape(tile))
      return true;
    at.field("marks").report("expected one for each element of the shape");
    return false;
  });
  return tile;
}

} // namespace tilefuzz::harness
