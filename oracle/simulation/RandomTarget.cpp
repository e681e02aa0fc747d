// Computes in the host's doubles and libm, and rounds with program/Element.h.

#include "oracle/simulation/RandomTarget.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include <cmath>
#include <numbers>

namespace tilefuzz::oracle {

using namespace program;

static double roundTo(DType dtype, double value) {
  return decodeFloat(dtype, encodeFloat(dtype, value));
}

static double flushed(double value) {
  return std::abs(value) < FLT_MIN ? std::copysign(0, value) : value;
}

static double fused(double x, double y, double z, DType dtype) {
  return roundTo(dtype, dtype == DType::F64
                            ? std::fma(x, y, z)
                            : std::fma(float(x), float(y), float(z)));
}

static Addend product(double x, double y, DType dtype) {
  return {roundTo(dtype, x * y), std::pair(x, y)};
}

static Register negated(const Register &x) {
  Register result = Register::of(-x.value);
  if (x.factors)
    result.factors = {-x.factors->first, x.factors->second};
  return result;
}

static double truncateAt(double value, int exponent) {
  return std::ldexp(std::trunc(std::ldexp(value, -exponent)), exponent);
}

static int exponentOf(double value, int least) {
  return value == 0 ? -1000 : std::max(std::ilogb(value), least);
}

static double blockSum(double accumulator, llvm::ArrayRef<Addend> block) {
  double plain = accumulator;
  for (const Addend &term : block)
    plain += term.factors->first * term.factors->second;
  if (!std::isfinite(plain))
    return plain;
  int top = exponentOf(accumulator, -126);
  for (const Addend &term : block)
    top =
        std::max(top, exponentOf(term.factors->first, term.leastExponent) +
                          exponentOf(term.factors->second, term.leastExponent));
  int last = top - block[0].core->alignedBits;
  double sum = truncateAt(accumulator, last);
  for (const Addend &term : block)
    sum += truncateAt(term.factors->first * term.factors->second, last);
  return roundTo(DType::F32, truncateAt(sum, exponentOf(sum, -126) -
                                                 block[0].core->keptBits));
}

double RandomTarget::addOnce(const Addend &x, const Addend &y, DType dtype) {
  for (auto [term, other] : {std::pair(&x, &y), {&y, &x}})
    if (takes(term->factors.has_value()))
      return fused(term->factors->first, term->factors->second,
                   double(other->value), dtype);
  return roundTo(dtype, double(x.value) + double(y.value));
}

Register RandomTarget::sum(std::vector<Addend> terms, DType dtype) {
  std::vector<Addend> loose, onCores;
  for (const Addend &term : terms)
    (term.core ? onCores : loose).push_back(term);
  while (loose.size() > 1) {
    std::swap(loose[random.below(loose.size())], loose.back());
    Addend term = loose.back();
    loose.pop_back();
    Addend &other = loose[takes(true) ? 0 : random.below(loose.size())];
    other = {addOnce(term, other, dtype)};
  }
  auto total = double(loose.front().value);
  for (llvm::ArrayRef<Addend> rest = onCores; !rest.empty();) {
    const BlockSum *core = rest.front().core;
    auto block =
        rest.take_front(core->products).take_while([&](const Addend &term) {
          return term.core == core;
        });
    total = blockSum(total, block);
    rest = rest.drop_front(block.size());
  }
  // Each regrouping adds all the terms again, so long sums are closed.
  constexpr size_t mostRegrouped = 128;
  Register result = Register::of(total);
  if (contract.regroupsSums && terms.size() < mostRegrouped)
    result.terms = std::make_shared<std::vector<Addend>>(std::move(terms));
  return result;
}

static std::vector<Addend> termsOf(const Register &x) {
  return x.terms ? *x.terms : std::vector<Addend>{x};
}

Register RandomTarget::add(const Register &x, const Register &y, DType dtype) {
  if (!takes(x.terms || y.terms))
    return Register::of(addOnce(x, y, dtype));
  std::vector<Addend> terms = termsOf(x);
  llvm::append_range(terms, termsOf(y));
  return sum(std::move(terms), dtype);
}

Register RandomTarget::dot(llvm::ArrayRef<std::pair<Real, Real>> pairs,
                           const Register &accumulator, DType dtype,
                           Precision precision) {
  bool isTf32 = precision != Precision::Ieee;
  std::vector<Addend> terms =
      takes(true) ? termsOf(accumulator) : std::vector<Addend>{accumulator};
  auto entry = contract.dots.find(std::string(isTf32 ? "tf32" : name(dtype)));
  bool usesCore = takes(entry != contract.dots.end());
  bool narrows = isTf32 && (usesCore || takes(true));
  uint32_t half = takes(contract.roundsToTf32) ? 0x1000 : 0;
  auto operand = [&](Real value) -> double {
    if (!narrows || !std::isfinite(value))
      return double(value);
    return std::bit_cast<float>((std::bit_cast<uint32_t>(float(value)) + half) &
                                ~0x1FFFU);
  };
  auto addProduct = [&](Real x, Real y) {
    terms.push_back(product(operand(x), operand(y), accumulatorOf(dtype)));
    terms.back().core = usesCore ? &entry->second : nullptr;
    terms.back().leastExponent = 1 - info(dtype).bias();
  };
  for (auto [x, y] : pairs) {
    addProduct(x, y);
    if (narrows && precision == Precision::Tf32x3) {
      addProduct(x - operand(x), y);
      addProduct(x, y - operand(y));
    }
  }
  return sum(std::move(terms), accumulatorOf(dtype));
}

Real RandomTarget::scaledFactor(Real product) {
  return takes(contract.narrowsScaledFactors)
             ? roundTo(DType::BF16, double(product))
             : product;
}

Real RandomTarget::atomicAdd(Real x, Real y, DType dtype) {
  if (takes(dtype == DType::F32))
    return flushed(roundTo(dtype, flushed(double(x)) + flushed(double(y))));
  return roundTo(dtype, double(x) + double(y));
}

/// A double that every narrower format rounds as it would `value`.
static double withStickyBit(Real value) {
  auto nearest = double(value);
  if (nearest == value || std::bit_cast<Bits>(nearest) & 1)
    return nearest;
  return std::nexttoward(nearest, value);
}

Real RandomTarget::cast(Real value, DType from, DType to, Rounding rounding) {
  if (to == DType::F64)
    return double(value);
  double source = withStickyBit(value);
  bool truncates = rounding == Rounding::TowardZero;
  for (const CastLiberty &liberty : contract.casts)
    if (liberty.via && liberty.from.value_or(from) == from &&
        liberty.to.value_or(to) == to &&
        takes(!truncates && bitWidth(*liberty.via) > bitWidth(to)))
      source = roundTo(*liberty.via, source);
  if (isFp8(to) && std::abs(source) > largestFinite(to))
    source = std::copysign(largestFinite(to), source);
  Bits nearest = encodeFloat(to, source);
  bool grew = std::abs(decodeFloat(to, nearest)) > std::abs(source);
  return decodeFloat(to, nearest - (truncates && grew));
}

/// Rounding twice, through a Real, would not be correct for an f64.
static double nearestResult(OpKind kind, double x, double y) {
  if (preciseOf(kind) == OpKind::Div)
    return x / y;
  return kind == OpKind::Sqrt ? std::sqrt(x)
                              : double(realResult(kind, DType::F64, x, y));
}

double RandomTarget::function(OpKind kind, DType dtype, double x, double y) {
  DType working = dtype == DType::F64 ? dtype : DType::F32;
  auto entry =
      contract.functions.find(fmt::format("{}.{}", name(kind), name(working)));
  Approximation error =
      entry == contract.functions.end() ? Approximation() : entry->second;
  auto flush = [&, flushes = takes(error.flushesSubnormals)](double value) {
    return flushes ? flushed(value) : value;
  };
  x = flush(x);
  y = flush(y);
  if (std::abs(y) > 0x1p126 && takes(error.flushesReciprocal))
    y *= INFINITY;
  auto ulps = int64_t(error.ulps);
  if (takes(error.ulpsPerUnit > 0)) {
    x = float(x) * std::numbers::log2e_v<float>;
    kind = OpKind::Exp2;
    ulps = 2;
  }
  double result = roundTo(working, nearestResult(kind, x, y));
  if (std::isfinite(result) && result != 0 && std::isfinite(x) && x != 0) {
    auto bits = int64_t(encodeFloat(working, std::abs(result)));
    bits = std::clamp<int64_t>(bits + random.between(-ulps, ulps), 0,
                               encodeFloat(working, INFINITY));
    result = std::copysign(decodeFloat(working, bits), result);
  }
  return roundTo(dtype, flush(result));
}

double RandomTarget::extreme(bool isMin, double x, double y) {
  if (contract.propagatesNaN && std::isunordered(x, y))
    return NAN;
  if (x == y)
    return takes(true) ? x : y;
  return isMin ? std::fmin(x, y) : std::fmax(x, y);
}

Register RandomTarget::apply(OpKind kind, DType dtype, const Register &x,
                             const Register &y, const Register &z) {
  auto a = double(x.value), b = double(y.value), c = double(z.value);
  if (kind == OpKind::Add)
    return add(x, y, dtype);
  if (kind == OpKind::Sub)
    return Register::of(addOnce(x, negated(y), dtype));
  if (kind == OpKind::Neg || kind == OpKind::Abs)
    return kind == OpKind::Neg || std::signbit(a)
               ? negated(x)
               : Register{{x.value, x.factors}};
  if (kind == OpKind::Mul)
    return contract.fusesMultiplyAdd ? Register{product(a, b, dtype)}
                                     : Register::of(roundTo(dtype, a * b));
  if (kind == OpKind::Min || kind == OpKind::Max)
    return Register::of(extreme(kind == OpKind::Min, a, b));
  if (kind == OpKind::Clamp)
    return Register::of(takes(std::isnan(a) && !contract.propagatesNaN)
                            ? c
                            : extreme(true, extreme(false, a, b), c));
  return Register::of(kind == OpKind::Fma ? fused(a, b, c, dtype)
                                          : function(kind, dtype, a, b));
}

} // namespace tilefuzz::oracle
