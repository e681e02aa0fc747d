// Translates the calls of libdevice.

#include "harness/ttir/Translator.h"
#include "program/Typing.h"

#include <fmt/format.h>

namespace tilefuzz::harness::ttir {

using namespace program;
using enum OpKind;
using llvm::StringRef;

namespace {

/// Spells a function with other ops. The caller casts what it gives.
using Spelling = ValueId (*)(Emitter &, const Values &);

} // namespace

static ValueId hasSignBit(Emitter &out, ValueId x) {
  ValueId bits =
      out.bitcast(x, out.dtypeOf(x) == DType::F64 ? DType::I64 : DType::I32);
  return out.emit(Lt, {bits, out.like(bits, 0)});
}

static ValueId signBit(Emitter &out, const Values &in) {
  return hasSignBit(out, in[0]);
}

static ValueId copySign(Emitter &out, const Values &in) {
  ValueId size = out.emit(Abs, {in[0]});
  return out.emit(Where,
                  {hasSignBit(out, in.back()), out.emit(Neg, {size}), size});
}

static ValueId isNaN(Emitter &out, const Values &in) {
  return out.emit(Ne, {in[0], in[0]});
}

template <OpKind comparison>
static ValueId againstInfinity(Emitter &out, const Values &in) {
  return out.emit(comparison,
                  {out.emit(Abs, {in[0]}), out.like(in[0], INFINITY)});
}

/// `kind` with a constant before its operand.
template <OpKind kind, int first>
static ValueId withFirst(Emitter &out, const Values &in) {
  return out.emit(kind, {out.like(in[0], first), in[0]});
}

/// A NaN gives 0.
static ValueId saturate(Emitter &out, const Values &in) {
  ValueId raised = out.emit(Max, {in[0], out.like(in[0], 0)});
  return out.emit(Min, {raised, out.like(in[0], 1)});
}

// The keys of these two lack `__nv_`, and the last `f` of a function for f32.
// clang-format off
static const llvm::StringMap<Spelling> &sequences() {
  static const llvm::StringMap<Spelling> table = {
      {"signbit", signBit}, {"signbitd", signBit}, {"copysign", copySign},
      {"isnan", isNaN}, {"isnand", isNaN},
      {"isinf", againstInfinity<Eq>}, {"isinfd", againstInfinity<Eq>},
      {"finite", againstInfinity<Lt>}, {"isfinited", againstInfinity<Lt>},
      {"frcp_rn", withFirst<Div, 1>}, {"drcp_rn", withFirst<Div, 1>},
      {"exp10", withFirst<Pow, 10>}, {"saturate", saturate}};
  return table;
}

static const llvm::StringMap<OpKind> &functions() {
  static const llvm::StringMap<OpKind> table = [] {
    llvm::StringMap<OpKind> all = {
        {"abs", Abs}, {"llabs", Abs}, {"fabs", Abs}, {"floor", Floor},
        {"ceil", Ceil}, {"exp", Exp}, {"exp2", Exp2}, {"log", Log},
        {"sqrt", Sqrt}, {"rsqrt", Rsqrt}, {"sin", Sin}, {"cos", Cos},
        {"erf", Erf}, {"fma", Fma}, {"fmin", Min}, {"fmax", Max},
        {"nearbyint", Rint}, {"fast_fdivide", FastDiv},
        {"fadd_rn", Add}, {"dadd_rn", Add}, {"fsub_rn", Sub}, {"dsub_rn", Sub},
        {"fmul_rn", Mul}, {"dmul_rn", Mul}, {"fdiv_rn", Div}, {"ddiv_rn", Div},
        {"fmaf_rn", Fma}, {"fma_rn", Fma}, {"fsqrt_rn", Sqrt},
        {"dsqrt_rn", Sqrt}, {"frsqrt_rn", Rsqrt},
        // These give integers.
        {"llrint", Rint}, {"llround", Round}, {"float2int_rn", Rint},
        {"float2int_rz", Trunc}, {"float2int_rd", Floor}, {"float2int_ru", Ceil}};
    for (const OpInfo &row : opTable)
      if (isLibrary(row.kind))
        all[row.keyword] = row.kind;
    return all;
  }();
  return table;
}
// clang-format on

Values Translator::library(const ir::Op &op) {
  StringRef symbol = op.word("symbol");
  auto isKnown = [](StringRef stem) {
    return functions().contains(stem) || sequences().contains(stem);
  };
  StringRef stem = symbol;
  if (stem.consume_front("__nv_") && !isKnown(stem))
    stem.consume_back("f");
  if (stem == symbol || !isKnown(stem) || op.operands.empty())
    throw TypeError(fmt::format("it calls {}", symbol.str()));
  Values operands = alikeOperands(op);
  operands[0] = withSign(operands[0], false);
  Spelling sequence = sequences().lookup(stem);
  ValueId result = sequence ? sequence(*this, operands)
                            : emit(functions().at(stem), operands);
  if (stem.ends_with("_rn") && isFloat(resultType(op).dtype))
    note("a correctly rounded op becomes the ordinary one");
  return {cast(result, ttir::withSign(resultType(op).dtype, false))};
}

} // namespace tilefuzz::harness::ttir
