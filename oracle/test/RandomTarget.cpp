// Computes in the host's doubles and libm, and rounds with program/Element.h.

#include "oracle/test/RandomTarget.h"

#include <fmt/format.h>

#include <cfloat>
#include <cmath>
#include <numbers>

namespace tilefuzz::oracle {

using namespace program;

static double roundTo(DType dtype, double value) {
  return decodeFloat(dtype, encodeFloat(dtype, value));
}

static Register product(double x, double y, DType dtype) {
  return {roundTo(dtype, x * y), std::pair(x, y)};
}

static Register negated(const Register &x) {
  Register result{-x.value};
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

static double blockSum(double accumulator, llvm::ArrayRef<Register> block) {
  double plain = accumulator;
  for (const Register &term : block)
    plain += term.factors->first * term.factors->second;
  if (!std::isfinite(plain))
    return plain;
  int top = exponentOf(accumulator, -126);
  for (const Register &term : block)
    top =
        std::max(top, exponentOf(term.factors->first, term.leastExponent) +
                          exponentOf(term.factors->second, term.leastExponent));
  int last = top - block[0].core->alignedBits;
  double sum = truncateAt(accumulator, last);
  for (const Register &term : block)
    sum += truncateAt(term.factors->first * term.factors->second, last);
  return roundTo(DType::F32, truncateAt(sum, exponentOf(sum, -126) -
                                                 block[0].core->keptBits));
}

double RandomTarget::addOnce(const Register &x, const Register &y,
                             DType dtype) {
  for (auto [fused, other] : {std::pair(&x, &y), {&y, &x}}) {
    if (!fused->factors || !takes(true))
      continue;
    auto [a, b] = *fused->factors;
    return roundTo(dtype, dtype == DType::F64 ? std::fma(a, b, other->value)
                                              : std::fmaf(a, b, other->value));
  }
  return roundTo(dtype, x.value + y.value);
}

Register RandomTarget::sum(std::vector<Register> terms, DType dtype) {
  std::vector<Register> loose, onCores;
  for (const Register &term : terms)
    (term.core ? onCores : loose).push_back(term);
  while (loose.size() > 1) {
    std::swap(loose[random.below(loose.size())], loose.back());
    Register term = loose.back();
    loose.pop_back();
    Register &other = loose[takes(true) ? 0 : random.below(loose.size())];
    other = {addOnce(term, other, dtype)};
  }
  double total = loose.front().value;
  for (llvm::ArrayRef<Register> rest = onCores; !rest.empty();) {
    const BlockSum *core = rest.front().core;
    auto block =
        rest.take_front(core->products).take_while([&](const Register &term) {
          return term.core == core;
        });
    total = blockSum(total, block);
    rest = rest.drop_front(block.size());
  }
  return {.value = total, .terms = std::move(terms)};
}

Register RandomTarget::add(const Register &x, const Register &y, DType dtype) {
  bool isOpen = !x.terms.empty() || !y.terms.empty();
  if (!isOpen || !takes(contract.regroupsSums))
    return {addOnce(x, y, dtype)};
  std::vector<Register> terms;
  for (const Register *side : {&x, &y})
    if (side->terms.empty())
      terms.push_back(*side);
    else
      terms.insert(terms.end(), side->terms.begin(), side->terms.end());
  return sum(std::move(terms), dtype);
}

Register RandomTarget::dot(const std::vector<std::pair<double, double>> &pairs,
                           const Register &accumulator, DType dtype,
                           bool isTf32) {
  std::vector<Register> terms = {{accumulator.value, accumulator.factors}};
  if (!accumulator.terms.empty() && takes(contract.regroupsSums))
    terms = accumulator.terms;
  auto entry = contract.dots.find(std::string(isTf32 ? "tf32" : name(dtype)));
  bool usesCore = takes(entry != contract.dots.end());
  bool narrows = isTf32 && (usesCore || takes(true));
  uint32_t half = takes(contract.roundsToTf32) ? 0x1000 : 0;
  auto operand = [&](double value) -> double {
    if (!narrows || !std::isfinite(value))
      return value;
    return std::bit_cast<float>((std::bit_cast<uint32_t>(float(value)) + half) &
                                ~0x1FFFU);
  };
  for (auto [x, y] : pairs) {
    terms.push_back(product(operand(x), operand(y), accumulatorOf(dtype)));
    terms.back().core = usesCore ? &entry->second : nullptr;
    terms.back().leastExponent = 1 - info(dtype).bias();
  }
  return sum(std::move(terms), accumulatorOf(dtype));
}

Register RandomTarget::cast(double value, DType to) {
  for (const CastLiberty &liberty : contract.casts)
    if (liberty.via && !liberty.from && liberty.to.value_or(to) == to &&
        takes(bitWidth(*liberty.via) > bitWidth(to)))
      value = roundTo(*liberty.via, value);
  if (isFp8(to) && std::abs(value) > largestFinite(to))
    value = std::copysign(largestFinite(to), value);
  return {roundTo(to, value)};
}

static long double realValue(OpKind kind, long double x, long double y) {
  if (kind == OpKind::Exp || kind == OpKind::Exp2)
    return kind == OpKind::Exp ? expl(x) : exp2l(x);
  if (kind == OpKind::Log)
    return logl(x);
  return kind == OpKind::Div ? double(x) / double(y) : std::sqrt(double(x));
}

double RandomTarget::function(OpKind kind, DType dtype, double x, double y) {
  DType working = dtype == DType::F64 ? dtype : DType::F32;
  auto entry =
      contract.functions.find(fmt::format("{}.{}", name(kind), name(working)));
  Approximation error =
      entry == contract.functions.end() ? Approximation() : entry->second;
  auto flush = [&, flushes = takes(error.flushesSubnormals)](double value) {
    return flushes && std::abs(value) < FLT_MIN ? std::copysign(0, value)
                                                : value;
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
  double result = roundTo(working, double(realValue(kind, x, y)));
  if (std::isfinite(result) && result != 0 && x != 0) {
    auto bits = int64_t(encodeFloat(working, std::abs(result)));
    bits = std::clamp<int64_t>(bits + random.between(-ulps, ulps), 0,
                               encodeFloat(working, INFINITY));
    result = std::copysign(decodeFloat(working, bits), result);
  }
  return roundTo(dtype, flush(result));
}

Register RandomTarget::apply(OpKind kind, DType dtype, const Register &x,
                             const Register &y) {
  double a = x.value, b = y.value;
  if (kind == OpKind::Add)
    return add(x, y, dtype);
  if (kind == OpKind::Sub)
    return {addOnce(x, negated(y), dtype)};
  if (kind == OpKind::Neg)
    return negated(x);
  if (kind == OpKind::Mul)
    return contract.fusesMultiplyAdd ? product(a, b, dtype)
                                     : Register{roundTo(dtype, a * b)};
  if (kind == OpKind::Min || kind == OpKind::Max) {
    if (a == b)
      return {takes(true) ? a : b};
    return {kind == OpKind::Min ? std::fmin(a, b) : std::fmax(a, b)};
  }
  if (kind == OpKind::Lt || kind == OpKind::Eq)
    return {double(kind == OpKind::Lt ? a < b : a == b)};
  return {function(kind, dtype, a, b)};
}

} // namespace tilefuzz::oracle
