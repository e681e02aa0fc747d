// Recipes for the contents of parameters. Element i depends only on the recipe
// and on i, and is the same on every machine.

#pragma once

#include "program/Tensor.h"

#include <memory>

namespace tilefuzz::program {

/// The byte that fills a buffer that has no contents.
inline constexpr uint8_t poisonByte = 0xA5;

struct Recipe {
  enum class Kind : uint8_t {
    /// No contents: an output buffer, which may not be read.
    Poison,
    /// `literals`, repeated as often as needed. A scalar has one.
    Literals,
    /// Whole numbers from `low` to `high`, both included.
    Whole,
    /// Reals from `low` to `high`.
    Uniform,
    /// Bell-shaped around 0, with a deviation of `scale`, and within six.
    Normal,
    /// A mix of the dtype's edge values with ordinary ones.
    Edges,
    /// `tensor`. Where an edit has changed the buffer, it is repeated and
    /// converted as literals would be.
    File,
  };
  Kind kind = Kind::Poison;
  uint64_t seed = 0;
  double low = 0;
  double high = 0;
  double scale = 1;
  std::vector<Bits> literals;
  /// Shared, since programs are copied often. Equal recipes share theirs.
  std::shared_ptr<const Tensor> tensor;

  static Recipe constant(Bits bits) { return values({bits}); }
  static Recipe values(std::vector<Bits> literals) {
    return {.kind = Kind::Literals, .literals = std::move(literals)};
  }
  static Recipe whole(uint64_t seed, double low, double high) {
    return {.kind = Kind::Whole, .seed = seed, .low = low, .high = high};
  }
  static Recipe uniform(uint64_t seed, double low, double high) {
    return {.kind = Kind::Uniform, .seed = seed, .low = low, .high = high};
  }
  static Recipe normal(uint64_t seed, double scale = 1) {
    return {.kind = Kind::Normal, .seed = seed, .scale = scale};
  }
  static Recipe edges(uint64_t seed) {
    return {.kind = Kind::Edges, .seed = seed};
  }
  static Recipe contents(DType dtype, Bytes bytes) {
    return {.kind = Kind::File,
            .tensor = std::make_shared<Tensor>(dtype, std::move(bytes))};
  }

  bool operator==(const Recipe &) const = default;
};

/// Element `index` of a buffer made by `recipe`.
Bits elementAt(const Recipe &recipe, DType dtype, int64_t index);

Bytes materialize(const Recipe &recipe, DType dtype, int64_t elements);

} // namespace tilefuzz::program
