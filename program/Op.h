// Ops and blocks, and the table that describes each kind of op.
//
// Code that handles every op switches over OpKind or OpForm with no `default`,
// so that a new row in Ops.def fails the build wherever it is not handled.

#pragma once

#include "program/Element.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>

#include <map>
#include <memory>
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
  /// (tile); the same elements in row-major order.
  Reshape,
  /// (tile); reverses `axis`.
  Flip,
  /// (x, y); appends an axis of extent 2.
  Join,
  /// (tile); two results, without its last axis, whose extent is 2.
  Split,
  /// (tile, i32 indices), along `axis`.
  Gather,
  /// (x), a scalar or of rank 1; `multiple`, `contiguous`.
  Hint,
  /// (condition), a scalar; no result.
  Assume,
  /// (x)
  Unary,
  /// (x, y)
  Binary,
  /// (x, y, z)
  Ternary,
  /// (x, y), giving i1.
  Compare,
  /// (condition, ifTrue, ifFalse), on numbers.
  Where,
  /// (x), to another dtype; `rounding`.
  Cast,
  /// (x), to another dtype of the same width.
  Bitcast,
  /// (pointers, offsets): i32 or i64 offsets, in elements.
  AddPtr,
  /// (pointers [, mask [, other]])
  Load,
  /// (pointers, value [, mask])
  Store,
  /// (pointers, value [, mask]), or for `atomic_cas` (pointers, value,
  /// expected). It has a result if it `fetches`.
  Atomic,
  /// No operands, and no result.
  Barrier,
  /// (base, shape..., strides..., offsets...), all i32 scalars but the base;
  /// `order` lists the axes from fastest to slowest, as a hint.
  BlockPtr,
  /// (block pointer, offsets...)
  Advance,
  /// (block pointer); `checkedAxes`, `padding`.
  LoadBlock,
  /// (block pointer, value); `checkedAxes`.
  StoreBlock,
  /// (base, shape..., strides...), all i32 scalars but the base; `onHost`.
  Descriptor,
  /// (descriptor, offsets...). The first offset is a tile if the op
  /// `picksRows`.
  LoadDesc,
  /// (descriptor, value, offsets...), likewise.
  StoreDesc,
  /// (a, b, accumulator), all of rank 2, or of rank 3 for a batch; `precision`.
  Dot,
  /// (a, b, accumulator [, scales of a] [, scales of b]), all of rank 2;
  /// `factors`, `ignoresNaNScales`.
  DotScaled,
  /// (tile); removes `axis`.
  Reduce,
  /// (tile); removes `axis`, giving i32.
  ArgReduce,
  /// (tiles...); removes `axis`. Its region, the combiner, takes the
  /// scalars (earlier..., later...) and yields one for each tile.
  Combine,
  /// As Combine, but it keeps `axis`; `reverse`.
  Scan,
  /// (tile [, mask]), of rank 1, giving a count for each bin.
  Histogram,
  /// (tile); orders its last axis, of which `topk` keeps the greatest;
  /// `reverse`, for `sort`.
  Sort,
  /// (seed, offsets): a scalar integer, and i32 numbers.
  Random,
  /// (from, to, step, initial...); `loop`. Its one region takes (counter,
  /// carried...) and yields the next carried values.
  For,
  /// (condition, initial...). Its one region takes (carried...) and yields
  /// (next condition, next carried...).
  While,
  /// (condition). Its two regions, then and else, take nothing and yield the
  /// results.
  If,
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

/// Whether it is a row of Library.def.
constexpr bool isLibrary(OpKind kind) {
  switch (kind) {
#define FUNCTION(kind, ...) case OpKind::kind:
#include "program/Library.def"
    return true;
  default:
    return false;
  }
}

/// The op that a `fast_` one approximates. Any other stands for itself.
constexpr OpKind preciseOf(OpKind kind) {
  switch (kind) {
#define FUNCTION(...)
#define FAST(kind, keyword, form, precise)                                     \
  case OpKind::kind:                                                           \
    return OpKind::precise;
#include "program/Library.def"
  default:
    return kind;
  }
}

/// The op that does through pointers what `kind` does through a window. Any
/// other stands for itself.
constexpr OpKind throughPointers(OpKind kind) {
  using enum OpKind;
  switch (kind) {
  case LoadBlock:
  case LoadDesc:
  case GatherDesc:
    return Load;
  case StoreBlock:
  case StoreDesc:
  case ScatterDesc:
    return Store;
  case AtomicAddDesc:
    return AtomicAdd;
  case AtomicMinDesc:
    return AtomicMin;
  case AtomicMaxDesc:
    return AtomicMax;
  case AtomicAndDesc:
    return AtomicAnd;
  case AtomicOrDesc:
    return AtomicOr;
  case AtomicXorDesc:
    return AtomicXor;
  default:
    return kind;
  }
}

/// Through pointers or through a descriptor.
constexpr bool isAtomic(OpKind kind) {
  return info(throughPointers(kind)).form == OpForm::Atomic;
}

/// Whether it accesses a descriptor's array at a tile of row indices.
constexpr bool picksRows(OpKind kind) {
  return kind == OpKind::GatherDesc || kind == OpKind::ScatterDesc;
}

constexpr bool isDot(OpKind kind) {
  return kind == OpKind::Dot || kind == OpKind::DotScaled;
}

/// How a float-to-float cast rounds. `Unstated` means `Nearest`, but a target
/// passes a stated mode on to its compiler, even on a cast that widens.
enum class Rounding : uint8_t { Unstated, Nearest, TowardZero };

/// What a block load gives outside its checked bounds. With `None`, those
/// elements may not be used.
enum class Padding : uint8_t { None, Zero, NaN };

/// `Tf32` allows an f32 dot to narrow its operands to 10 fraction bits.
/// `Tf32x3` allows it to split each into two such parts, and to leave out the
/// product of the lesser parts.
enum class Precision : uint8_t { Ieee, Tf32, Tf32x3 };

/// What a `for` asks of the optimiser. None of it changes the meaning.
struct LoopOptions {
  /// In place of the launch's, unless 0.
  int stages = 0;
  int unroll = 1;
  /// Fuse with the loop inside it.
  bool flatten = false;
  /// Give warps different roles.
  bool specialize = false;

  bool operator==(const LoopOptions &) const = default;
};

/// How a `dot_scaled` reads one of its factors.
struct FactorFormat {
  bool hasScales = false;
  /// The pairs in its bytes lie along M or N, and not along K.
  bool packsAcross = false;

  bool operator==(const FactorFormat &) const = default;
};

/// What a case asks of its target. It never changes the meaning: see Advice.h.
enum class AdviceKind : uint8_t;
using Advice = std::map<AdviceKind, std::string>;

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
  int32_t multiple = 1;
  int32_t contiguous = 1;
  bool reverse = false;
  LoopOptions loop;
  /// An atomic gives what memory held before it.
  bool fetches = false;
  /// Left, then right.
  std::array<FactorFormat, 2> factors = {};
  /// A NaN scale may give any value.
  bool ignoresNaNScales = false;
  /// A descriptor is to be made before the launch. The meaning is the same.
  bool onHost = false;
  Advice advice;

  bool operator==(const Attributes &) const = default;
};

/// The line of someone's own kernel that an op was made from.
struct Origin {
  std::string file;
  int line = 0;
  /// What stands on that line, if it is known.
  std::string text;

  bool operator==(const Origin &) const = default;
};

/// As `file:line: text`.
std::string toString(const Origin &origin);

/// A place in a `.tile` file, from 1. Zero when there is no file.
struct Location {
  int line = 0;
  int column = 0;
  /// Null unless the op was captured or imported.
  std::shared_ptr<const Origin> origin;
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

/// Whether the op itself writes to memory: a store of any kind, or an atomic.
bool writesMemory(const Op &op);
/// Whether the op matters even where nothing uses a result of it.
bool hasEffect(const Op &op);
/// Whether it is an atomic for which it matters which other came before it: one
/// that fetches or exchanges.
bool needsOrder(const Op &op);
inline bool isLoop(const Op &op) {
  return op.kind == OpKind::For || op.kind == OpKind::While;
}
/// Whether each element of the result depends on that element of the operands
/// alone.
bool isElementwise(OpForm form);

/// The mask of a `load`, a `store`, an atomic or a `histogram`.
std::optional<ValueId> maskOf(const Op &op);
/// What the masked-off lanes of a `load` give.
std::optional<ValueId> otherOf(const Op &op);

/// Named views of the operands of a `block_ptr`, or of a `descriptor`, which
/// has no offsets.
struct BlockPtrOperands {
  explicit BlockPtrOperands(const Op &op);
  ValueId base;
  llvm::ArrayRef<ValueId> shape, strides, offsets;
};

/// The scales of the left factor of a `dot_scaled`, on side 0, or of its right.
std::optional<ValueId> scalesOf(const Op &op, int side);

/// The axis of the factor on that side along which its bytes hold pairs, if it
/// is of u8.
inline int packedAxis(const Op &op, int side) {
  return op.attributes.factors[side].packsAcross ? side : 1 - side;
}

/// How many numbers along K share one scale of `dtype`.
constexpr int64_t scaleGroup(DType dtype) {
  return dtype == DType::U8 ? 32 : 16;
}

/// Named views of the operands and the body of a `for`.
struct ForOperands {
  explicit ForOperands(const Op &op);
  ValueId from, to, step, counter;
  llvm::ArrayRef<ValueId> initial, carried;
  const Block &body;
};

/// What a `for` or a `while` carries. All four are equally long.
struct Carries {
  explicit Carries(const Op &loop);
  llvm::ArrayRef<ValueId> initial, carried, next, results;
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
