// What a warp holds for each of its 32 threads, and how operands name it.

#pragma once

#include "emulator/ptx/Type.h"

#include <array>
#include <bit>
#include <cstdint>

namespace tilefuzz::emulator {

inline constexpr unsigned warpSize = 32;
inline constexpr unsigned maxWarps = 32;

/// Bit n stands for lane n.
using LaneMask = uint32_t;
inline constexpr LaneMask allLanes = ~LaneMask{0};

/// One slot of the register file.
using Lanes = std::array<uint32_t, warpSize>;
using WideLanes = std::array<uint64_t, warpSize>;

/// A table, since baseline x86-64 cannot shift each vector lane differently.
inline constexpr Lanes laneBits = [] {
  Lanes bits = {};
  for (unsigned lane = 0; lane < warpSize; ++lane)
    bits[lane] = 1u << lane;
  return bits;
}();

/// Fills registers and memory that the kernel has not written. As a float of
/// any format it is large and finite, and as an address it is out of bounds.
inline constexpr uint8_t garbageByte = 0xDB;
inline constexpr uint32_t garbageWord = garbageByte * 0x01010101u;

/// A register, a special register or an immediate: each has a slot. A predicate
/// is 0 or 1. Bits of the slot above a narrower register's are arbitrary.
struct Register {
  uint32_t slot = 0;
  /// Whether the next slot holds an upper half.
  bool wide = false;

  Register upperHalf() const { return {slot + 1}; }
  /// Of a register of 128 bits.
  Register upper64() const { return {slot + 2, true}; }
};

struct Predicate {
  Register value;
  bool negated = false;
};

struct Address {
  Register base;
  uint64_t offset = 0;
  Space space = Space::Generic;
};

/// `for (unsigned lane : EachBit{mask})` visits the set bits, lowest first.
struct EachBit {
  uint32_t mask;

  EachBit begin() const { return *this; }
  static EachBit end() { return {0}; }
  unsigned operator*() const { return std::countr_zero(mask); }
  void operator++() { mask &= mask - 1; }
  bool operator==(const EachBit &) const = default;
};

} // namespace tilefuzz::emulator
