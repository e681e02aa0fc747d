// Ops and blocks, and the table that describes each kind of op.
//
// Code that handles every op switches over OpKind or OpForm with no `default`,
// so that a new row in Ops.def fails the build wherever it is not handled.

#pragma once

#include "program/Element.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>

#include <vector>

namespace tilefuzz::program {

/// An index into Program::values.
using ValueId = uint32_t;
using Values = llvm::SmallVector<ValueId, 4>;

enum class OpKind : uint8_t {
#define OP(kind, ...) kind,
#include "program/Ops.def"
};

/// A family of ops with one operand list, attribute list and typing rule.
enum class OpForm : uint8_t {
  /// No operands; `literal` fills the scalar or tile.
  Const,
  /// No operands; `axis` of the grid.
  ProgramId,
  /// No operands; counts up from `start`.
  Range,
  /// (scalar)
  Splat,
  /// (tile); inserts an extent of 1 at `axis`.
  Expand,
  /// (tile); repeats along extents of 1, keeping the rank.
  Broadcast,
  /// (tile); axis i of the result is axis `order[i]` of the operand.
  Transpose,
  /// (x)
  Unary,
  /// (x, y)
  Binary,
  /// (x, y), giving i1.
  Compare,
  /// (condition, ifTrue, ifFalse), on numbers.
  Where,
  /// (x), to another dtype; `rounding`.
  Cast,
  /// (pointers, offsets): i32 or i64 offsets, in elements.
  AddPtr,
  /// (pointers [, mask [, other]])
  Load,
  /// (pointers, value [, mask])
  Store,
  /// (base, shape..., strides..., offsets...), all i32 scalars but the base;
  /// `order` lists the axes from fastest to slowest, as a hint.
  BlockPtr,
  /// (block pointer, offsets...)
  Advance,
  /// (block pointer); `checkedAxes`, `padding`.
  LoadBlock,
  /// (block pointer, value); `checkedAxes`.
  StoreBlock,
  /// (a, b, accumulator), all of rank 2; `precision`.
  Dot,
  /// (tile); removes `axis`.
  Reduce,
  /// (from, to, step, initial...). Its one region takes (counter, carried...)
  /// and yields the next carried values.
  For,
};

struct OpInfo {
  OpKind kind;
  std::string_view keyword;
  OpForm form;
  DTypeSet dtypes;
};

inline constexpr auto opTable = std::to_array<OpInfo>({
#define OP(kind, keyword, form, legal)                                         \
  {OpKind::kind, keyword, OpForm::form, dtypes::legal},
#include "program/Ops.def"
});

constexpr const OpInfo &info(OpKind kind) {
  return opTable[static_cast<size_t>(kind)];
}
constexpr std::string_view name(OpKind kind) { return info(kind).keyword; }

/// How a float-to-float cast rounds. `Unstated` means `Nearest`, but a target
/// passes a stated mode on to its compiler, even on a cast that widens.
enum class Rounding : uint8_t { Unstated, Nearest, TowardZero };

/// What a block load gives outside its checked bounds. With `None`, those
/// elements may not be used.
enum class Padding : uint8_t { None, Zero, NaN };

/// `Tf32` allows an f32 dot to narrow its operands to 10 fraction bits.
enum class Precision : uint8_t { Ieee, Tf32 };

/// An op's compile-time settings. Those that its form lacks keep their default.
struct Attributes {
  Bits literal = 0;
  int axis = 0;
  int32_t start = 0;
  llvm::SmallVector<int, 4> order;
  /// In increasing order.
  llvm::SmallVector<int, 4> checkedAxes;
  Padding padding = Padding::None;
  Rounding rounding = Rounding::Unstated;
  Precision precision = Precision::Ieee;

  bool operator==(const Attributes &) const = default;
};

/// A place in a `.tile` file, from 1. Zero when there is no file.
struct Location {
  int line = 0;
  int column = 0;
};

struct Op;

struct Block {
  Values arguments;
  std::vector<Op> ops;
  Values yields;
};

struct Op {
  OpKind kind = OpKind::Const;
  Values operands;
  Attributes attributes;
  Values results;
  std::vector<Block> regions;
  Location location;

  OpForm form() const { return info(kind).form; }
  ValueId result() const {
    assert(results.size() == 1 && "the op must have exactly one result");
    return results.front();
  }
};

/// The mask of a `load` or `store`.
std::optional<ValueId> maskOf(const Op &op);
/// What the masked-off lanes of a `load` give.
std::optional<ValueId> otherOf(const Op &op);

/// Named views of the operands of a `block_ptr`.
struct BlockPtrOperands {
  explicit BlockPtrOperands(const Op &op);
  ValueId base;
  llvm::ArrayRef<ValueId> shape, strides, offsets;
};

/// Named views of the operands and the body of a `for`.
struct ForOperands {
  explicit ForOperands(const Op &op);
  ValueId from, to, step, counter;
  llvm::ArrayRef<ValueId> initial, carried;
  const Block &body;
};

/// The `order` of a `transpose` or `block_ptr` that states none.
llvm::SmallVector<int, 4> defaultOrder(OpKind kind, int rank);

/// The accumulator and result type of a `dot` on operands of `dtype`.
constexpr DType accumulatorOf(DType dtype) {
  if (dtype == DType::I8)
    return DType::I32;
  return dtype == DType::F64 ? DType::F64 : DType::F32;
}

/// Visits each op of `block` in order, and each before the ops in its regions.
template <typename BlockT, typename Visitor>
void walk(BlockT &block, Visitor &&visit) {
  for (auto &op : block.ops) {
    visit(op);
    for (auto &region : op.regions)
      walk(region, visit);
  }
}

} // namespace tilefuzz::program
