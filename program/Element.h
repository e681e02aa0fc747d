// Single elements as bit patterns: to and from numbers, text and memory.

#pragma once

#include "program/Artifact.h"
#include "program/DType.h"

#include <string>

namespace tilefuzz::program {

/// An element's bits, zero-extended.
using Bits = uint64_t;

/// The value of an integer element; 0 or 1 for i1. A u64 from 2^63 on wraps to
/// a negative number.
int64_t decodeInteger(DType dtype, Bits bits);
/// Keeps the low bits of `value`.
Bits encodeInteger(DType dtype, int64_t value);

/// The value of a float element, which a double always holds exactly.
double decodeFloat(DType dtype, Bits bits);
/// Rounds to nearest, ties to even. Overflow gives infinity, or the largest
/// finite value for f8e4m3, which has none.
Bits encodeFloat(DType dtype, double value);

/// The element of either kind that is nearest to `value`.
Bits encodeNumber(DType dtype, double value);

double largestFinite(DType dtype);

/// The shortest text that `parseElement` turns into the same bits, but `nan`
/// for every NaN.
std::string formatElement(DType dtype, Bits bits);
/// Reads a decimal number, `inf`, `-inf` or `nan`. Gives nothing for other text
/// and for a number outside the type's range.
std::optional<Bits> parseElement(DType dtype, std::string_view text);

Bits readElement(const Bytes &buffer, DType dtype, int64_t index);
void writeElement(Bytes &buffer, DType dtype, int64_t index, Bits bits);

} // namespace tilefuzz::program
