// Loads, stores and atomics, each of a new buffer, through pointers, a block
// pointer or a descriptor.

#pragma once

#include "generator/Inputs.h"

namespace tilefuzz::generator {

struct Load {
  std::string_view name = "x";
  Role role = Role::Element;
  /// As plain as a tuned kernel's: see LayoutNeeds.
  bool isAligned = false;
  /// The lanes outside the frame get no value, so the caller must discard them.
  bool isBare = false;
  /// The indices of one axis come from memory.
  bool isIndirect = false;
  /// The offsets and the mask are moved into this shape, which the tile has.
  std::optional<Shape> viewedAs;
  /// A scalar i1. Nothing is read unless it is 1.
  std::optional<ValueId> guard;
};

ValueId load(Draft &draft, const Frame &frame, DType dtype,
             const Load &how = {});
/// Loads in the usual frame of that shape.
ValueId load(Draft &draft, const Type &type, const Load &how = {});

/// Writes the lanes of `value` that are inside `frame`. If that has another
/// shape, its offsets and its mask are moved into the value's.
void store(Draft &draft, const Frame &frame, ValueId value);

/// Combines `value` into a buffer with an atomic op. Lanes, trips and instances
/// often meet at an address.
void update(Draft &draft, OpKind kind, ValueId value);

} // namespace tilefuzz::generator
