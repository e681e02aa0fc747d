// One MLIR op for each op of the Program.

#include "compiler/Import.h"

#include "compiler/dialect/Tile.h"

#include <mlir/IR/Matchers.h>

using namespace mlir;

namespace tilefuzz::compiler {
namespace {

using program::DType;
using program::OpKind;
using CmpF = arith::CmpFPredicate;
using CmpI = arith::CmpIPredicate;

Type importDType(Builder &builder, DType dtype) {
  switch (dtype) {
  case DType::I1:
  case DType::I8:
  case DType::I16:
  case DType::I32:
  case DType::I64:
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
  if (type.isBlockPointer())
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

class Importer {
public:
  Importer(const program::Program &source, ModuleOp module)
      : source(source), builder(module.getLoc(), module.getBodyRegion()),
        values(source.values.size()) {}

  void importKernel(int arch) {
    auto kernel = KernelOp::create(builder, arch, source.launch.warps,
                                   source.launch.stages);
    Block *body = builder.createBlock(&kernel.getBodyRegion());
    for (const program::Parameter &parameter : source.parameters)
      values[parameter.value] =
          body->addArgument(importType(builder, source.typeOf(parameter.value)),
                            builder.getLoc());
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

  void importBlock(const program::Block &block) {
    for (const program::Op &op : block.ops) {
      builder.setLoc(FileLineColLoc::get(builder.getContext(), "program",
                                         op.location.line, op.location.column));
      define(op.results, importOp(op, lookUp(op.operands))->getResults());
    }
  }

  template <typename OpT, typename... Args>
  Operation *make(Args &&...args) {
    return OpT::create(builder, std::forward<Args>(args)...);
  }

  static bool isFloat(Value value) {
    return isa<FloatType>(getElementTypeOrSelf(value));
  }

  template <typename IntegerOp, typename FloatOp>
  Operation *binary(ValueRange in) {
    return isFloat(in[0]) ? make<FloatOp>(in[0], in[1])
                          : make<IntegerOp>(in[0], in[1]);
  }

  Operation *compare(ValueRange in, CmpI onIntegers, CmpF onFloats) {
    return isFloat(in[0]) ? make<arith::CmpFOp>(onFloats, in[0], in[1])
                          : make<arith::CmpIOp>(onIntegers, in[0], in[1]);
  }

  Operation *negate(Value value) {
    if (isFloat(value))
      return make<arith::NegFOp>(value);
    Value zero = arith::ConstantOp::create(
        builder, builder.getZeroAttr(value.getType()));
    return make<arith::SubIOp>(zero, value);
  }

  /// `scf.for` only counts up. A loop that counts down counts its negation, in
  /// i64, where the least i32 has one.
  Operation *loop(const program::Block &body, ValueRange in) {
    APInt step;
    bool countsDown =
        matchPattern(in[2], m_ConstantInt(&step)) && step.isNegative();
    auto mirror = [&](Value index, Type to) -> Value {
      if (!countsDown)
        return index;
      Value resized = CastOp::create(builder, to, index, RoundingAttr());
      return negate(resized)->getResult(0);
    };
    SmallVector<Value> bounds;
    for (Value bound : in.take_front(3))
      bounds.push_back(mirror(bound, builder.getI64Type()));
    auto op = scf::ForOp::create(builder, bounds[0], bounds[1], bounds[2],
                                 in.drop_front(3));

    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(op.getBody());
    values[body.arguments[0]] =
        mirror(op.getInductionVar(), builder.getI32Type());
    define(ArrayRef(body.arguments).drop_front(), op.getRegionIterArgs());
    importBlock(body);
    if (!body.yields.empty())
      make<scf::YieldOp>(lookUp(body.yields));
    return op;
  }

  Operation *importOp(const program::Op &op, ValueRange in) {
    const program::Attributes &attributes = op.attributes;
    Type type = op.results.empty()
                    ? Type()
                    : importType(builder, source.typeOf(op.results[0]));
    auto optional = [&](size_t index) {
      return index < in.size() ? in[index] : Value();
    };
    auto reduce = [&](Combiner combiner) {
      return make<ReduceOp>(type, combiner, in[0], attributes.axis);
    };
    switch (op.kind) {
    case OpKind::Const:
      return createFilled(
                 builder, builder.getLoc(), type,
                 importLiteral(getElementTypeOrSelf(type), attributes.literal))
          .getDefiningOp();
    case OpKind::ProgramId:
      return make<ProgramIdOp>(type, attributes.axis);
    case OpKind::Range:
      return make<RangeOp>(type, attributes.start);
    case OpKind::Splat:
      return make<SplatOp>(type, in[0]);
    case OpKind::Expand:
      return make<ExpandOp>(type, in[0], attributes.axis);
    case OpKind::Broadcast:
      return make<BroadcastOp>(type, in[0]);
    case OpKind::Transpose:
      return make<TransposeOp>(type, in[0], attributes.order);
    case OpKind::Add:
      return binary<arith::AddIOp, arith::AddFOp>(in);
    case OpKind::Sub:
      return binary<arith::SubIOp, arith::SubFOp>(in);
    case OpKind::Mul:
      return binary<arith::MulIOp, arith::MulFOp>(in);
    case OpKind::Div:
      return binary<arith::DivSIOp, arith::DivFOp>(in);
    case OpKind::Rem:
      return make<arith::RemSIOp>(in[0], in[1]);
    case OpKind::Min:
      return binary<arith::MinSIOp, arith::MinNumFOp>(in);
    case OpKind::Max:
      return binary<arith::MaxSIOp, arith::MaxNumFOp>(in);
    case OpKind::And:
      return make<arith::AndIOp>(in[0], in[1]);
    case OpKind::Or:
      return make<arith::OrIOp>(in[0], in[1]);
    case OpKind::Xor:
      return make<arith::XOrIOp>(in[0], in[1]);
    case OpKind::Neg:
      return negate(in[0]);
    case OpKind::Exp:
      return make<math::ExpOp>(in[0]);
    case OpKind::Exp2:
      return make<math::Exp2Op>(in[0]);
    case OpKind::Log:
      return make<math::LogOp>(in[0]);
    case OpKind::Sqrt:
      return make<math::SqrtOp>(in[0]);
    case OpKind::Eq:
      return compare(in, CmpI::eq, CmpF::OEQ);
    case OpKind::Ne:
      return compare(in, CmpI::ne, CmpF::UNE);
    case OpKind::Lt:
      return compare(in, CmpI::slt, CmpF::OLT);
    case OpKind::Le:
      return compare(in, CmpI::sle, CmpF::OLE);
    case OpKind::Gt:
      return compare(in, CmpI::sgt, CmpF::OGT);
    case OpKind::Ge:
      return compare(in, CmpI::sge, CmpF::OGE);
    case OpKind::Where:
      return make<arith::SelectOp>(in[0], in[1], in[2]);
    case OpKind::Cast:
      return make<CastOp>(type, in[0],
                          importRounding(builder, attributes.rounding));
    case OpKind::AddPtr:
      return make<AddPtrOp>(in[0], in[1]);
    case OpKind::Load:
      return make<LoadOp>(in[0], optional(1), optional(2));
    case OpKind::Store:
      return make<StoreOp>(in[0], in[1], optional(2));
    case OpKind::BlockPtr:
      return make<BlockPtrOp>(type, in);
    case OpKind::Advance:
      return make<AdvanceOp>(in[0], in.drop_front());
    case OpKind::LoadBlock:
      return make<LoadBlockOp>(in[0], attributes.checkedAxes,
                               importPadding(builder, attributes.padding));
    case OpKind::StoreBlock:
      return make<StoreBlockOp>(in[0], in[1], attributes.checkedAxes);
    case OpKind::Dot:
      return make<DotOp>(in[0], in[1], in[2],
                         attributes.precision == program::Precision::Tf32);
    case OpKind::ReduceSum:
      return reduce(Combiner::Sum);
    case OpKind::ReduceMax:
      return reduce(Combiner::Max);
    case OpKind::ReduceMin:
      return reduce(Combiner::Min);
    case OpKind::For:
      return loop(op.regions[0], in);
    }
    llvm_unreachable("unknown op");
  }
};

} // namespace

OwningOpRef<ModuleOp> importProgram(MLIRContext &context,
                                    const program::Program &program, int arch) {
  OwningOpRef<ModuleOp> module = ModuleOp::create(UnknownLoc::get(&context));
  Importer(program, *module).importKernel(arch);
  return module;
}

} // namespace tilefuzz::compiler
