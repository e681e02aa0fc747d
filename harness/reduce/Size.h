// The measure that every accepted step lowers.

#pragma once

#include "program/edit/Graph.h"

namespace tilefuzz::harness::minimizer {

using namespace program;

/// Compared field by field, in this order. No field is negative, so no sequence
/// of ever smaller programs is endless. A step may raise later fields: a plain
/// address takes more lines than a block pointer, but is simpler.
struct Size {
  int64_t loops = 0;
  /// As `countOps`.
  int64_t ops = 0;
  int64_t inputSets = 0;
  /// Atomics and block accesses, and twice those through descriptors.
  int64_t specialAccesses = 0;
  /// Masks, `other`, optional attributes, advice, carried values that are read,
  /// second tiles of pairs, and combiners that are no plain sum.
  int64_t options = 0;
  int64_t instances = 0;
  /// Of the counted ops, how many types are not the plainest of their kind.
  int64_t dtypes = 0;
  /// Of the counted ops, the number of axes and the logarithms of the extents.
  int64_t extents = 0;
  /// Ops and parameters, of which constants weigh least.
  int64_t text = 0;
  /// Of the loops whose bounds are constants.
  int64_t trips = 0;
  /// Warps, stages and CTAs.
  int64_t launch = 0;
  int64_t recipes = 0;
  int64_t bufferElements = 0;

  auto operator<=>(const Size &) const = default;
};

Size sizeOf(const Program &program);

/// i32 or f32; an i1 stays.
DType plainest(DType dtype);

/// What the plainest combiner does with values of `dtype`.
inline OpKind plainSum(DType dtype) {
  return dtype == DType::I1 ? OpKind::Or : OpKind::Add;
}

} // namespace tilefuzz::harness::minimizer
