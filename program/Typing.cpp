// One typing rule for each form of op.

#include "program/Typing.h"

#include "program/Limits.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/Support/MathExtras.h>

namespace tilefuzz::program {
namespace {

template <typename... Args>
void require(bool holds, fmt::format_string<Args...> message, Args &&...args) {
  if (!holds)
    throw TypeError(fmt::format(message, std::forward<Args>(args)...));
}

class Rules {
public:
  Rules(const Program &program, const Op &op, const std::optional<Type> &stated)
      : program(program), op(op), attributes(op.attributes), stated(stated) {}

  std::vector<Type> infer() const {
    require(stated || !needsStatedType(op.form()),
            "it needs a result type, as in ': f32[32]'");
    switch (op.form()) {
    case OpForm::Const:
      return {constant()};
    case OpForm::ProgramId:
      arity(0, 0);
      axisBelow(3);
      return {Type()};
    case OpForm::Range:
      return {range()};
    case OpForm::Splat:
      return {splat()};
    case OpForm::Expand:
      return {expand()};
    case OpForm::Broadcast:
      return {broadcast()};
    case OpForm::Transpose:
      return {transpose()};
    case OpForm::Reshape:
      return {reshape()};
    case OpForm::Flip:
      return {alongAxis()};
    case OpForm::Join:
      return {join()};
    case OpForm::Split:
      return {split(), split()};
    case OpForm::Gather:
      return {gather()};
    case OpForm::Hint:
      return {hint()};
    case OpForm::Unary:
      return {elementwise(1)};
    case OpForm::Binary:
      return {elementwise(2)};
    case OpForm::Ternary:
      return {elementwise(3)};
    case OpForm::Compare:
      return {elementwise(2).withDType(DType::I1)};
    case OpForm::Where:
      return {where()};
    case OpForm::Cast:
      return {cast()};
    case OpForm::Bitcast:
      return {bitcast()};
    case OpForm::AddPtr:
      return {addPtr()};
    case OpForm::Load:
      return {load()};
    case OpForm::Store:
    case OpForm::Atomic:
      store();
      return {};
    case OpForm::BlockPtr:
      return {blockPtr()};
    case OpForm::Advance:
      return {advance()};
    case OpForm::LoadBlock:
      return {loadBlock()};
    case OpForm::StoreBlock:
      arity(2, 2);
      expect(1, checkedWindow(), "the value");
      return {};
    case OpForm::Descriptor:
      return {descriptor()};
    case OpForm::LoadDesc:
      return {described(1)};
    case OpForm::StoreDesc:
      expect(1, described(2), "the value");
      return {};
    case OpForm::Dot:
      return {dot()};
    case OpForm::Reduce:
      return {reduce()};
    case OpForm::ArgReduce:
      return {reduce().withDType(DType::I32)};
    case OpForm::Combine:
    case OpForm::Scan:
      return combine();
    case OpForm::For:
      return loop();
    case OpForm::While:
      condition(SIZE_MAX);
      return typesOf(llvm::ArrayRef(op.operands).drop_front());
    case OpForm::If:
      condition(1);
      require(op.regions.size() == 2, "it needs two regions");
      return typesOf(op.regions[0].yields);
    }
    __builtin_unreachable();
  }

private:
  const Program &program;
  const Op &op;
  const Attributes &attributes;
  const std::optional<Type> &stated;

  const Type &operand(size_t index) const {
    return program.typeOf(op.operands[index]);
  }

  void arity(size_t least, size_t most) const {
    size_t count = op.operands.size();
    require(least <= count && count <= most, "it takes {} operands, not {}",
            count < least ? least : most, count);
  }

  void expect(size_t index, const Type &wanted, std::string_view role) const {
    if (index < op.operands.size() && operand(index) != wanted)
      throw TypeError(fmt::format("{} must be {}, not {}", role,
                                  toString(wanted), toString(operand(index))));
  }

  const Type &operandOf(Type::Kind kind, size_t index,
                        std::string_view wanted) const {
    if (operand(index).kind != kind)
      throw TypeError(fmt::format("operand {} must be {}, not {}", index + 1,
                                  wanted, toString(operand(index))));
    return operand(index);
  }

  const Type &numbers(size_t index) const {
    const Type &type = operandOf(Type::Kind::Number, index, "numbers");
    require(info(op.kind).dtypes.contains(type.dtype),
            "it is not defined on {}; cast first", name(type.dtype));
    return type;
  }

  const Type &pointers() const {
    return operandOf(Type::Kind::Pointer, 0, "pointers");
  }

  const Type &window() const {
    return operandOf(Type::Kind::BlockPointer, 0, "a block pointer");
  }

  const Type &tile() const {
    arity(1, 1);
    require(!operand(0).isWindow() && !operand(0).isScalar(),
            "the operand must be a tile, not {}", toString(operand(0)));
    return operand(0);
  }

  void axisBelow(int bound) const {
    require(attributes.axis >= 0 && attributes.axis < bound,
            "the axis must be from 0 to {}, not {}", bound - 1,
            attributes.axis);
  }

  void orderOfRank(int rank) const {
    require(llvm::equal(llvm::seq(rank),
                        [&] {
                          auto sorted = attributes.order;
                          llvm::sort(sorted);
                          return sorted;
                        }()),
            "the order must name each axis from 0 to {} once", rank - 1);
  }

  void indicesFrom(size_t first, size_t end, std::string_view role) const {
    for (size_t index = first; index < end; ++index)
      expect(index, Type(), role);
  }

  Type constant() const {
    arity(0, 0);
    require(stated->isNumber(), "a constant cannot be a pointer");
    require(llvm::isUIntN(bitWidth(stated->dtype), attributes.literal),
            "the literal has more bits than {}", name(stated->dtype));
    return *stated;
  }

  Type range() const {
    arity(0, 0);
    require(stated->isNumber() && stated->dtype == DType::I32 &&
                stated->rank() == 1,
            "the result must be an i32 tile of rank 1");
    require(attributes.start >= 0 &&
                llvm::isInt<32>(attributes.start + stated->shape[0]),
            "it must start at 0 or more, and end within i32");
    return *stated;
  }

  Type splat() const {
    arity(1, 1);
    require(operand(0).isScalar(), "the operand must be a scalar, not {}",
            toString(operand(0)));
    require(!stated->isScalar(), "the result must be a tile");
    return operand(0).withShape(stated->shape);
  }

  Type expand() const {
    Type type = tile();
    axisBelow(type.rank() + 1);
    type.shape.insert(type.shape.begin() + attributes.axis, 1);
    return type;
  }

  Type broadcast() const {
    const Type &from = tile();
    require(from.rank() == stated->rank(),
            "it keeps the rank; use 'expand' first");
    for (auto [before, after] : llvm::zip_equal(from.shape, stated->shape))
      require(before == after || before == 1,
              "only extents of 1 can grow, not {} to {}", before, after);
    return from.withShape(stated->shape);
  }

  Type transpose() const {
    const Type &from = tile();
    require(from.rank() >= 2, "the operand must have at least two axes");
    orderOfRank(from.rank());
    Shape shape;
    for (int axis : attributes.order)
      shape.push_back(from.shape[axis]);
    return from.withShape(shape);
  }

  Type reshape() const {
    require(tile().elements() == stated->elements() && !stated->isScalar(),
            "the result must be a tile of {} elements", tile().elements());
    return numbers(0).withShape(stated->shape);
  }

  Type alongAxis() const {
    axisBelow(tile().rank());
    return numbers(0);
  }

  Type join() const {
    Type type = elementwise(2);
    type.shape.push_back(2);
    return type;
  }

  Type split() const {
    Type type = tile();
    numbers(0);
    require(type.shape.pop_back_val() == 2, "the last extent must be 2");
    return type;
  }

  Type gather() const {
    arity(2, 2);
    Type type = numbers(0);
    require(!type.isScalar() && operand(1).rank() == type.rank(),
            "the operands must be tiles of one rank");
    axisBelow(type.rank());
    type.shape[attributes.axis] = operand(1).shape[attributes.axis];
    expect(1, type.withDType(DType::I32), "the indices");
    return type;
  }

  Type hint() const {
    Type type = elementwise(1);
    require(type.rank() <= 1, "the operand must be a scalar or of rank 1");
    require(llvm::isPowerOf2_32(attributes.multiple) &&
                llvm::isPowerOf2_32(attributes.contiguous),
            "its numbers must be powers of two");
    require(attributes.contiguous <= type.elements(),
            "a run cannot be longer than the tile");
    return type;
  }

  Type elementwise(size_t operands) const {
    arity(operands, operands);
    expect(1, numbers(0), "the second operand, like the first,");
    expect(2, operand(0), "the third operand, like the first,");
    return operand(0);
  }

  Type where() const {
    arity(3, 3);
    expect(0, numbers(1).withDType(DType::I1), "the condition");
    expect(2, operand(1), "the second choice, like the first,");
    return operand(1);
  }

  Type cast() const {
    arity(1, 1);
    const Type &from = numbers(0);
    require(from.dtype != stated->dtype, "the operand is {} already",
            name(from.dtype));
    require(attributes.rounding == Rounding::Unstated ||
                (isFloat(from.dtype) && isFloat(stated->dtype)),
            "only a cast between floats takes a rounding mode");
    return from.withDType(stated->dtype);
  }

  Type bitcast() const {
    require(bitWidth(cast().dtype) == bitWidth(operand(0).dtype),
            "both dtypes must have the same width");
    return cast();
  }

  Type addPtr() const {
    arity(2, 2);
    DType width = operand(1).dtype == DType::I64 ? DType::I64 : DType::I32;
    expect(1, Type::number(width, pointers().shape), "the offsets");
    return operand(0);
  }

  Type pointee() const {
    return Type::number(pointers().dtype, pointers().shape);
  }

  Type load() const {
    arity(1, 3);
    expect(1, pointee().withDType(DType::I1), "the mask");
    expect(2, pointee(), "'other'");
    return pointee();
  }

  void store() const {
    arity(2, 3);
    expect(1, pointee(), "the value");
    numbers(1);
    expect(2, pointee().withDType(DType::I1), "the mask");
  }

  Type blockPtr() const {
    require(stated->isBlockPointer() && !stated->isScalar(),
            "the result must be a block pointer, as in 'block<f16>[32, 64]'");
    require(op.operands.size() == 1 + 3 * stated->shape.size(),
            "shape, strides and offsets must each have {} entries",
            stated->rank());
    expect(0, Type::pointer(stated->dtype), "the base");
    indicesFrom(1, op.operands.size(), "each extent, stride and offset");
    orderOfRank(stated->rank());
    return *stated;
  }

  Type advance() const {
    arity(1, 1 + limits::rank);
    require(op.operands.size() == 1 + window().shape.size(),
            "it needs {} offsets", window().rank());
    indicesFrom(1, op.operands.size(), "each offset");
    return window();
  }

  /// The type of the elements in the window.
  Type checkedWindow() const {
    int previous = -1;
    for (int axis : attributes.checkedAxes) {
      require(axis > previous && axis < window().rank(),
              "checked axes must be distinct, and from 0 to {}",
              window().rank() - 1);
      previous = axis;
    }
    return Type::number(window().dtype, window().shape);
  }

  Type loadBlock() const {
    arity(1, 1);
    require(attributes.padding != Padding::NaN || isFloat(window().dtype),
            "only floats can be padded with NaN");
    return checkedWindow();
  }

  Type descriptor() const {
    require(stated->isDescriptor() && !stated->isScalar(),
            "the result must be a descriptor, as in 'desc<f16>[32, 64]'");
    require(op.operands.size() == 1 + 2 * stated->shape.size(),
            "shape and strides must each have {} entries", stated->rank());
    require(info(op.kind).dtypes.contains(stated->dtype),
            "it is not defined on {}", name(stated->dtype));
    require(stated->shape.back() * byteSize(stated->dtype) >= 16,
            "the window's last axis must span at least 16 bytes");
    expect(0, Type::pointer(stated->dtype), "the base");
    indicesFrom(1, op.operands.size(), "each extent and stride");
    return *stated;
  }

  /// The type of the elements in a descriptor's window.
  Type described(size_t firstOffset) const {
    arity(firstOffset, SIZE_MAX);
    const Type &type = operandOf(Type::Kind::Descriptor, 0, "a descriptor");
    require(op.operands.size() == firstOffset + type.shape.size(),
            "it needs {} offsets", type.rank());
    indicesFrom(firstOffset, op.operands.size(), "each offset");
    return Type::number(type.dtype, type.shape);
  }

  Type dot() const {
    arity(3, 3);
    const Type &left = numbers(0);
    const Type &right = numbers(1);
    require((left.rank() == 2 || left.rank() == 3) &&
                right.rank() == left.rank(),
            "the operands must have rank 2, or both rank 3");
    Shape result = left.shape;
    result.back() = right.shape.back();
    Shape wanted = result;
    wanted[left.rank() - 2] = left.shape.back();
    expect(1, left.withShape(wanted), "the right operand");
    require(attributes.precision == Precision::Ieee || left.dtype == DType::F32,
            "only f32 operands take a precision");
    expect(2, Type::number(accumulatorOf(left.dtype), result),
           "the accumulator");
    return operand(2);
  }

  Type reduce() const {
    Type type = alongAxis();
    type.shape.erase(type.shape.begin() + attributes.axis);
    return type;
  }

  std::vector<Type> combine() const {
    arity(1, 2);
    require(!numbers(0).isScalar(), "the operand must be a tile");
    axisBelow(operand(0).rank());
    std::vector<Type> types = typesOf(op.operands);
    for (auto [index, type] : llvm::enumerate(types)) {
      expect(index, numbers(index).withShape(operand(0).shape),
             "the second operand");
      if (op.kind == OpKind::Reduce)
        type.shape.erase(type.shape.begin() + attributes.axis);
    }
    return types;
  }

  std::vector<Type> loop() const {
    arity(3, SIZE_MAX);
    indicesFrom(0, 3, "each bound, and the step,");
    const LoopOptions &options = attributes.loop;
    require(options.stages >= 0 && options.stages <= limits::stages &&
                options.unroll >= 1 && options.unroll <= limits::unroll,
            "its stages or its unrolling are out of range");
    return typesOf(llvm::ArrayRef(op.operands).drop_front(3));
  }

  void condition(size_t mostOperands) const {
    arity(1, mostOperands);
    expect(0, Type::number(DType::I1), "the condition");
  }

  std::vector<Type> typesOf(llvm::ArrayRef<ValueId> values) const {
    std::vector<Type> types;
    for (ValueId value : values)
      types.push_back(program.typeOf(value));
    return types;
  }
};

} // namespace

bool needsStatedType(OpForm form) {
  return llvm::is_contained({OpForm::Const, OpForm::Range, OpForm::Splat,
                             OpForm::Broadcast, OpForm::Reshape, OpForm::Cast,
                             OpForm::Bitcast, OpForm::BlockPtr,
                             OpForm::Descriptor},
                            form);
}

RegionTypes regionTypes(OpForm form, const std::vector<Type> &results) {
  auto after = [&](const Type &first) {
    std::vector<Type> types = {first};
    llvm::append_range(types, results);
    return types;
  };
  if (form == OpForm::For)
    return {1, after(Type()), results};
  if (form == OpForm::While)
    return {1, results, after(Type::number(DType::I1))};
  if (form == OpForm::If)
    return {2, {}, results};
  if (form != OpForm::Combine && form != OpForm::Scan)
    return {};
  RegionTypes combiner = {1};
  for (const Type &result : results)
    combiner.yields.push_back(result.withShape({}));
  combiner.arguments = combiner.yields;
  llvm::append_range(combiner.arguments, combiner.yields);
  return combiner;
}

void checkShape(const Type &type) {
  require(type.rank() <= limits::rank, "a tile has at most {} axes",
          limits::rank);
  int64_t elements = 1;
  for (int64_t extent : type.shape) {
    require(extent > 0 && llvm::isPowerOf2_64(extent),
            "extents must be powers of two, not {}", extent);
    require(extent <= limits::tileElements / elements,
            "a tile has at most {} elements", limits::tileElements);
    elements *= extent;
  }
}

std::vector<Type> inferTypes(const Program &program, const Op &op,
                             const std::optional<Type> &stated) {
  try {
    if (stated)
      checkShape(*stated);
    std::vector<Type> types = Rules(program, op, stated).infer();
    for (const Type &type : types)
      checkShape(type);
    if (stated && types.size() == 1 && types[0] != *stated)
      throw TypeError(fmt::format("the result is {}, not {}",
                                  toString(types[0]), toString(*stated)));
    return types;
  } catch (const TypeError &error) {
    throw TypeError(fmt::format("'{}': {}", name(op.kind), error.what()));
  }
}

} // namespace tilefuzz::program
