// How Triton writes each elementwise op, reduction and atomic.

#pragma once

#include "program/Advice.h"

namespace tilefuzz::harness::triton {

/// A spelling for each kind of number. Triton's IR has signless integers, so
/// there it is the op that knows the sign.
struct ByKind {
  std::string_view integers;
  std::string_view floats = integers;
  std::string_view unsignedIntegers = integers;

  std::string_view of(program::DType dtype) const {
    if (isUnsigned(dtype))
      return unsignedIntegers;
    return isFloat(dtype) ? floats : integers;
  }
};

struct Spelling {
  /// A format for the operands, or for a reduction's tile and axis. For an
  /// atomic, the function; through a descriptor, the method.
  ByKind python;
  /// What comes before the operands. For a reduction, that of its combiner; for
  /// an atomic, its kind; through a descriptor, what follows `tt.descriptor_`.
  ByKind ir;
};

/// Empty for the ops that a printer handles by their form.
constexpr Spelling spellingOf(program::OpKind kind) {
  using enum program::OpKind;
  // clang-format off
  switch (kind) {
  case Add: return {{"{} + {}"}, {"arith.addi", "arith.addf"}};
  case Sub: return {{"{} - {}"}, {"arith.subi", "arith.subf"}};
  case Mul: return {{"{} * {}"}, {"arith.muli", "arith.mulf"}};
  // On Triton's tensors, unlike Python's integers, `//` and `%` are those of C.
  case Div: return {{"{} // {}", "{} / {}"}, {"arith.divsi", "arith.divf", "arith.divui"}};
  case Rem: return {{"{} % {}"}, {"arith.remsi", "", "arith.remui"}};
  case Min: return {{"tl.minimum({}, {})"}, {"arith.minsi", "arith.minnumf", "arith.minui"}};
  case Max: return {{"tl.maximum({}, {})"}, {"arith.maxsi", "arith.maxnumf", "arith.maxui"}};
  case And: return {{"{} & {}"}, {"arith.andi"}};
  case Or: return {{"{} | {}"}, {"arith.ori"}};
  case Xor: return {{"{} ^ {}"}, {"arith.xori"}};
  case Shl: return {{"{} << {}"}, {"arith.shli"}};
  case Shr: return {{"{} >> {}"}, {"arith.shrsi", "", "arith.shrui"}};
  // Where the IR has only a binary op for these three, a constant comes first.
  case Neg: return {{"-{}"}, {"arith.subi", "arith.negf"}};
  case Abs: return {{"tl.abs({})"}, {"math.absi", "math.absf", "arith.maxui"}};
  case Not: return {{"~{}"}, {"arith.xori"}};
  case Floor: return {{"tl.math.floor({})"}, {"math.floor"}};
  case Ceil: return {{"tl.math.ceil({})"}, {"math.ceil"}};
  case Exp: return {{"tl.exp({})"}, {"math.exp"}};
  case Exp2: return {{"tl.math.exp2({})"}, {"math.exp2"}};
  case Log: return {{"tl.log({})"}, {"math.log"}};
  case Sqrt: return {{"tl.sqrt({})"}, {"math.sqrt"}};
  case Rsqrt: return {{"tl.math.rsqrt({})"}, {"math.rsqrt"}};
  case Sin: return {{"tl.sin({})"}, {"math.sin"}};
  case Cos: return {{"tl.cos({})"}, {"math.cos"}};
  case Erf: return {{"tl.math.erf({})"}, {"math.erf"}};
  case Fma: return {{"tl.math.fma({}, {}, {})"}, {"math.fma"}};
  case Clamp: return {{"tl.clamp({}, {}, {})"}, {"tt.clampf"}};
  case Eq: return {{"{} == {}"}, {"arith.cmpi eq,", "arith.cmpf oeq,"}};
  case Ne: return {{"{} != {}"}, {"arith.cmpi ne,", "arith.cmpf une,"}};
  case Lt: return {{"{} < {}"}, {"arith.cmpi slt,", "arith.cmpf olt,", "arith.cmpi ult,"}};
  case Le: return {{"{} <= {}"}, {"arith.cmpi sle,", "arith.cmpf ole,", "arith.cmpi ule,"}};
  case Gt: return {{"{} > {}"}, {"arith.cmpi sgt,", "arith.cmpf ogt,", "arith.cmpi ugt,"}};
  case Ge: return {{"{} >= {}"}, {"arith.cmpi sge,", "arith.cmpf oge,", "arith.cmpi uge,"}};
  case ReduceSum: return {{"tl.sum({}, axis={})"}, spellingOf(Add).ir};
  case ReduceMax: return {{"tl.max({}, axis={})"}, spellingOf(Max).ir};
  case ReduceMin: return {{"tl.min({}, axis={})"}, spellingOf(Min).ir};
  // `legalize` leaves none of these two for the IR.
  case ArgMax: return {{"tl.argmax({}, axis={})"}, {}};
  case ArgMin: return {{"tl.argmin({}, axis={})"}, {}};
  case AtomicAdd: return {{"tl.atomic_add"}, {"add", "fadd"}};
  case AtomicXchg: return {{"tl.atomic_xchg"}, {"exch"}};
  case AtomicCas: return {{"tl.atomic_cas"}, {}};
  case AtomicMin: return {{"tl.atomic_min"}, {"min", "", "umin"}};
  case AtomicMax: return {{"tl.atomic_max"}, {"max", "", "umax"}};
  case AtomicAnd: return {{"tl.atomic_and"}, {"and"}};
  case AtomicOr: return {{"tl.atomic_or"}, {"or"}};
  case AtomicXor: return {{"tl.atomic_xor"}, {"xor"}};
  case LoadDesc: return {{"load"}, {"load"}};
  case StoreDesc: return {{"store"}, {"store"}};
  case GatherDesc: return {{"gather"}, {"gather"}};
  case ScatterDesc: return {{"scatter"}, {"scatter"}};
  case AtomicAddDesc: return {{"atomic_add"}, {"reduce add,"}};
  case AtomicMinDesc: return {{"atomic_min"}, {"reduce min,"}};
  case AtomicMaxDesc: return {{"atomic_max"}, {"reduce max,"}};
  case AtomicAndDesc: return {{"atomic_and"}, {"reduce and,"}};
  case AtomicOrDesc: return {{"atomic_or"}, {"reduce or,"}};
  case AtomicXorDesc: return {{"atomic_xor"}, {"reduce xor,"}};
#define FUNCTION(kind, ...) case kind:
#include "program/Library.def"
  case Assume: case Barrier: case Histogram: case Sort: case TopK:
  case RandInt: case Rand:
  case Const: case ProgramId: case Range: case Splat: case Expand:
  case Broadcast: case Transpose: case Reshape: case Flip: case Join:
  case Split: case Gather: case Hint: case Where: case Cast: case Bitcast:
  case AddPtr: case Load: case Store: case BlockPtr: case Advance:
  case LoadBlock: case StoreBlock: case Descriptor: case Dot:
  case DotScaled: case Reduce: case Scan: case For: case While:
  case If:
    return {};
  }
  // clang-format on
  __builtin_unreachable();
}

/// What `triton.language.extra.libdevice` calls an op of program/Library.def.
inline std::string libraryFunction(program::OpKind kind) {
  if (kind == program::OpKind::FastDiv)
    return "fast_dividef";
  return std::string(name(kind)) + (preciseOf(kind) == kind ? "" : "f");
}

/// What libdevice itself calls it, on f32 or f64.
inline std::string librarySymbol(program::OpKind kind, program::DType dtype) {
  if (kind == program::OpKind::FastDiv)
    return "__nv_fast_fdividef";
  return "__nv_" + std::string(name(kind)) +
         (dtype == program::DType::F32 ? "f" : "");
}

/// What both routes call the format of a factor of a `dot_scaled`.
inline std::string_view formatOf(program::DType dtype) {
  using enum program::DType;
  if (isFp8(dtype))
    return name(dtype).substr(2);
  return dtype == U8 ? "e2m1" : dtype == F16 ? "fp16" : "bf16";
}

/// An atomic that others may wait for also publishes what came before it.
inline std::string_view semanticsOf(const program::Op &atomic) {
  return needsOrder(atomic) ? "acq_rel" : "relaxed";
}

/// Advice can only make that stronger.
inline std::string_view advisedSemantics(const program::Op &atomic) {
  std::string_view advised = adviceOf(atomic, program::AdviceKind::Semantics);
  return advised.empty() || needsOrder(atomic) ? semanticsOf(atomic) : advised;
}

/// At most one is set, since PTX allows only one.
struct CacheOption {
  std::string_view modifier;
  std::string_view eviction;
  bool isVolatile = false;
};

/// The first that is advised and that the load or store can take.
inline CacheOption cacheOptionOf(const program::Op &access) {
  using program::AdviceKind;
  bool loads = !writesMemory(access);
  std::string_view cache = adviceOf(access, AdviceKind::Cache);
  if (cache == "cg" ||
      (!cache.empty() && loads == (cache == "ca" || cache == "cv")))
    return {.modifier = cache};
  if (std::string_view policy = adviceOf(access, AdviceKind::Evict);
      !policy.empty())
    return {.eviction = policy};
  return {.isVolatile =
              loads && !adviceOf(access, AdviceKind::Volatile).empty()};
}

/// One block's scope is enough only where there is no other block.
inline std::string_view scopeOf(const program::Launch &launch,
                                const program::Op &atomic) {
  std::string_view advised = adviceOf(atomic, program::AdviceKind::Scope);
  bool isAlone = launch.instances() == 1 && launch.ctas == 1;
  return advised == "sys" || (advised == "cta" && isAlone) ? advised : "gpu";
}

} // namespace tilefuzz::harness::triton
