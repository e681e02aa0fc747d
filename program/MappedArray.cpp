// Turns a kernel's order of axes into that of the hardware.

#include "program/MappedArray.h"

namespace tilefuzz::program {

MappedArray::MappedArray(const TensorBox &box, std::span<const uint64_t> values)
    : address(values[0]), boxExtents(box.extents.rbegin(), box.extents.rend()) {
  size_t rank = box.extents.size();
  for (size_t axis = 0; axis < rank; ++axis) {
    extents.push_back(values[rank - axis]);
    if (axis > 0)
      strides.push_back(values[2 * rank - axis] * box.elementBytes);
  }
  if (box.elementType == TensorBox::paddedNibbles)
    extents[0] *= 2;
}

} // namespace tilefuzz::program
