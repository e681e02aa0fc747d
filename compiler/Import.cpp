// Walks a Program, and builds the MLIR for each of its ops.

#include "compiler/Import.h"

#include "compiler/dialect/Tile.h"
#include "program/Artifact.h"
#include "program/Element.h"

#include <mlir/IR/Matchers.h>

#include <map>

using namespace mlir;

namespace tilefuzz::compiler {
namespace {

using program::DType;
using program::OpForm;
using program::OpKind;
using Results = SmallVector<Value>;

Type importDType(Builder &builder, DType dtype) {
  switch (dtype) {
  case DType::I1:
  case DType::I8:
  case DType::I16:
  case DType::I32:
  case DType::I64:
  case DType::U8:
  case DType::U16:
  case DType::U32:
  case DType::U64:
    return builder.getIntegerType(program::bitWidth(dtype));
  case DType::F8E4M3:
    return builder.getType<Float8E4M3FNType>();
  case DType::F8E5M2:
    return builder.getType<Float8E5M2Type>();
  case DType::F16:
    return builder.getF16Type();
  case DType::BF16:
    return builder.getBF16Type();
  case DType::F32:
    return builder.getF32Type();
  case DType::F64:
    return builder.getF64Type();
  }
  llvm_unreachable("unknown dtype");
}

Type importType(Builder &builder, const program::Type &type) {
  Type element = importDType(builder, type.dtype);
  if (type.isPointer())
    element = builder.getType<PointerType>(element);
  if (type.isScalar())
    return element;
  auto tile = RankedTensorType::get(type.shape, element);
  if (type.isWindow())
    return builder.getType<BlockPointerType>(tile);
  return tile;
}

TypedAttr importLiteral(Type element, program::Bits literal) {
  APInt bits(element.getIntOrFloatBitWidth(), literal);
  if (auto real = dyn_cast<FloatType>(element))
    return FloatAttr::get(real, APFloat(real.getFloatSemantics(), bits));
  return IntegerAttr::get(element, bits);
}

RoundingAttr importRounding(Builder &builder, program::Rounding rounding) {
  if (rounding == program::Rounding::Unstated)
    return {};
  return RoundingAttr::get(builder.getContext(),
                           rounding == program::Rounding::Nearest
                               ? Rounding::Nearest
                               : Rounding::TowardZero);
}

PaddingAttr importPadding(Builder &builder, program::Padding padding) {
  if (padding == program::Padding::None)
    return {};
  return PaddingAttr::get(builder.getContext(),
                          padding == program::Padding::Zero ? Padding::Zero
                                                            : Padding::NaN);
}

AtomicKind importAtomicKind(OpKind kind, DType dtype) {
  using enum AtomicKind;
  static const std::map<OpKind, std::array<AtomicKind, 2>> bySign = {
      {OpKind::AtomicAdd, {Add, Add}},
      {OpKind::AtomicMin, {MinSigned, MinUnsigned}},
      {OpKind::AtomicMax, {MaxSigned, MaxUnsigned}},
      {OpKind::AtomicAnd, {And, And}},
      {OpKind::AtomicOr, {Or, Or}},
      {OpKind::AtomicXor, {Xor, Xor}}};
  return bySign.at(kind)[isUnsigned(dtype)];
}

/// Whether the parameter is an integer of which `holds` is true in each input
/// set. A kernel is specialised on such facts, as a JIT would specialise it.
bool isAlways(const program::Program &source,
              const program::Parameter &parameter, bool (*holds)(int64_t)) {
  DType dtype = source.typeOf(parameter.value).dtype;
  return !source.isBuffer(parameter) && isInteger(dtype) &&
         llvm::all_of(parameter.recipes, [&](const program::Recipe &recipe) {
           return holds(decodeInteger(dtype, elementAt(recipe, dtype, 0)));
         });
}

int32_t divisorOf(const program::Program &source,
                  const program::Parameter &parameter) {
  static_assert(program::bufferAlignment % widestAccess == 0);
  if (source.isBuffer(parameter))
    return widestAccess /
           llvm::divideCeil(
               program::bitWidth(source.typeOf(parameter.value).dtype), 8);
  return isAlways(source, parameter, [](int64_t x) { return x % 16 == 0; }) ? 16
                                                                            : 1;
}

class Importer {
public:
  Importer(const program::Program &source, ModuleOp module)
      : source(source), builder(module.getLoc(), module.getBodyRegion()),
        values(source.values.size()) {}

  void importKernel(int arch, int ptx) {
    auto kernel = KernelOp::create(builder, arch, source.launch.warps,
                                   source.launch.stages, /*sharedBytes=*/0, ptx,
                                   DenseI32ArrayAttr());
    Block *body = builder.createBlock(&kernel.getBodyRegion());
    SmallVector<int32_t> divisors;
    for (const program::Parameter &parameter : source.parameters) {
      Type type = importType(builder, source.typeOf(parameter.value));
      values[parameter.value] = body->addArgument(type, builder.getLoc());
      if (isAlways(source, parameter, [](int64_t x) { return x == 1; }))
        values[parameter.value] =
            arith::ConstantOp::create(builder, builder.getIntegerAttr(type, 1));
      divisors.push_back(divisorOf(source, parameter));
    }
    kernel.setDivisors(divisors);
    importBlock(source.body);
  }

private:
  const program::Program &source;
  ImplicitLocOpBuilder builder;
  /// Indexed by ValueId.
  std::vector<Value> values;

  SmallVector<Value> lookUp(ArrayRef<program::ValueId> ids) const {
    return llvm::map_to_vector(ids, [&](auto id) { return values[id]; });
  }

  void define(ArrayRef<program::ValueId> ids, ValueRange imported) {
    for (auto [id, value] : llvm::zip_equal(ids, imported))
      values[id] = value;
  }

  /// Gives what the block yields.
  Results importBlock(const program::Block &block, ValueRange arguments = {}) {
    define(block.arguments, arguments);
    for (const program::Op &op : block.ops) {
      builder.setLoc(FileLineColLoc::get(builder.getContext(), "program",
                                         op.location.line, op.location.column));
      define(op.results, importOp(op, lookUp(op.operands)));
    }
    return lookUp(block.yields);
  }

  template <typename OpT, typename... Args>
  Results make(Args &&...args) {
    return OpT::create(builder, std::forward<Args>(args)...)->getResults();
  }

  /// Makes `region` one block, which ends with a `Terminator` of what `body`
  /// gives for its arguments.
  template <typename Terminator>
  void fill(Region &region, TypeRange arguments,
            function_ref<Results(ValueRange)> body) {
    OpBuilder::InsertionGuard guard(builder);
    region.getBlocks().clear();
    Block *block = builder.createBlock(
        &region, {}, arguments,
        SmallVector<Location>(arguments.size(), builder.getLoc()));
    make<Terminator>(TypeRange(), body(block->getArguments()));
  }

  Value arithmetic(OpKind kind, DType dtype, ValueRange in) {
    return importArithmetic(builder, kind, dtype, in);
  }

  /// Between a signed and an unsigned type of one width, nothing changes.
  template <typename OpT, typename... Args>
  Results convert(Type type, Value value, Args... args) {
    return value.getType() == type ? Results{value}
                                   : make<OpT>(type, value, args...);
  }

  Results cast(const program::Op &op, Type type, Value value) {
    DType from = subjectDType(source, op),
          to = source.typeOf(op.result()).dtype;
    return convert<CastOp>(type, value,
                           importRounding(builder, op.attributes.rounding),
                           isUnsigned(isInteger(from) ? from : to));
  }

  /// `scf.for` only counts up. A loop that counts down counts its negation, in
  /// i64, where the least i32 has one.
  Results forLoop(const program::Block &body, int stages, ValueRange in) {
    APInt step;
    bool countsDown =
        matchPattern(in[2], m_ConstantInt(&step)) && step.isNegative();
    auto mirror = [&](Value index, DType to) -> Value {
      if (!countsDown)
        return index;
      return arithmetic(
          OpKind::Neg, to,
          make<CastOp>(importDType(builder, to), index, RoundingAttr()));
    };
    SmallVector<Value> bounds;
    for (Value bound : in.take_front(3))
      bounds.push_back(mirror(bound, DType::I64));
    auto op = scf::ForOp::create(builder, bounds[0], bounds[1], bounds[2],
                                 in.drop_front(3));
    if (stages != 0)
      op->setDiscardableAttr(stagesAttribute,
                             builder.getI32IntegerAttr(stages));
    fill<scf::YieldOp>(op.getRegion(),
                       llvm::to_vector(op.getBody()->getArgumentTypes()),
                       [&](Results arguments) {
                         arguments[0] = mirror(arguments[0], DType::I32);
                         return importBlock(body, arguments);
                       });
    return op.getResults();
  }

  /// The condition is carried round to the first region, which only tests it.
  Results whileLoop(const program::Block &body, TypeRange types,
                    ValueRange in) {
    auto op = scf::WhileOp::create(builder, types, in);
    fill<scf::ConditionOp>(op.getBefore(), in,
                           [](Results arguments) { return arguments; });
    fill<scf::YieldOp>(op.getAfter(), types, [&](ValueRange carried) {
      return importBlock(body, carried);
    });
    return op.getResults();
  }

  Results branch(ArrayRef<program::Block> sides, TypeRange types,
                 Value condition) {
    auto op = scf::IfOp::create(builder, types, condition);
    for (size_t side = 0; side < sides.size(); ++side)
      fill<scf::YieldOp>(op->getRegion(side), {},
                         [&](ValueRange) { return importBlock(sides[side]); });
    return op.getResults();
  }

  /// Gives the op its combiner.
  Results combineWith(CombiningOpInterface op,
                      function_ref<Results(ValueRange)> combiner) {
    SmallVector<Type> sides;
    for (int side = 0; side < 2; ++side)
      for (Value operand : op->getOperands())
        sides.push_back(getElementTypeOrSelf(operand));
    fill<YieldOp>(op.getCombiner(), sides, combiner);
    return op->getResults();
  }

  Results reduce(const program::Op &op, Type type, Value tile) {
    OpKind kind = op.kind == OpKind::ReduceSum   ? OpKind::Add
                  : op.kind == OpKind::ReduceMax ? OpKind::Max
                                                 : OpKind::Min;
    return combineWith(
        ReduceOp::create(builder, type, tile, op.attributes.axis),
        [&](ValueRange sides) -> Results {
          return {arithmetic(kind, subjectDType(source, op), sides)};
        });
  }

  /// A reduction of the numbers together with their coordinates.
  Results argReduce(const program::Op &op, Type type, Value tile) {
    int axis = op.attributes.axis;
    DType dtype = subjectDType(source, op);
    OpKind beats = op.kind == OpKind::ArgMax ? OpKind::Gt : OpKind::Lt;
    auto keepWinner = [&](ValueRange in) -> Results {
      Value x = in[0], i = in[1], y = in[2], j = in[3];
      Value ties = arithmetic(OpKind::Eq, dtype, {x, y});
      Value isLower = arithmetic(OpKind::Lt, DType::I32, {i, j});
      Value isBetter = arithmetic(beats, dtype, {x, y});
      Value wins = arith::SelectOp::create(builder, ties, isLower, isBetter);
      return {arith::SelectOp::create(builder, wins, x, y),
              arith::SelectOp::create(builder, wins, i, j)};
    };
    SmallVector<Type> types = {withElement(type, getElementTypeOrSelf(tile)),
                               type};
    Results tiles = {tile, createCoordinates(builder, shapeOf(tile), axis)};
    return {combineWith(ReduceOp::create(builder, types, tiles, axis),
                        keepWinner)[1]};
  }

  Results descriptor(Type type, Results operands) {
    Value zero =
        arith::ConstantOp::create(builder, builder.getI32IntegerAttr(0));
    operands.append(operands.size() / 2, zero);
    return make<BlockPtrOp>(type, operands);
  }

  Results importOp(const program::Op &op, ValueRange in) {
    const program::Attributes &attributes = op.attributes;
    int axis = attributes.axis;
    auto types = llvm::map_to_vector(op.results, [&](program::ValueId result) {
      return importType(builder, source.typeOf(result));
    });
    Type type = types.empty() ? Type() : types[0];
    auto optional = [&](size_t index) {
      return index < in.size() ? in[index] : Value();
    };
    auto combiner = [&](ValueRange sides) {
      return importBlock(op.regions[0], sides);
    };
    switch (op.form()) {
    case OpForm::Assume:
      return {};
    case OpForm::Barrier:
    case OpForm::Histogram:
    case OpForm::Sort:
    case OpForm::Random:
    case OpForm::DotScaled:
      llvm_unreachable("these are gaps");
    case OpForm::Const:
      return {createFilled(
          builder, builder.getLoc(), type,
          importLiteral(getElementTypeOrSelf(type), attributes.literal))};
    case OpForm::ProgramId:
      return make<ProgramIdOp>(type, axis);
    case OpForm::Range:
      return make<RangeOp>(type, attributes.start);
    case OpForm::Splat:
      return make<SplatOp>(type, in[0]);
    case OpForm::Expand:
      return make<ExpandOp>(type, in[0], axis);
    case OpForm::Broadcast:
      return make<BroadcastOp>(type, in[0]);
    case OpForm::Transpose:
      return make<TransposeOp>(type, in[0], attributes.order);
    case OpForm::Reshape:
      return make<ReshapeOp>(type, in[0]);
    case OpForm::Flip:
      return make<FlipOp>(type, in[0], axis);
    case OpForm::Join:
      return make<JoinOp>(type, in[0], in[1]);
    case OpForm::Split:
      return make<SplitOp>(type, type, in[0]);
    case OpForm::Gather:
      return make<GatherOp>(type, in[0], in[1], axis);
    case OpForm::Hint:
      return make<HintOp>(in[0], attributes.multiple, attributes.contiguous);
    case OpForm::Unary:
    case OpForm::Binary:
    case OpForm::Ternary:
    case OpForm::Compare:
      return {arithmetic(op.kind, subjectDType(source, op), in)};
    case OpForm::Where:
      return make<arith::SelectOp>(in[0], in[1], in[2]);
    case OpForm::Cast:
      return cast(op, type, in[0]);
    case OpForm::Bitcast:
      return convert<arith::BitcastOp>(type, in[0]);
    case OpForm::AddPtr:
      return make<AddPtrOp>(in[0], in[1]);
    case OpForm::Load:
      return make<LoadOp>(in[0], optional(1), optional(2));
    case OpForm::Store:
      return make<StoreOp>(in[0], in[1], optional(2));
    case OpForm::Atomic:
      return make<AtomicOp>(importAtomicKind(op.kind, subjectDType(source, op)),
                            in[0], in[1], optional(2));
    case OpForm::BlockPtr:
      return make<BlockPtrOp>(type, in);
    case OpForm::Advance:
      return make<AdvanceOp>(in[0], in.drop_front());
    case OpForm::LoadBlock:
      return make<LoadBlockOp>(in[0], attributes.checkedAxes,
                               importPadding(builder, attributes.padding));
    case OpForm::StoreBlock:
      return make<StoreBlockOp>(in[0], in[1], attributes.checkedAxes);
    case OpForm::Descriptor:
      return descriptor(type, in);
    case OpForm::LoadDesc:
      return make<LoadDescOp>(type, in[0], in.drop_front());
    case OpForm::StoreDesc:
      return make<StoreDescOp>(in[0], in[1], in.drop_front(2));
    case OpForm::Dot:
      return make<DotOp>(in[0], in[1], in[2],
                         attributes.precision == program::Precision::Tf32);
    case OpForm::Reduce:
      return reduce(op, type, in[0]);
    case OpForm::ArgReduce:
      return argReduce(op, type, in[0]);
    case OpForm::Combine:
      return combineWith(ReduceOp::create(builder, types, in, axis), combiner);
    case OpForm::Scan:
      return combineWith(
          ScanOp::create(builder, types, in, axis, attributes.reverse),
          combiner);
    case OpForm::For:
      return forLoop(op.regions[0], attributes.loop.stages, in);
    case OpForm::While:
      return whileLoop(op.regions[0], types, in);
    case OpForm::If:
      return branch(op.regions, types, in[0]);
    }
    llvm_unreachable("unknown op");
  }
};

} // namespace

OwningOpRef<ModuleOp> importProgram(MLIRContext &context,
                                    const program::Program &program, int arch,
                                    int ptx) {
  OwningOpRef<ModuleOp> module = ModuleOp::create(UnknownLoc::get(&context));
  Importer(program, *module).importKernel(arch, ptx);
  return module;
}

} // namespace tilefuzz::compiler
