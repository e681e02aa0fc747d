// Building, applying and composing linear maps.

#include "compiler/layout/LinearMap.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>

namespace tilefuzz::compiler {

llvm::SmallVector<uint32_t, 8> bitsOf(uint32_t mask) {
  llvm::SmallVector<uint32_t, 8> bits;
  for (; mask != 0; mask &= mask - 1)
    bits.push_back(mask & -mask);
  return bits;
}

LinearMap LinearMap::strided(llvm::ArrayRef<int64_t> shape,
                             llvm::ArrayRef<int64_t> strides) {
  assert(shape.size() == strides.size());
  LinearMap map;
  for (size_t axis = shape.size(); axis-- > 0;)
    for (int64_t step = 1; step < shape[axis]; step *= 2)
      map.images.push_back(step * strides[axis]);
  return map;
}

LinearMap LinearMap::packing(uint32_t mask) {
  LinearMap map;
  for (unsigned kept = 0; mask != 0; mask >>= 1)
    map.images.push_back(mask & 1 ? 1U << kept++ : 0);
  return map;
}

LinearMap LinearMap::ranking(llvm::ArrayRef<uint32_t> order) {
  LinearMap map;
  for (auto [rank, bit] : llvm::enumerate(order)) {
    size_t position = std::countr_zero(bit);
    map.images.resize(std::max(map.images.size(), position + 1));
    map.images[position] = 1U << rank;
  }
  return map;
}

uint32_t LinearMap::operator()(uint32_t input) const {
  uint32_t output = 0;
  for (auto [bit, image] : llvm::enumerate(images))
    if ((input >> bit) & 1)
      output ^= image;
  return output;
}

LinearMap LinearMap::then(const LinearMap &next) const {
  LinearMap composed = *this;
  for (uint32_t &image : composed.images)
    image = next(image);
  return composed;
}

uint32_t LinearMap::reach() const {
  uint32_t bits = 0;
  for (uint32_t image : images)
    bits |= image;
  return bits;
}

uint32_t LinearMap::ignoredBits() const {
  uint32_t bits = 0;
  for (auto [bit, image] : llvm::enumerate(images))
    if (image == 0)
      bits |= 1U << bit;
  return bits;
}

uint32_t LinearMap::preimage(uint32_t output) const {
  uint32_t input = 0;
  for (auto [bit, image] : llvm::enumerate(images)) {
    assert(std::popcount(image) <= 1 && "the map must only move bits");
    if (output & image)
      input |= 1U << bit;
  }
  return input;
}

} // namespace tilefuzz::compiler
