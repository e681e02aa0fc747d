// The largest programs that tilefuzz accepts. docs/language.md lists them.

#pragma once

#include <cstdint>

namespace tilefuzz::program::limits {

/// Up to the first embedded tensor, and with them all.
inline constexpr int64_t fileBytes = 16 << 20;
inline constexpr int64_t fileBytesWithTensors = 1 << 30;
/// Enough to cut the largest tile into extents of 2, as a sort does.
inline constexpr int rank = 16;
/// Tiles of more axes have the feature `rank.high`.
inline constexpr int usualRank = 4;
inline constexpr int64_t tileElements = 1 << 16;
/// A dot with a result of as many has the feature `dot.large`.
inline constexpr int64_t largeDotElements = 128 * 128;
/// The fewest rows of a `gather_desc` or a `scatter_desc`, and the shortest.
inline constexpr int64_t leastPickedRows = 8;
inline constexpr int64_t leastPickedBytes = 32;
inline constexpr int64_t totalBufferElements = 1 << 26;
inline constexpr int64_t instances = 1 << 12;
inline constexpr int warps = 32;
inline constexpr int stages = 16;
inline constexpr int ctas = 8;
inline constexpr int unroll = 16;
inline constexpr int parameters = 256;
inline constexpr int inputSets = 16;
inline constexpr int results = 256;
inline constexpr int nesting = 8;
inline constexpr int ops = 1 << 14;

} // namespace tilefuzz::program::limits
