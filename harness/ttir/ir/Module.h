// An MLIR module as a plain tree, whatever its dialects.
//
// Triton parses a dump and prints it again in MLIR's generic form, in which
// every op has the same syntax. Only that form is read here. Types and
// attributes stay text, so the tree holds ops that tilefuzz has never heard of,
// and prints them back unchanged.

#pragma once

#include "program/Op.h"

#include <llvm/ADT/StringRef.h>

#include <map>

namespace tilefuzz::harness::ttir::ir {

/// An index into Module::values.
using ValueId = uint32_t;
using Values = std::vector<ValueId>;
/// From name to text, which is empty for a unit attribute.
using Dictionary = std::map<std::string, std::string, std::less<>>;

struct Value {
  std::string type;
  /// As in the dump, if that is no mere number.
  std::string name;
};

struct Op;

struct Block {
  Values arguments;
  std::vector<Op> ops;
};

using Region = std::vector<Block>;

struct Op {
  std::string name;
  Values operands;
  Values results;
  /// Those that the op's definition declares.
  Dictionary properties;
  Dictionary attributes;
  std::vector<Region> regions;
  /// Indices of blocks in the region that holds the op.
  std::vector<size_t> successors;
  /// In the dump, and in the source that the dump's marks name.
  program::Location location;

  /// The text of a property or an attribute.
  std::optional<llvm::StringRef> find(std::string_view key) const;
  /// The first number in it, as of `3 : i32` or `dense<3> : tensor<1xi32>`.
  std::optional<int64_t> number(std::string_view key) const;
  /// The items of an `array<i32: ...>`.
  llvm::SmallVector<int, 4> numbers(std::string_view key) const;
  /// A string or a symbol, without its quotes and its `@`.
  llvm::StringRef word(std::string_view key) const;
  /// The first block of a region.
  const Block &body(size_t region = 0) const { return regions[region].front(); }
  Block &body(size_t region = 0) { return regions[region].front(); }
};

struct Module {
  /// For messages.
  std::string file;
  /// The lines that define aliases of attributes and types.
  std::string aliases;
  Op root;
  std::vector<Value> values;

  const std::string &typeOf(ValueId value) const { return values[value].type; }
  ValueId addValue(std::string type, std::string name = {});
  /// The first public function, if there is one.
  const Op *entry() const;
  Op *entry();
  const Op *function(llvm::StringRef name) const;
};

/// Visits `op`, and then the ops in its regions, in order.
template <typename OpT, typename Visitor>
void walk(OpT &op, Visitor &&visit) {
  visit(op);
  for (auto &region : op.regions)
    for (auto &block : region)
      for (auto &inner : block.ops)
        walk(inner, visit);
}

/// Visits every block under `op`, and each after those inside it.
template <typename OpT, typename Visitor>
void walkBlocks(OpT &op, Visitor &&visit) {
  for (auto &region : op.regions)
    for (auto &block : region) {
      for (auto &inner : block.ops)
        walkBlocks(inner, visit);
      visit(block);
    }
}

/// The op that defines each value. Null for arguments of blocks.
std::vector<const Op *> definitions(const Module &module);
/// How often each value is an operand.
std::vector<int> countUses(const Module &module);
void replaceUses(Op &within, ValueId old, ValueId replacement);

/// A type, taken apart.
struct Shaped {
  explicit Shaped(llvm::StringRef type);

  /// Empty unless it is a tensor.
  llvm::SmallVector<int64_t, 4> shape;
  std::string element;
  /// What follows the element type, with its comma.
  std::string encoding;

  /// What `!tt.ptr<...>` points to, if the elements are pointers.
  std::optional<std::string> pointee() const;
  /// The type with these elements.
  std::string with(llvm::StringRef otherElement) const;
};

/// The tile that a `!tt.tensordesc` copies. Nothing for any other type.
std::optional<Shaped> windowOf(llvm::StringRef type);

} // namespace tilefuzz::harness::ttir::ir
