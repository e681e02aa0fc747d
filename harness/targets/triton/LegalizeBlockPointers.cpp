// Rewrites block pointers as masked pointers, for a Triton that has none.

#include "harness/targets/triton/Legalize.h"

#include <cmath>

namespace tilefuzz::harness::triton {

using namespace program;

namespace {

/// Named views of the scalars that stand for a block pointer. They are the
/// operands of its `block_ptr`, but with i64 offsets.
struct Window {
  Values parts;

  int rank() const { return static_cast<int>(parts.size() / 3); }
  ValueId base() const { return parts[0]; }
  ValueId extent(int axis) const { return parts[1 + axis]; }
  ValueId stride(int axis) const { return parts[1 + rank() + axis]; }
  ValueId &offset(int axis) { return parts[1 + 2 * rank() + axis]; }
};

void replaceUses(Block &block, ValueId from, ValueId to) {
  llvm::replace(block.yields, from, to);
  for (Op &op : block.ops) {
    llvm::replace(op.operands, from, to);
    for (Block &region : op.regions)
      replaceUses(region, from, to);
  }
}

class Lowering {
public:
  explicit Lowering(Program &program) : program(program) {}

  void lower(Block &block) {
    std::vector<Op> ops;
    Builder builder(program, ops);
    for (Op &op : block.ops) {
      if (op.kind == OpKind::BlockPtr || op.kind == OpKind::Advance) {
        windows[op.result()] = makeWindow(builder, op);
      } else if (op.kind == OpKind::LoadBlock) {
        load(builder, op);
        ops.back().results = op.results;
      } else if (op.kind == OpKind::StoreBlock) {
        Values operands = access(builder, op);
        operands.insert(operands.begin() + 1, op.operands[1]);
        builder.store(OpKind::Store, operands);
      } else {
        if (op.kind == OpKind::For)
          lowerLoop(op);
        ops.push_back(std::move(op));
      }
    }
    block.ops = std::move(ops);
  }

private:
  Program &program;
  std::map<ValueId, Window> windows;

  Window makeWindow(Builder &builder, const Op &op) {
    bool advances = op.kind == OpKind::Advance;
    Window window = advances ? windows.at(op.operands[0]) : Window{op.operands};
    auto offsets = llvm::ArrayRef(op.operands).take_back(window.rank());
    for (int axis = 0; axis < window.rank(); ++axis) {
      ValueId wide = builder.cast(offsets[axis], DType::I64);
      ValueId &offset = window.offset(axis);
      offset = advances ? builder.emit(OpKind::Add, {offset, wide}) : wide;
    }
    return window;
  }

  /// The pointers, and the mask if any axis is checked.
  Values access(Builder &builder, const Op &op) {
    Window window = windows.at(op.operands[0]);
    const Shape shape = program.typeOf(op.operands[0]).shape;
    Values operands = {builder.spread(window.base(), shape)};
    for (int axis = 0; axis < window.rank(); ++axis) {
      auto line = [&](ValueId scalar) {
        return builder.spread(builder.cast(scalar, DType::I64), {shape[axis]});
      };
      ValueId lanes = builder.cast(builder.range(shape[axis]), DType::I64);
      ValueId index =
          builder.emit(OpKind::Add, {line(window.offset(axis)), lanes});
      ValueId offsets =
          builder.emit(OpKind::Mul, {index, line(window.stride(axis))});
      operands[0] = builder.emit(
          OpKind::AddPtr,
          {operands[0], builder.spreadAlong(offsets, axis, shape)});
      if (!llvm::is_contained(op.attributes.checkedAxes, axis))
        continue;
      ValueId inside = isInside(builder, index, line(window.extent(axis)));
      ValueId mask = builder.spreadAlong(inside, axis, shape);
      if (operands.size() == 1)
        operands.push_back(mask);
      else
        operands[1] = builder.emit(OpKind::And, {operands[1], mask});
    }
    return operands;
  }

  ValueId isInside(Builder &builder, ValueId index, ValueId extent) {
    ValueId zero = builder.constant(Type(program.typeOf(index)), 0);
    return builder.emit(OpKind::And,
                        {builder.emit(OpKind::Ge, {index, zero}),
                         builder.emit(OpKind::Lt, {index, extent})});
  }

  void load(Builder &builder, const Op &op) {
    Values operands = access(builder, op);
    Padding padding = op.attributes.padding;
    if (operands.size() > 1 && padding != Padding::None)
      operands.push_back(builder.constant(Type(program.typeOf(op.result())),
                                          padding == Padding::NaN ? NAN : 0));
    builder.emit(OpKind::Load, operands);
  }

  Values flatten(llvm::ArrayRef<ValueId> values) const {
    Values flat;
    for (ValueId value : values)
      llvm::append_range(flat, program.typeOf(value).isBlockPointer()
                                   ? windows.at(value).parts
                                   : Values{value});
    return flat;
  }

  /// Gives the block pointer `value` new scalars, typed as those of `model`.
  void declareLike(ValueId value, ValueId model) {
    Window window = windows.at(model);
    for (ValueId &part : window.parts)
      part = program.addValue(program.typeOf(part), program.values[value].name);
    windows[value] = window;
  }

  void lowerLoop(Op &loop) {
    Block &body = loop.regions[0];
    const ForOperands old(loop);
    for (auto [initial, carried, result] :
         llvm::zip_equal(old.initial, old.carried, loop.results)) {
      if (program.typeOf(initial).isBlockPointer()) {
        declareLike(carried, initial);
        declareLike(result, initial);
      }
    }
    lower(body);
    loop.operands = flatten(loop.operands);
    loop.results = flatten(loop.results);
    body.arguments = flatten(body.arguments);
    body.yields = flatten(body.yields);
    for (size_t index = loop.results.size(); index-- > 0;)
      if (body.yields[index] == body.arguments[1 + index])
        dropIfPartOfWindow(loop, index);
  }

  /// Most loops change only a window's offsets, and need not carry the rest.
  void dropIfPartOfWindow(Op &loop, size_t index) {
    ValueId initial = loop.operands[3 + index];
    ValueId result = loop.results[index];
    auto owner = llvm::find_if(windows, [&](const auto &entry) {
      return llvm::is_contained(entry.second.parts, result);
    });
    if (owner == windows.end())
      return;
    llvm::replace(owner->second.parts, result, initial);
    Block &body = loop.regions[0];
    replaceUses(body, body.arguments[1 + index], initial);
    loop.operands.erase(&loop.operands[3 + index]);
    loop.results.erase(&loop.results[index]);
    body.arguments.erase(&body.arguments[1 + index]);
    body.yields.erase(&body.yields[index]);
  }
};

} // namespace

void lowerBlockPointers(Program &program) {
  Lowering(program).lower(program.body);
}

} // namespace tilefuzz::harness::triton
