// How Triton writes each elementwise op and reduction.

#pragma once

#include "program/Op.h"

namespace tilefuzz::harness::triton {

/// One spelling for integers, and one for floats.
struct ByKind {
  std::string_view integers;
  std::string_view floats = integers;

  std::string_view of(program::DType dtype) const {
    return isFloat(dtype) ? floats : integers;
  }
};

struct Spelling {
  /// A format for the operands, or for a reduction's tile and axis.
  ByKind python;
  /// What comes before the operands. For a reduction, that of its combiner.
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
  case Div: return {{"{} // {}", "{} / {}"}, {"arith.divsi", "arith.divf"}};
  case Rem: return {{"{} % {}"}, {"arith.remsi"}};
  case Min: return {{"tl.minimum({}, {})"}, {"arith.minsi", "arith.minnumf"}};
  case Max: return {{"tl.maximum({}, {})"}, {"arith.maxsi", "arith.maxnumf"}};
  case And: return {{"{} & {}"}, {"arith.andi"}};
  case Or: return {{"{} | {}"}, {"arith.ori"}};
  case Xor: return {{"{} ^ {}"}, {"arith.xori"}};
  // The IR subtracts an integer from zero.
  case Neg: return {{"-{}"}, {"arith.subi", "arith.negf"}};
  case Exp: return {{"tl.exp({})"}, {"math.exp"}};
  case Exp2: return {{"tl.math.exp2({})"}, {"math.exp2"}};
  case Log: return {{"tl.log({})"}, {"math.log"}};
  case Sqrt: return {{"tl.sqrt({})"}, {"math.sqrt"}};
  case Eq: return {{"{} == {}"}, {"arith.cmpi eq,", "arith.cmpf oeq,"}};
  case Ne: return {{"{} != {}"}, {"arith.cmpi ne,", "arith.cmpf une,"}};
  case Lt: return {{"{} < {}"}, {"arith.cmpi slt,", "arith.cmpf olt,"}};
  case Le: return {{"{} <= {}"}, {"arith.cmpi sle,", "arith.cmpf ole,"}};
  case Gt: return {{"{} > {}"}, {"arith.cmpi sgt,", "arith.cmpf ogt,"}};
  case Ge: return {{"{} >= {}"}, {"arith.cmpi sge,", "arith.cmpf oge,"}};
  case ReduceSum: return {{"tl.sum({}, axis={})"}, spellingOf(Add).ir};
  case ReduceMax: return {{"tl.max({}, axis={})"}, spellingOf(Max).ir};
  case ReduceMin: return {{"tl.min({}, axis={})"}, spellingOf(Min).ir};
  case Const: case ProgramId: case Range: case Splat: case Expand:
  case Broadcast: case Transpose: case Where: case Cast: case AddPtr: case Load:
  case Store: case BlockPtr: case Advance: case LoadBlock: case StoreBlock:
  case Dot: case For:
    return {};
  }
  // clang-format on
  __builtin_unreachable();
}

} // namespace tilefuzz::harness::triton
