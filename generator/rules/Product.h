// What the rules for matrix products share.

#pragma once

#include "generator/Draft.h"

namespace tilefuzz::generator::rules {

inline constexpr DTypeSet halves = {DType::F16, DType::BF16};

/// Mostly the dtypes that every tensor core takes, else `all`.
DTypeSet drawLegal(Draft &draft, DTypeSet all);

/// Whether the next dot is the large one that the program is about.
bool wantsLargeDot(const Draft &draft);
/// The shape of its result.
Shape drawLargeShape(Draft &draft);

/// The dots of one rule: their operands' dtype and their extents. Its frames
/// have two axes, and it adds that of a batch itself.
class Product {
public:
  /// `tuned` is the chance of plain, aligned loads.
  Product(Draft &draft, DTypeSet legal, double tuned, bool mayBatch = false);

  Draft &draft;
  DType dtype;
  int64_t m = 1, n = 1, k = 1;

  bool isBatched() const { return batch.has_value(); }
  int64_t leastDepth() const;
  int64_t granule() const;
  Axis fixedAxis(int64_t extent);
  /// Where the result lies.
  Frame drawFrame();

  /// Loads an operand, at times transposed or from a narrower dtype.
  ValueId factor(std::string_view name, Frame frame);
  /// Zeros, another constant, or a tile from memory.
  ValueId start(const Frame &frame);
  ValueId filled(const Shape &shape, double value);

  ValueId multiply(ValueId a, ValueId b, std::optional<ValueId> sum = {});
  /// `sum + a b`, inside the dot or after it.
  ValueId accumulate(ValueId a, ValueId b, ValueId sum);

  /// Offers a result, and often its narrowed form.
  void finish(ValueId result);

private:
  bool isLarge = wantsLargeDot(draft);
  bool isAligned;
  bool isSmall = false;
  Precision precision = Precision::Ieee;
  std::optional<Axis> batch;

  Frame batched(Frame frame) const;
  void drawExtents();
};

/// The result of a small dot that has `x`, moved to fit, for any operand.
ValueId throughDot(Draft &draft, ValueId x);

} // namespace tilefuzz::generator::rules
