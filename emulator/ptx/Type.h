// PTX's types and state spaces.

#pragma once

#include "emulator/numerics/Format.h"

#include <optional>
#include <string_view>

namespace tilefuzz::emulator {

struct Type {
  enum class Kind : uint8_t { Bits, Unsigned, Signed, Float, Predicate };
  Kind kind = Kind::Bits;
  /// Of the whole value: 32 for f16x2.
  uint8_t bits = 32;
  /// Elements packed in the value, the first in the low bits.
  uint8_t count = 1;
  /// Of each element of a float type.
  const Format *format = nullptr;

  unsigned bytes() const { return bits / 8; }
  unsigned elementBits() const { return bits / count; }
  bool isSigned() const { return kind == Kind::Signed; }
  bool isFloat() const { return kind == Kind::Float; }
  bool isWide() const { return bits == 64; }
  bool is(const Format &other) const { return format == &other; }

  /// Widens the value in the low bits of `x`, by its sign if it has one.
  uint64_t extend(uint64_t x) const {
    unsigned unused = 64 - bits;
    return isSigned() ? int64_t(x << unused) >> unused : x << unused >> unused;
  }
  uint64_t element(uint64_t x, unsigned index) const {
    return x >> (index * elementBits()) & lowBits(elementBits());
  }
  constexpr Type withBits(unsigned newBits) const {
    return {kind, uint8_t(newBits)};
  }

  bool operator==(const Type &) const = default;
};

inline constexpr Type predicateType{Type::Kind::Predicate, 1};
inline constexpr Type b32Type{Type::Kind::Bits, 32};
inline constexpr Type b64Type{Type::Kind::Bits, 64};
/// Its registers have four slots. Only instructions that name it take them
/// whole.
inline constexpr Type b128Type{Type::Kind::Bits, 128};
inline constexpr Type f32Type{Type::Kind::Float, 32, 1, &f32};

/// A single value of that format, which may be narrower than a byte.
constexpr Type typeOf(const Format &format) {
  return {Type::Kind::Float, uint8_t(&format == &tf32 ? 32 : format.bits()), 1,
          &format};
}

/// `name` has no leading dot.
std::optional<Type> typeNamed(std::string_view name);

enum class Space : uint8_t {
  Generic,
  Global,
  /// Of the thread's own block.
  Shared,
  Local,
  Const,
  Param,
  /// The shared memory of any block of the cluster.
  Cluster,
  Tensor,
};

std::optional<Space> spaceNamed(std::string_view name);

} // namespace tilefuzz::emulator
