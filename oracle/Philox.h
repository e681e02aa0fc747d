// Random numbers that depend only on a seed and an offset.

#pragma once

#include "oracle/Contract.h"
#include "oracle/Tile.h"
#include "program/Op.h"

namespace tilefuzz::oracle {

/// The first word of Philox4x32-10 (Salmon and others, 2011), for the counter
/// (offset, 0, 0, 0).
uint32_t philox(uint64_t key, uint32_t offset);

/// The greatest f32 that takes every i32 to below 1.
inline constexpr float randScale = 0x1.fffffep-32F;

/// A `randint` or a `rand`.
Tile randomNumbers(program::OpKind kind, const Tile &seed, const Tile &offsets,
                   const Contract &contract);

} // namespace tilefuzz::oracle
