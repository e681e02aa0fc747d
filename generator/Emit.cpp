// Emits common ops under readable names.

#include "generator/Emit.h"

#include "program/Builder.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace tilefuzz::generator {

std::string_view nounFor(OpKind kind) {
  using enum OpKind;
  static constexpr std::pair<OpKind, std::string_view> nouns[] = {
      {Add, "sum"},          {Sub, "diff"},
      {Mul, "prod"},         {Div, "quot"},
      {Rem, "rest"},         {Min, "lesser"},
      {Max, "greater"},      {And, "both"},
      {Or, "either"},        {Xor, "toggled"},
      {Neg, "negated"},      {Exp, "power"},
      {Exp2, "power"},       {Log, "ln"},
      {Sqrt, "root"},        {Eq, "same"},
      {Ne, "differs"},       {Lt, "below"},
      {Le, "at_most"},       {Gt, "above"},
      {Ge, "at_least"},      {Where, "chosen"},
      {Transpose, "turned"}, {Dot, "product"},
      {ReduceSum, "total"},  {ReduceMax, "peak"},
      {ReduceMin, "least"},  {Shl, "raised"},
      {Shr, "lowered"},      {Abs, "size"},
      {Not, "inverted"},     {Floor, "down"},
      {Ceil, "up"},          {Rsqrt, "inverse_root"},
      {Sin, "sine"},         {Cos, "cosine"},
      {Erf, "sigmoid"},      {Fma, "fused"},
      {Clamp, "clamped"},    {Flip, "flipped"},
      {Join, "pairs"},       {Gather, "gathered"},
      {ArgMax, "peak_at"},   {ArgMin, "least_at"}};
  for (auto [known, noun] : nouns)
    if (known == kind)
      return noun;
  return name(kind);
}

ValueId apply(Draft &draft, OpKind kind, Values operands,
              Attributes attributes) {
  return draft.emit(nounFor(kind), kind, std::move(operands),
                    std::move(attributes));
}

ValueId applyConstant(Draft &draft, OpKind kind, ValueId x, double value) {
  return apply(draft, kind, {x, constant(draft, draft.typeOf(x), value)});
}

ValueId named(Draft &draft, std::string_view name, ValueId value) {
  draft.program.values[value].name = name;
  return value;
}

Bits bitsOf(DType dtype, double value) {
  return isUnsigned(dtype) && value < 0
             ? encodeInteger(dtype, static_cast<int64_t>(value))
             : encodeNumber(dtype, value);
}

static std::string constantName(double value) {
  if (std::isnan(value))
    return "nans";
  if (std::isinf(value))
    return value < 0 ? "neg_inf" : "pos_inf";
  if (value == 0)
    return "zeros";
  if (value != std::trunc(value) || std::abs(value) > 1e6)
    return "c";
  return fmt::format("{}{}", value < 0 ? "minus" : "c", std::abs(value));
}

ValueId constant(Draft &draft, const Type &type, double value) {
  return draft.emit(constantName(value), OpKind::Const, {},
                    {.literal = bitsOf(type.dtype, value)}, type);
}

ValueId drawEdgeConstant(Draft &draft, const Type &type) {
  DType dtype = type.dtype;
  if (isFloat(dtype)) {
    double most = largestFinite(dtype);
    double beyond = info(dtype).hasInfinity ? HUGE_VAL : most;
    return constant(draft, type,
                    draft.dice.pick<double>(
                        {0.0, -0.0, -0.0, 1, -1, most, beyond, -beyond, NAN}));
  }
  Bits sign = Bits(1) << (bitWidth(dtype) - 1);
  Bits bits = draft.dice.pick<Bits>({0, 1, sign, sign - 1, sign | (sign - 1)});
  return draft.emit("edge", OpKind::Const, {}, {.literal = bits}, type);
}

ValueId combineAlong(Draft &draft, OpKind kind, OpKind merge, ValueId x,
                     Attributes attributes) {
  Op op = makeOp(draft.program, kind, {x}, std::move(attributes));
  Block &body = op.regions.emplace_back();
  for (const char *side : {"earlier", "later"})
    body.arguments.push_back(
        draft.program.addValue(Type::number(draft.dtypeOf(x)), side));
  body.yields = {
      named(draft, nounFor(merge),
            Builder(draft.program, body.ops).emit(merge, body.arguments))};
  return draft.add(kind == OpKind::Scan ? "running" : "combined",
                   std::move(op))[0];
}

ValueId cast(Draft &draft, ValueId value, DType dtype, Rounding rounding) {
  Type type = draft.typeOf(value);
  if (type.dtype == dtype)
    return value;
  return draft.emit(fmt::format("as_{}", name(dtype)), OpKind::Cast, {value},
                    {.rounding = rounding}, type.withDType(dtype));
}

ValueId bitcast(Draft &draft, ValueId value, DType dtype) {
  return draft.emit(fmt::format("{}_bits", name(dtype)), OpKind::Bitcast,
                    {value}, {}, draft.typeOf(value).withDType(dtype));
}

ValueId reshape(Draft &draft, ValueId value, const Shape &shape) {
  if (draft.shapeOf(value) == shape)
    return value;
  return draft.emit("reshaped", OpKind::Reshape, {value}, {},
                    draft.typeOf(value).withShape(shape));
}

/// The value's name with its last suffix replaced, as from `n_line` to `n_all`.
static std::string derivedName(const Draft &draft, ValueId value,
                               std::string_view suffix) {
  llvm::StringRef stem = draft.program.values[value].name;
  stem.consume_back("_line");
  return stem.str().append(suffix);
}

ValueId spread(Draft &draft, ValueId value, const Shape &shape) {
  Type type = draft.typeOf(value);
  if (type.shape == shape)
    return value;
  return draft.emit(derivedName(draft, value, "_all"),
                    type.isScalar() ? OpKind::Splat : OpKind::Broadcast,
                    {value}, {}, type.withShape(shape));
}

static ValueId expand(Draft &draft, ValueId value, int axis) {
  return draft.emit(derivedName(draft, value, "_line"), OpKind::Expand, {value},
                    {.axis = axis});
}

ValueId orient(Draft &draft, ValueId vector, int axis, int rank) {
  for (int other = 0; other < rank; ++other)
    if (other != axis)
      vector = expand(draft, vector, other);
  return vector;
}

ValueId spreadAlong(Draft &draft, ValueId vector, int axis,
                    const Shape &shape) {
  return spread(draft, orient(draft, vector, axis, shape.size()), shape);
}

ValueId spreadAcross(Draft &draft, ValueId reduced, int axis,
                     const Shape &shape) {
  if (shape.size() > 1)
    reduced = expand(draft, reduced, axis);
  return spread(draft, reduced, shape);
}

ValueId maskWithInfinity(Draft &draft, ValueId keeps, ValueId x,
                         double infinity) {
  require(draft.style.allows("where.inf"));
  Type type = draft.typeOf(x);
  ValueId filler = constant(draft, type, infinity);
  if (draft.dice.chance(0.5))
    return draft.emit("masked", OpKind::Where, {keeps, x, filler});
  ValueId bias = draft.emit("bias", OpKind::Where,
                            {keeps, constant(draft, type, 0), filler});
  return draft.emit("masked", OpKind::Add, {bias, x});
}

ValueId filledWith(Draft &draft, const Amount &amount, const Shape &shape) {
  if (amount.runTime)
    return spread(draft, *amount.runTime, shape);
  return constant(draft, Type::number(DType::I32, shape), amount.value);
}

ValueId asNumber(Draft &draft, const Amount &amount) {
  if (amount.runTime)
    return *amount.runTime;
  return draft.emit("", OpKind::Const, {},
                    {.literal = encodeInteger(DType::I32, amount.value)},
                    Type());
}

static Amount combine(Draft &draft, OpKind kind, const Amount &x,
                      const Amount &y, int64_t value) {
  if (!x.runTime && !y.runTime)
    return {value};
  return {value, draft.emit("start", kind,
                            {filledWith(draft, x), filledWith(draft, y)})};
}

Amount times(Draft &draft, const Amount &x, const Amount &y) {
  if (x.is(0) || y.is(1))
    return x;
  if (y.is(0) || x.is(1))
    return y;
  return combine(draft, OpKind::Mul, x, y, x.value * y.value);
}

Amount plus(Draft &draft, const Amount &x, const Amount &y) {
  if (x.is(0) || y.is(0))
    return x.is(0) ? y : x;
  return combine(draft, OpKind::Add, x, y, x.value + y.value);
}

} // namespace tilefuzz::generator
