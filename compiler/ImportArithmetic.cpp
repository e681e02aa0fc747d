// The ops of `arith` and `math` that stand for the language's arithmetic.

#include "compiler/Import.h"
#include "compiler/dialect/Tile.h"

using namespace mlir;

namespace tilefuzz::compiler {
namespace {

using program::OpForm;
using program::OpKind;
using CmpF = arith::CmpFPredicate;
using CmpI = arith::CmpIPredicate;

using Rule = Value (*)(ImplicitLocOpBuilder &, ValueRange);

template <typename OpT>
Value make(ImplicitLocOpBuilder &builder, ValueRange in) {
  return OpT::create(builder, in[0].getType(), in);
}

template <CmpI predicate>
Value integers(ImplicitLocOpBuilder &builder, ValueRange in) {
  return arith::CmpIOp::create(builder, predicate, in[0], in[1]);
}

template <CmpF predicate>
Value floats(ImplicitLocOpBuilder &builder, ValueRange in) {
  return arith::CmpFOp::create(builder, predicate, in[0], in[1]);
}

Value keep(ImplicitLocOpBuilder &, ValueRange in) { return in[0]; }

Value negate(ImplicitLocOpBuilder &builder, ValueRange in) {
  Value zero =
      arith::ConstantOp::create(builder, builder.getZeroAttr(in[0].getType()));
  return arith::SubIOp::create(builder, zero, in[0]);
}

Value invert(ImplicitLocOpBuilder &builder, ValueRange in) {
  Type element = getElementTypeOrSelf(in[0]);
  APInt ones = APInt::getAllOnes(element.getIntOrFloatBitWidth());
  return arith::XOrIOp::create(builder, in[0],
                               createFilled(builder, builder.getLoc(),
                                            in[0].getType(),
                                            IntegerAttr::get(element, ones)));
}

Value clamp(ImplicitLocOpBuilder &builder, ValueRange in) {
  Value raised = arith::MaxNumFOp::create(builder, in[0], in[1]);
  return arith::MinNumFOp::create(builder, raised, in[2]);
}

struct Row {
  OpKind kind;
  Rule onFloats = nullptr;
  Rule onIntegers = nullptr;
  Rule onUnsigned = onIntegers;
};

constexpr auto rows = std::to_array<Row>({
    {OpKind::Add, make<arith::AddFOp>, make<arith::AddIOp>},
    {OpKind::Sub, make<arith::SubFOp>, make<arith::SubIOp>},
    {OpKind::Mul, make<arith::MulFOp>, make<arith::MulIOp>},
    {OpKind::Div, make<arith::DivFOp>, make<arith::DivSIOp>,
     make<arith::DivUIOp>},
    {OpKind::Rem, nullptr, make<arith::RemSIOp>, make<arith::RemUIOp>},
    {OpKind::Min, make<arith::MinNumFOp>, make<arith::MinSIOp>,
     make<arith::MinUIOp>},
    {OpKind::Max, make<arith::MaxNumFOp>, make<arith::MaxSIOp>,
     make<arith::MaxUIOp>},
    {OpKind::And, nullptr, make<arith::AndIOp>},
    {OpKind::Or, nullptr, make<arith::OrIOp>},
    {OpKind::Xor, nullptr, make<arith::XOrIOp>},
    {OpKind::Shl, nullptr, make<arith::ShLIOp>},
    {OpKind::Shr, nullptr, make<arith::ShRSIOp>, make<arith::ShRUIOp>},
    {OpKind::Neg, make<arith::NegFOp>, negate},
    {OpKind::Abs, make<math::AbsFOp>, make<math::AbsIOp>, keep},
    {OpKind::Not, nullptr, invert},
    {OpKind::Floor, make<math::FloorOp>},
    {OpKind::Ceil, make<math::CeilOp>},
    {OpKind::Exp, make<math::ExpOp>},
    {OpKind::Exp2, make<math::Exp2Op>},
    {OpKind::Log, make<math::LogOp>},
    {OpKind::Sqrt, make<math::SqrtOp>},
    {OpKind::Rsqrt, make<math::RsqrtOp>},
    {OpKind::Sin, make<math::SinOp>},
    {OpKind::Cos, make<math::CosOp>},
    {OpKind::Erf, make<math::ErfOp>},
    {OpKind::Expm1, make<math::ExpM1Op>},
    {OpKind::Log1p, make<math::Log1pOp>},
    {OpKind::Log2, make<math::Log2Op>},
    {OpKind::Log10, make<math::Log10Op>},
    {OpKind::Tan, make<math::TanOp>},
    {OpKind::Asin, make<math::AsinOp>},
    {OpKind::Acos, make<math::AcosOp>},
    {OpKind::Atan, make<math::AtanOp>},
    {OpKind::Sinh, make<math::SinhOp>},
    {OpKind::Cosh, make<math::CoshOp>},
    {OpKind::Tanh, make<math::TanhOp>},
    {OpKind::Asinh, make<math::AsinhOp>},
    {OpKind::Acosh, make<math::AcoshOp>},
    {OpKind::Atanh, make<math::AtanhOp>},
    {OpKind::Erfc, make<math::ErfcOp>},
    {OpKind::Trunc, make<math::TruncOp>},
    {OpKind::Round, make<math::RoundOp>},
    {OpKind::Rint, make<math::RoundEvenOp>},
    {OpKind::Pow, make<math::PowFOp>},
    {OpKind::Atan2, make<math::Atan2Op>},
    {OpKind::Fmod, make<arith::RemFOp>},
    {OpKind::Fma, make<math::FmaOp>},
    {OpKind::Clamp, clamp},
    {OpKind::Eq, floats<CmpF::OEQ>, integers<CmpI::eq>},
    {OpKind::Ne, floats<CmpF::UNE>, integers<CmpI::ne>},
    {OpKind::Lt, floats<CmpF::OLT>, integers<CmpI::slt>, integers<CmpI::ult>},
    {OpKind::Le, floats<CmpF::OLE>, integers<CmpI::sle>, integers<CmpI::ule>},
    {OpKind::Gt, floats<CmpF::OGT>, integers<CmpI::sgt>, integers<CmpI::ugt>},
    {OpKind::Ge, floats<CmpF::OGE>, integers<CmpI::sge>, integers<CmpI::uge>},
});

constexpr bool isArithmetic(const program::OpInfo &op) {
  return preciseOf(op.kind) == op.kind &&
         (op.form == OpForm::Unary || op.form == OpForm::Binary ||
          op.form == OpForm::Ternary || op.form == OpForm::Compare);
}

static_assert(std::ranges::count_if(program::opTable, isArithmetic) ==
                  rows.size(),
              "each arithmetic op needs a row");

} // namespace

Value importArithmetic(ImplicitLocOpBuilder &builder, OpKind kind,
                       program::DType dtype, ValueRange operands) {
  const Row &row = *std::ranges::find(rows, preciseOf(kind), &Row::kind);
  Rule rule = isFloat(dtype)      ? row.onFloats
              : isUnsigned(dtype) ? row.onUnsigned
                                  : row.onIntegers;
  return rule(builder, operands);
}

} // namespace tilefuzz::compiler
