// Mutations that put ops between a value and its uses.

#include "generator/mutations/Mutations.h"

#include <limits>

namespace tilefuzz::generator {

void interpose(Site &site, ValueId value,
               llvm::function_ref<ValueId(Builder &)> bend) {
  ValueId standIn = site.program.addValue(site.before.typeOf(value));
  replaceUses(site.program, value, standIn);
  ValueId bent = value;
  insertAfter(site.program, value,
              [&](Builder &builder) { bent = bend(builder); });
  replaceUses(site.program, standIn, bent);
}

static bool hasArithmetic(const Type &type) {
  return dtypes::numbers.contains(type.dtype);
}

static bool isTile(const Type &type) { return !type.isScalar(); }

static int drawAxisOf(Site &site, const Type &type) {
  return static_cast<int>(site.dice.below(type.rank()));
}

void insertUnary(Site &site) {
  ValueId value = site.pickValue(hasArithmetic);
  OpKind kind =
      site.pickIf(opTable,
                  [&](const OpInfo &row) {
                    return row.form == OpForm::Unary &&
                           row.dtypes.contains(site.before.typeOf(value).dtype);
                  })
          .kind;
  interpose(site, value,
            [&](Builder &builder) { return builder.emit(kind, {value}); });
}

void insertCasts(Site &site) {
  ValueId value =
      site.pickValue([](const Type &type) { return type.dtype != DType::I1; });
  DType dtype = site.before.typeOf(value).dtype;
  DType other = site.pickIf(dtypeTable,
                            [&](const DTypeInfo &row) {
                              return row.dtype != dtype &&
                                     row.dtype != DType::I1 &&
                                     isFloat(row.dtype) == isFloat(dtype);
                            })
                    .dtype;
  interpose(site, value, [&](Builder &builder) {
    return builder.cast(builder.cast(value, other), dtype);
  });
}

void insertMove(Site &site) {
  ValueId value = site.pickValue(isTile);
  const Type &type = site.before.typeOf(value);
  interpose(site, value, [&](Builder &builder) {
    if (type.rank() == 1 || site.dice.chance(0.3))
      return builder.emit(OpKind::Flip, {value},
                          {.axis = drawAxisOf(site, type)});
    ValueId turned =
        builder.emit(OpKind::Transpose, {value},
                     {.order = defaultOrder(OpKind::Transpose, type.rank())});
    return site.program.typeOf(turned) == type
               ? turned
               : builder.emit(OpKind::Reshape, {turned}, {}, type);
  });
}

void insertWhere(Site &site) {
  static constexpr double inf = std::numeric_limits<double>::infinity();
  ValueId value = site.pickValue(
      [](const Type &type) { return isTile(type) && hasArithmetic(type); });
  const Type &type = site.before.typeOf(value);
  int axis = drawAxisOf(site, type);
  int64_t extent = type.shape[axis];
  auto kept = static_cast<double>(site.dice.between(extent / 2, extent));
  double filler = isFloat(type.dtype) && site.dice.chance(0.5) ? -inf : 0;
  interpose(site, value, [&](Builder &builder) {
    ValueId inside = builder.emit(
        OpKind::Lt,
        {builder.range(extent),
         builder.constant(Type::number(DType::I32, {extent}), kept)});
    return builder.emit(OpKind::Where,
                        {builder.spreadAlong(inside, axis, type.shape), value,
                         builder.constant(type, filler)});
  });
}

void insertReduction(Site &site) {
  using enum OpKind;
  ValueId value = site.pickValue(
      [](const Type &type) { return isTile(type) && hasArithmetic(type); });
  const Type &type = site.before.typeOf(value);
  Attributes along = {.axis = drawAxisOf(site, type)};
  OpKind reduction = site.dice.pick({ReduceSum, ReduceMax, ReduceMin});
  OpKind combination = site.dice.pick({Add, Sub});
  interpose(site, value, [&](Builder &builder) {
    ValueId reduced = builder.emit(reduction, {value}, along);
    if (type.rank() > 1)
      reduced = builder.emit(Expand, {reduced}, along);
    return builder.emit(combination,
                        {value, builder.spread(reduced, type.shape)});
  });
}

} // namespace tilefuzz::generator
