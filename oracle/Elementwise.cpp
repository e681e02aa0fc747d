// The unary, binary and comparison ops, lane by lane.

#include "oracle/FloatArithmetic.h"
#include "oracle/Functions.h"
#include "oracle/IntegerArithmetic.h"
#include "oracle/OpenSum.h"
#include "oracle/Ops.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/ErrorHandling.h>

namespace tilefuzz::oracle {

using program::OpKind;

namespace {

/// Evaluates one op. Each method gives the result without its filler.
class Elementwise {
public:
  Elementwise(OpKind kind, const Tile &x, const Tile &y,
              const Contract &contract)
      : kind(kind), x(x), y(y), dtype(x.type.dtype), contract(contract) {}

  Tile evaluate() const;

private:
  OpKind kind;
  const Tile &x, &y;
  DType dtype;
  const Contract &contract;

  const Format &format() const { return Format::of(dtype); }

  Tile integers(Range (*operation)(const Range &, const Range &, DType)) const;
  /// For one that gives `onBits` of exact operands, as all addresses are.
  template <typename OnBits>
  Tile integers(Range (*operation)(const Range &, const Range &, DType),
                OnBits onBits) const;
  Lanes<Enclosure>
  floats(Enclosure (*operation)(const Enclosure &, const Enclosure &,
                                const Format &),
         const Lanes<Enclosure> &left, const Lanes<Enclosure> &right) const;
  Tile comparison() const;
  Tile integers(Range (*operation)(const Range &, DType)) const;
  Tile negation() const;
  Tile magnitude() const;
  Tile sum() const;
  Tile product() const;
  Tile quotient() const;
  Tile extreme() const;
  Tile function(Enclosure (Function::*apply)(const Enclosure &) const) const;
  Tile library() const;
  Tile computedBy(const Function &function, Lanes<Enclosure> results) const;
  Enclosure beforeLastMultiply(const Enclosure &result,
                               const Enclosure &operand) const;
  int identitySign(const Enclosure &operand, const Enclosure &other,
                   bool isFirst) const;
  void inherit(Tile &result, const Tile &operand, const Tile &other,
               bool isFirst) const;
  Tile seenThrough(Tile result) const;
};

} // namespace

static Lanes<Enclosure> negated(const Lanes<Enclosure> &lanes) {
  return mapLanes(negate, lanes);
}

static Lanes<OpenSum> negated(const Lanes<OpenSum> &sums) {
  return mapLanes([](const OpenSum &sum) { return sum.negated(); }, sums);
}

Tile Elementwise::integers(Range (*operation)(const Range &, const Range &,
                                              DType)) const {
  return {.type = x.type,
          .integers = mapLanes(
              [&](const Range &left, const Range &right) {
                return operation(left, right, dtype);
              },
              x.integers, y.integers)};
}

template <typename OnBits>
Tile Elementwise::integers(Range (*operation)(const Range &, const Range &,
                                              DType),
                           OnBits onBits) const {
  int unused = 64 - bitWidth(dtype);
  bool isSigned = dtype != DType::I1 && !isUnsigned(dtype);
  auto apply = [&](const Range &left, const Range &right) {
    if (!left.isExact() || !right.isExact())
      return operation(left, right, dtype);
    Bits top = onBits(Bits(left.low), Bits(right.low)) << unused;
    return Range::exactly(isSigned ? int64_t(top) >> unused
                                   : int64_t(top >> unused));
  };
  return {.type = x.type, .integers = mapLanes(apply, x.integers, y.integers)};
}

Lanes<Enclosure> Elementwise::floats(Enclosure (*operation)(const Enclosure &,
                                                            const Enclosure &,
                                                            const Format &),
                                     const Lanes<Enclosure> &left,
                                     const Lanes<Enclosure> &right) const {
  const Format &target = format();
  return mapLanes([&](const Enclosure &a,
                      const Enclosure &b) { return operation(a, b, target); },
                  left, right);
}

Tile Elementwise::integers(Range (*operation)(const Range &, DType)) const {
  auto apply = [&](const Range &value) { return operation(value, dtype); };
  return {.type = x.type, .integers = mapLanes(apply, x.integers)};
}

Tile Elementwise::comparison() const {
  auto onFloats = [&](const Enclosure &a, const Enclosure &b) {
    return compare(kind, a, b);
  };
  std::array<Range, 3> byOrder = {compareOutcomes(kind, {.less = true}),
                                  compareOutcomes(kind, {.equal = true}),
                                  compareOutcomes(kind, {.greater = true})};
  auto onIntegers = [&](const Range &a, const Range &b) {
    return a.isExact() && b.isExact() && dtype != DType::U64
               ? byOrder[(a.low >= b.low) + (a.low > b.low)]
               : compare(kind, a, b, dtype);
  };
  return {.type = x.type.withDType(DType::I1),
          .integers = x.floats ? mapLanes(onFloats, x.floats, y.floats)
                               : mapLanes(onIntegers, x.integers, y.integers)};
}

Tile Elementwise::negation() const {
  if (x.integers)
    return integers([](const Range &value, DType width) {
      return subtract(Range::exactly(0), value, width);
    });
  Tile result{x.type, negated(x.floats)};
  if (x.unrounded)
    result.unrounded = negated(x.unrounded);
  if (x.sums)
    result.sums = negated(x.sums);
  return result;
}

Tile Elementwise::magnitude() const {
  auto within = [](const Format &limits, const Lanes<Enclosure> &lanes) {
    return mapLanes([&](const Enclosure &set) { return absolute(set, limits); },
                    lanes);
  };
  Tile result{x.type, within(format(), x.floats)};
  // A fused add can take the magnitudes of its factors.
  if (x.unrounded)
    result.unrounded = within(doubleFormat, x.unrounded);
  return result;
}

Tile Elementwise::sum() const {
  if (kind == OpKind::Add && (isOpen(x) || isOpen(y))) {
    auto sums = Lanes<OpenSum>::generate(x.size(), [&](int64_t lane) {
      return OpenSum::termAt(x, lane) += OpenSum::termAt(y, lane);
    });
    return tileOfSums(x.type, sums, contract);
  }
  Lanes<Enclosure> right =
      kind == OpKind::Sub ? negated(addends(y)) : addends(y);
  if (x.unrounded || y.unrounded)
    return seenThrough({x.type, floats(fusedAdd, addends(x), right)});
  return seenThrough({x.type, floats(add, x.floats, right)});
}

static bool isPowerOfTwo(const Enclosure &set) {
  return set.low == set.high && !set.flags &&
         quantumOf(set) == exponentOf(set.low);
}

/// ptxas folds a scaling by a power of two into the f32 multiply that feeds it,
/// which then rounds once. That shows only outside the normal range.
static void foldScaling(Tile &result, const Tile &product,
                        const Lanes<Enclosure> &scales) {
  if (!product.unrounded || result.type.dtype != DType::F32)
    return;
  auto isNormal = [](const Enclosure &set) {
    double least = singleFormat.leastNormal();
    return !set.flags && (set.low >= least || set.high <= -least);
  };
  result.floats = mapLanes(
      [&](const Enclosure &twice, const Enclosure &rounded,
          const Enclosure &unrounded, const Enclosure &scale) {
        if ((isNormal(twice) && isNormal(rounded)) || !isPowerOfTwo(scale))
          return twice;
        return twice | multiply(unrounded, scale, singleFormat);
      },
      result.floats, product.floats, product.unrounded, scales);
  result.unrounded = mapLanes(std::bit_or(), result.unrounded, result.floats);
}

Tile Elementwise::product() const {
  Tile result{x.type, floats(multiply, x.floats, y.floats)};
  if (contract.fusesMultiplyAdd) {
    result.unrounded = floats(unroundedProduct, x.floats, y.floats);
    foldScaling(result, x, y.floats);
    foldScaling(result, y, x.floats);
  }
  return seenThrough(result);
}

/// What an add may see of a result whose last step was a multiply.
Enclosure Elementwise::beforeLastMultiply(const Enclosure &result,
                                          const Enclosure &operand) const {
  bool mayOverflow = operand.hasInterval() && result.may(Enclosure::Infinities);
  bool isRounded = result.hasInterval() && !result.isExact();
  return mayOverflow || isRounded ? beforeRounding(result, format()) : result;
}

Tile Elementwise::quotient() const {
  Function division(kind, dtype, contract);
  Tile result{x.type, mapLanes(
                          [&](const Enclosure &a, const Enclosure &b) {
                            return division.quotient(a, b);
                          },
                          x.floats, y.floats)};
  // Dividing by a power of two is multiplying by its reciprocal.
  if (contract.fusesMultiplyAdd)
    result.unrounded = mapLanes(
        [&](const Enclosure &rounded, const Enclosure &a, const Enclosure &b) {
          Enclosure seen = division.mayEndInMultiply()
                               ? beforeLastMultiply(rounded, a)
                               : rounded;
          if (!isPowerOfTwo(b))
            return seen;
          return seen |
                 unroundedProduct(a, Enclosure::exactly(1 / b.low), format());
        },
        result.floats, x.floats, y.floats);
  if (x.unrounded)
    foldScaling(result, x,
                mapLanes(
                    [](const Enclosure &b) {
                      return isPowerOfTwo(b) ? Enclosure::exactly(1 / b.low)
                                             : b;
                    },
                    y.floats));
  return seenThrough(result);
}

Tile Elementwise::extreme() const {
  auto choose = [&](const Enclosure &a, const Enclosure &b) {
    return oracle::extreme(kind, a, b, format(), contract.propagatesNaN);
  };
  return seenThrough({x.type, mapLanes(choose, x.floats, y.floats)});
}

Tile Elementwise::function(Enclosure (Function::*apply)(const Enclosure &)
                               const) const {
  Function function(kind, dtype, contract);
  return computedBy(function,
                    mapLanes(std::bind_front(apply, &function), x.floats));
}

Tile Elementwise::library() const {
  if (info(kind).form == program::OpForm::Unary)
    return function(&Function::unary);
  Function function(kind, dtype, contract);
  return computedBy(function,
                    mapLanes(std::bind_front(&Function::binary, &function),
                             x.floats, y.floats));
}

Tile Elementwise::computedBy(const Function &function,
                             Lanes<Enclosure> results) const {
  Tile result{x.type, std::move(results)};
  if (contract.fusesMultiplyAdd && function.mayEndInMultiply())
    result.unrounded =
        mapLanes(std::bind_front(&Elementwise::beforeLastMultiply, this),
                 result.floats, x.floats);
  return result;
}

/// 1 or -1 if a compiler that knew `other` could replace the op by `operand` or
/// its negation, else 0.
int Elementwise::identitySign(const Enclosure &operand, const Enclosure &other,
                              bool isFirst) const {
  if (kind == OpKind::Min || kind == OpKind::Max)
    return !other.mayBeFinite() || other == operand;
  if (kind == OpKind::Add || kind == OpKind::Sub)
    return !other.isZero() ? 0 : kind == OpKind::Sub && !isFirst ? -1 : 1;
  return other.isUnit() && (isFirst || kind == OpKind::Mul) ? int(other.low)
                                                            : 0;
}

void Elementwise::inherit(Tile &result, const Tile &operand, const Tile &other,
                          bool isFirst) const {
  if (!operand.unrounded && !operand.sums)
    return;
  Lanes<int> signs = mapLanes(
      [&](const Enclosure &own, const Enclosure &rest) {
        return identitySign(own, rest, isFirst);
      },
      operand.floats, other.floats);
  if (llvm::all_of(signs, std::logical_not()))
    return;
  if (operand.sums && llvm::all_equal(signs))
    result.sums = signs[0] > 0 ? operand.sums : negated(operand.sums);
  if (operand.unrounded)
    result.unrounded = mapLanes(
        [](int sign, const Enclosure &seen, const Enclosure &inherited) {
          return sign == 0 ? seen
                           : seen | (sign > 0 ? inherited : negate(inherited));
        },
        signs, addends(result), operand.unrounded);
}

/// Compilers erase `x * 1`, `x + -0`, `max(x, x)` and the like, after which a
/// later add may fuse or regroup with whatever made `x`.
Tile Elementwise::seenThrough(Tile result) const {
  inherit(result, x, y, true);
  inherit(result, y, x, false);
  return result;
}

Tile Elementwise::evaluate() const {
  bool onFloats = isFloat(dtype);
  switch (preciseOf(kind)) {
#define FUNCTION(kind, ...) case OpKind::kind:
#include "program/Library.def"
    return library();
  case OpKind::Add:
    return onFloats ? sum() : integers(add, std::plus());
  case OpKind::Sub:
    return onFloats ? sum() : integers(subtract, std::minus());
  case OpKind::Mul:
    return onFloats ? product() : integers(multiply, std::multiplies());
  case OpKind::Div:
    return onFloats ? quotient() : integers(divide);
  case OpKind::Rem:
    return integers(remainder);
  case OpKind::Min:
    return onFloats ? extreme() : integers(minimum);
  case OpKind::Max:
    return onFloats ? extreme() : integers(maximum);
  case OpKind::And:
    return integers(bitAnd, std::bit_and());
  case OpKind::Or:
    return integers(bitOr);
  case OpKind::Xor:
    return integers(bitXor);
  case OpKind::Shl:
    return integers(shiftLeft);
  case OpKind::Shr:
    return integers(shiftRight);
  case OpKind::Not:
    return integers(bitNot);
  case OpKind::Neg:
    return negation();
  case OpKind::Abs:
    return onFloats ? magnitude() : integers(absolute);
  case OpKind::Floor:
    return function(&Function::floor);
  case OpKind::Ceil:
    return function(&Function::ceil);
  case OpKind::Rsqrt:
    return function(&Function::rsqrt);
  case OpKind::Sin:
    return function(&Function::sin);
  case OpKind::Cos:
    return function(&Function::cos);
  case OpKind::Erf:
    return function(&Function::erf);
  case OpKind::Exp:
    return function(&Function::exp);
  case OpKind::Exp2:
    return function(&Function::exp2);
  case OpKind::Log:
    return function(&Function::log);
  case OpKind::Sqrt:
    return function(&Function::sqrt);
  case OpKind::Eq:
  case OpKind::Ne:
  case OpKind::Lt:
  case OpKind::Le:
  case OpKind::Gt:
  case OpKind::Ge:
    return comparison();
  case OpKind::Const:
  case OpKind::ProgramId:
  case OpKind::Range:
  case OpKind::Splat:
  case OpKind::Expand:
  case OpKind::Broadcast:
  case OpKind::Transpose:
  case OpKind::Where:
  case OpKind::Cast:
  case OpKind::AddPtr:
  case OpKind::Load:
  case OpKind::Store:
  case OpKind::BlockPtr:
  case OpKind::Advance:
  case OpKind::LoadBlock:
  case OpKind::StoreBlock:
  case OpKind::Dot:
  case OpKind::ReduceSum:
  case OpKind::ReduceMax:
  case OpKind::ReduceMin:
  case OpKind::Reshape:
  case OpKind::Flip:
  case OpKind::Join:
  case OpKind::Split:
  case OpKind::Gather:
  case OpKind::Hint:
  case OpKind::Assume:
  case OpKind::Fma:
  case OpKind::Clamp:
  case OpKind::Bitcast:
  case OpKind::AtomicAdd:
  case OpKind::AtomicMin:
  case OpKind::AtomicMax:
  case OpKind::AtomicAnd:
  case OpKind::AtomicOr:
  case OpKind::AtomicXor:
  case OpKind::AtomicXchg:
  case OpKind::AtomicCas:
  case OpKind::Barrier:
  case OpKind::Descriptor:
  case OpKind::LoadDesc:
  case OpKind::StoreDesc:
  case OpKind::GatherDesc:
  case OpKind::ScatterDesc:
  case OpKind::AtomicAddDesc:
  case OpKind::AtomicMinDesc:
  case OpKind::AtomicMaxDesc:
  case OpKind::AtomicAndDesc:
  case OpKind::AtomicOrDesc:
  case OpKind::AtomicXorDesc:
  case OpKind::DotScaled:
  case OpKind::ArgMax:
  case OpKind::ArgMin:
  case OpKind::Reduce:
  case OpKind::Scan:
  case OpKind::Histogram:
  case OpKind::Sort:
  case OpKind::TopK:
  case OpKind::RandInt:
  case OpKind::Rand:
  case OpKind::For:
  case OpKind::While:
  case OpKind::If:
    break;
  }
  llvm_unreachable("the op is not elementwise");
}

Tile elementwise(OpKind kind, const Tile &x, const Tile &y,
                 const Contract &contract) {
  Tile result = Elementwise(kind, x, y, contract).evaluate();
  if (x.filler && y.filler)
    result.filler = mapLanes(std::logical_and(), x.filler, y.filler);
  return result;
}

} // namespace tilefuzz::oracle
