// The scalar form of each op of `arith` and `math`.

#include "compiler/lowering/Lowering.h"

#include <llvm/ADT/StringSwitch.h>

using namespace mlir;

namespace tilefuzz::compiler {
namespace {

using Rule = Value (*)(Emitter &, Operation *, ValueRange operands);

template <typename LlvmOp>
Value same(Emitter &emit, Operation *op, ValueRange operands) {
  return emit.make<LlvmOp>(emit.registerType(op->getResult(0).getType()),
                           operands);
}

/// A lane whose result is never used may hold any operands, and to LLVM a
/// division that overflows or is by zero undoes the whole kernel.
template <typename LlvmOp>
Value divide(Emitter &emit, Operation *op, ValueRange operands) {
  Value dividend = operands[0], divisor = operands[1];
  Type type = divisor.getType();
  auto equals = [&](Value value, int64_t number) -> Value {
    return emit.make<LLVM::ICmpOp>(LLVM::ICmpPredicate::eq, value,
                                   emit.integer(type, number));
  };
  Value undefined = equals(divisor, 0);
  if (isa<arith::DivSIOp, arith::RemSIOp>(op)) {
    Value isLeast =
        equals(dividend, llvm::minIntN(type.getIntOrFloatBitWidth()));
    Value overflows = emit.make<LLVM::AndOp>(isLeast, equals(divisor, -1));
    undefined = emit.make<LLVM::OrOp>(overflows, undefined);
  }
  divisor =
      emit.make<LLVM::SelectOp>(undefined, emit.integer(type, 1), divisor);
  return emit.make<LlvmOp>(dividend, divisor);
}

/// A count out of range gives poison, which must not spread from an unused
/// lane.
template <typename LlvmOp>
Value shift(Emitter &emit, Operation *op, ValueRange operands) {
  return emit.make<LLVM::FreezeOp>(same<LlvmOp>(emit, op, operands));
}

Value absolute(Emitter &emit, Operation *, ValueRange operands) {
  return emit.make<LLVM::AbsOp>(operands[0].getType(), operands[0],
                                /*is_int_min_poison=*/false);
}

// The two dialects number their predicates alike.
Value compareIntegers(Emitter &emit, Operation *op, ValueRange operands) {
  auto predicate = LLVM::ICmpPredicate(cast<arith::CmpIOp>(op).getPredicate());
  return emit.make<LLVM::ICmpOp>(predicate, operands[0], operands[1]);
}

Value compareFloats(Emitter &emit, Operation *op, ValueRange operands) {
  auto predicate = LLVM::FCmpPredicate(cast<arith::CmpFOp>(op).getPredicate());
  return emit.make<LLVM::FCmpOp>(predicate, operands[0], operands[1]);
}

/// libdevice names its functions as C does, and so does MLIR but for these.
StringRef nameInC(Operation *op) {
  StringRef name = op->getName().stripDialect();
  return llvm::StringSwitch<StringRef>(name)
      .Case("powf", "pow")
      .Case("remf", "fmod")
      .Case("roundeven", "rint")
      .Default(name);
}

/// libdevice has no functions for f16 and bf16.
Value callLibdevice(Emitter &emit, Operation *op, ValueRange operands) {
  std::string name = "__nv_" + nameInC(op).str();
  Type type = operands[0].getType(), f32 = emit.builder.getF32Type();
  if (type.isF64())
    return emit.callLibdevice(name, operands);
  SmallVector<Value> wide;
  for (Value operand : operands)
    wide.push_back(castScalar(emit, operand, type, f32));
  return castScalar(emit, emit.callLibdevice(name + "f", wide), f32, type);
}

template <typename OpT>
DenseMap<TypeID, Rule>::value_type on(Rule rule) {
  return {TypeID::get<OpT>(), rule};
}

} // namespace

Registers lowerElementwise(Emitter &emit, Operation *op) {
  static const DenseMap<TypeID, Rule> rules = {
      on<arith::AddIOp>(same<LLVM::AddOp>),
      on<arith::SubIOp>(same<LLVM::SubOp>),
      on<arith::MulIOp>(same<LLVM::MulOp>),
      on<arith::DivSIOp>(divide<LLVM::SDivOp>),
      on<arith::RemSIOp>(divide<LLVM::SRemOp>),
      on<arith::MinSIOp>(same<LLVM::SMinOp>),
      on<arith::MaxSIOp>(same<LLVM::SMaxOp>),
      on<arith::DivUIOp>(divide<LLVM::UDivOp>),
      on<arith::RemUIOp>(divide<LLVM::URemOp>),
      on<arith::MinUIOp>(same<LLVM::UMinOp>),
      on<arith::MaxUIOp>(same<LLVM::UMaxOp>),
      on<arith::ShLIOp>(shift<LLVM::ShlOp>),
      on<arith::ShRSIOp>(shift<LLVM::AShrOp>),
      on<arith::ShRUIOp>(shift<LLVM::LShrOp>),
      on<arith::AndIOp>(same<LLVM::AndOp>),
      on<arith::OrIOp>(same<LLVM::OrOp>),
      on<arith::XOrIOp>(same<LLVM::XOrOp>),
      on<arith::CmpIOp>(compareIntegers),
      on<arith::AddFOp>(same<LLVM::FAddOp>),
      on<arith::SubFOp>(same<LLVM::FSubOp>),
      on<arith::MulFOp>(same<LLVM::FMulOp>),
      on<arith::DivFOp>(same<LLVM::FDivOp>),
      on<arith::NegFOp>(same<LLVM::FNegOp>),
      on<arith::MinNumFOp>(same<LLVM::MinNumOp>),
      on<arith::MaxNumFOp>(same<LLVM::MaxNumOp>),
      on<arith::CmpFOp>(compareFloats),
      on<arith::SelectOp>(same<LLVM::SelectOp>),
      on<arith::BitcastOp>(same<LLVM::BitcastOp>),
      // Canonicalisation makes this of a choice between 1 and 0.
      on<arith::ExtUIOp>(same<LLVM::ZExtOp>),
      on<math::AbsIOp>(absolute),
      on<math::AbsFOp>(same<LLVM::FAbsOp>),
      on<math::FloorOp>(same<LLVM::FFloorOp>),
      on<math::CeilOp>(same<LLVM::FCeilOp>),
      on<math::FmaOp>(same<LLVM::FMAOp>),
      on<math::SqrtOp>(same<LLVM::SqrtOp>),
      on<math::ExpOp>(callLibdevice),
      on<math::Exp2Op>(callLibdevice),
      on<math::LogOp>(callLibdevice),
      on<math::RsqrtOp>(callLibdevice),
      on<math::SinOp>(callLibdevice),
      on<math::CosOp>(callLibdevice),
      on<math::ErfOp>(callLibdevice),
      on<math::ExpM1Op>(callLibdevice),
      on<math::Log1pOp>(callLibdevice),
      on<math::Log2Op>(callLibdevice),
      on<math::Log10Op>(callLibdevice),
      on<math::TanOp>(callLibdevice),
      on<math::AsinOp>(callLibdevice),
      on<math::AcosOp>(callLibdevice),
      on<math::AtanOp>(callLibdevice),
      on<math::SinhOp>(callLibdevice),
      on<math::CoshOp>(callLibdevice),
      on<math::TanhOp>(callLibdevice),
      on<math::AsinhOp>(callLibdevice),
      on<math::AcoshOp>(callLibdevice),
      on<math::AtanhOp>(callLibdevice),
      on<math::ErfcOp>(callLibdevice),
      on<math::TruncOp>(callLibdevice),
      on<math::RoundOp>(callLibdevice),
      on<math::RoundEvenOp>(callLibdevice),
      on<math::PowFOp>(callLibdevice),
      on<math::Atan2Op>(callLibdevice),
      on<arith::RemFOp>(callLibdevice),
  };
  Rule rule = rules.lookup(op->getName().getTypeID());
  if (!rule)
    llvm::report_fatal_error("no lowering for " + op->getName().getStringRef());
  return emit.mapRegisters(op->getOperands(),
                           [&](ValueRange row) { return rule(emit, op, row); });
}

} // namespace tilefuzz::compiler
