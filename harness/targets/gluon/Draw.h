// Draws random layouts that Gluon allows.

#pragma once

#include "harness/targets/gluon/SharedLayout.h"
#include "program/Random.h"

namespace tilefuzz::harness::gluon {

/// From 2 to the `low` to 2 to the `high`.
int64_t drawPower(program::Random &random, int low, int high);
Numbers drawOrder(program::Random &random, int rank);
/// Shares the factors of `count` out among the axes of `room`, mostly as far as
/// those have room.
Numbers drawShares(program::Random &random, int64_t count, program::Shape room);

/// One of that kind which fits, and gives no thread many more elements than it
/// must hold. Where none turns up, a blocked one.
Layout drawLayout(program::Random &random, Layout::Kind kind,
                  const program::Shape &shape, const Machine &machine);

/// For an accumulator of two or three axes. It may not fit.
Layout drawMma(program::Random &random, int version,
               const program::Shape &shape, int warps);

/// One of that kind which fits. Where none turns up, a plain one. Unless it
/// `isDaring`, it is such as people write: paddings keep runs of 16 bytes
/// aligned, rows swizzle columns, and a matrix for tensor cores is swizzled.
SharedLayout drawSharedLayout(program::Random &random, SharedLayout::Kind kind,
                              const program::Type &tile, bool isDaring);

} // namespace tilefuzz::harness::gluon
