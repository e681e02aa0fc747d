// Sizes and spellings of types.

#include "program/Type.h"

#include "program/Spelling.h"

#include <fmt/format.h>

namespace tilefuzz::program {

int64_t elementCount(const Shape &shape) {
  int64_t count = 1;
  for (int64_t extent : shape)
    count *= extent;
  return count;
}

std::string toString(const Type &type) {
  std::string text(name(type.dtype));
  if (!type.isNumber())
    text = fmt::format("{}<{}>", name(type.kind), text);
  if (!type.isScalar())
    text += fmt::format("[{}]", fmt::join(type.shape, ", "));
  return text;
}

} // namespace tilefuzz::program
