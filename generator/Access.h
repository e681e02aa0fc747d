// Loads and stores, each of a new buffer, through pointers or a block pointer.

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
};

ValueId load(Draft &draft, const Frame &frame, DType dtype,
             const Load &how = {});
/// Loads in the usual frame of that shape.
ValueId load(Draft &draft, const Type &type, const Load &how = {});

/// Writes the lanes of `value` that are inside `frame`.
void store(Draft &draft, const Frame &frame, ValueId value);

} // namespace tilefuzz::generator
