// The type of a value: a scalar or a tile of numbers or pointers, a block
// pointer or a descriptor.

#pragma once

#include "program/DType.h"

#include <llvm/ADT/SmallVector.h>

#include <string>

namespace tilefuzz::program {

/// Extents, outermost first. Empty for a scalar.
using Shape = llvm::SmallVector<int64_t, 4>;

int64_t elementCount(const Shape &shape);

struct Type {
  enum class Kind : uint8_t {
    Number,
    /// Each element is the address of a `dtype`.
    Pointer,
    /// One window of `shape` elements of `dtype` onto a strided array.
    BlockPointer,
    /// A strided array, from which windows of `shape` are copied.
    Descriptor,
  };
  Kind kind = Kind::Number;
  DType dtype = DType::I32;
  Shape shape;

  static Type number(DType dtype, Shape shape = {}) {
    return {Kind::Number, dtype, std::move(shape)};
  }
  static Type pointer(DType dtype, Shape shape = {}) {
    return {Kind::Pointer, dtype, std::move(shape)};
  }
  static Type blockPointer(DType dtype, Shape shape) {
    return {Kind::BlockPointer, dtype, std::move(shape)};
  }

  static Type descriptor(DType dtype, Shape shape) {
    return {Kind::Descriptor, dtype, std::move(shape)};
  }

  bool isNumber() const { return kind == Kind::Number; }
  bool isPointer() const { return kind == Kind::Pointer; }
  bool isBlockPointer() const { return kind == Kind::BlockPointer; }
  bool isDescriptor() const { return kind == Kind::Descriptor; }
  /// Whether it is one handle on memory, and `shape` that of what it loads.
  bool isWindow() const { return isBlockPointer() || isDescriptor(); }
  bool isScalar() const { return shape.empty(); }
  int rank() const { return static_cast<int>(shape.size()); }
  int64_t elements() const { return elementCount(shape); }
  Type withShape(Shape other) const { return {kind, dtype, std::move(other)}; }
  Type withDType(DType other) const { return {kind, other, shape}; }

  bool operator==(const Type &) const = default;
};

/// As in a `.tile` file: `i32`, `f16[32, 64]`, `ptr<f16>[64]`, `block<f16>[8]`.
std::string toString(const Type &type);

} // namespace tilefuzz::program
