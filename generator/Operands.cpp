// Picks operands, and fits them to the type that a rule needs.

#include "generator/Operands.h"

#include "generator/Emit.h"
#include "generator/Frames.h"
#include "generator/Moves.h"
#include "generator/Outputs.h"
#include "generator/Quality.h"

#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::generator {

std::optional<ValueId> pick(Draft &draft,
                            llvm::function_ref<bool(const Type &)> fits) {
  std::vector<Visibility> seen = visibilities(draft);
  std::vector<ValueId> candidates;
  std::vector<int> weights;
  for (auto [depth, scope] : llvm::enumerate(draft.scopes))
    for (ValueId value : scope.pool) {
      if (!fits(draft.program.typeOf(value)))
        continue;
      static constexpr std::array byVisibility = {24, 6, 1};
      candidates.push_back(value);
      weights.push_back(byVisibility[size_t(seen[value])] << (4 * depth));
    }
  if (std::optional<size_t> index = draft.dice.weighted(weights))
    return candidates[*index];
  return std::nullopt;
}

ValueId loadOperand(Draft &draft, const Type &type, Role role) {
  static constexpr std::array names = {"x", "y", "z", "u", "w"};
  size_t loads = llvm::count_if(draft.program.parameters, [&](auto &parameter) {
    return draft.program.isBuffer(parameter);
  });
  ValueId value = arrive(draft, frameFor(draft, type.shape), type.dtype,
                         {.name = names[loads % names.size()], .role = role});
  deliver(draft, value);
  return value;
}

/// Usually `x`. Else a value that nothing else uses, as many matchers ask:
/// `x` flattened, or after any graph.
static ValueId perhapsMoved(Draft &draft, ValueId x, int leastRank) {
  Type type = draft.typeOf(x);
  if (leastRank == 1 && draft.dice.chance(0.08) &&
      draft.style.allows(OpKind::Reshape, type.dtype))
    return reshape(draft, x, {type.elements()});
  if (!draft.wants(Theme::Moves, leastRank > 0 ? 0.4 : 0.1))
    return x;
  ValueId moved = wander(draft, x, Freedom::Moves);
  return draft.typeOf(moved).rank() >= leastRank ? moved : x;
}

ValueId operandFor(Draft &draft, OpKind kind, int leastRank, Role role) {
  DTypeSet legal = info(kind).dtypes;
  auto isLargeEnough = [&](const Type &type) {
    return type.rank() >= leastRank;
  };
  std::optional<ValueId> found = pick(draft, [&](const Type &type) {
    return isLargeEnough(type) && legal.contains(type.dtype) &&
           draft.style.allows(kind, type.dtype);
  });
  if (found && draft.dice.chance(0.93))
    return perhapsMoved(draft, *found, leastRank);
  DType dtype = draft.style.drawDType(draft.dice, legal, kind);
  found = pick(draft, isLargeEnough);
  if (!found || dtype == DType::I1 || draft.dice.chance(0.2))
    return loadOperand(draft, Type::number(dtype, drawShape(draft, leastRank)),
                       role);
  ValueId converted = convert(draft, *found, dtype);
  deliver(draft, converted);
  return converted;
}

/// The axis that a reduction would take from `shape` to leave `reduced`.
static std::optional<int> missingAxis(const Shape &reduced,
                                      const Shape &shape) {
  for (size_t axis = shape.size(); axis-- > 0;) {
    Shape rest = shape;
    rest.erase(rest.begin() + axis);
    if (rest == reduced)
      return axis;
  }
  return std::nullopt;
}

static bool canSpread(const Shape &from, const Shape &to) {
  if (from.size() != to.size())
    return from.empty() || missingAxis(from, to);
  return llvm::all_of(llvm::zip_equal(from, to), [](auto extents) {
    auto [before, after] = extents;
    return before == after || before == 1;
  });
}

static ValueId spreadTo(Draft &draft, ValueId value, const Shape &shape) {
  Shape from = draft.shapeOf(value);
  if (from.empty() || from.size() == shape.size())
    return spread(draft, value, shape);
  return spreadAcross(draft, value, *missingAxis(from, shape), shape);
}

/// A constant, or a scalar parameter.
static ValueId uniformPartner(Draft &draft, const Type &type, Role role) {
  constexpr DTypeSet parameters =
      dtypes::integers | DTypeSet{DType::F32, DType::F64};
  if (parameters.contains(type.dtype) && draft.wants(Theme::RunTimeValues))
    return spread(draft, addScalar(draft, type.dtype), type.shape);
  if (role == Role::Element && draft.wants(Theme::Bends, 0.2))
    return drawEdgeConstant(draft, type);
  if (role == Role::Label || type.dtype == DType::I1)
    return constant(draft, type, 1);
  if (isFloat(type.dtype))
    return constant(draft, type,
                    draft.dice.pick<double>({2, 3, -1, -5, 0.5, 1.5, 0.1, 10}));
  return constant(draft, type, draft.dice.pick({2, 3, 4, 5, 7, 16, -3, -8}));
}

ValueId partnerOf(Draft &draft, ValueId first, Role role) {
  Type type = draft.typeOf(first);
  if (role == Role::Factor)
    return loadOperand(draft, type, role);
  if (role != Role::Positive && draft.dice.chance(0.6)) {
    bool mayConvert = type.dtype != DType::I1 && draft.wants(Theme::Casts);
    std::optional<ValueId> found = pick(draft, [&](const Type &other) {
      return &other != &draft.program.typeOf(first) &&
             (other.dtype == type.dtype || mayConvert) &&
             canSpread(other.shape, type.shape);
    });
    if (found)
      return spreadTo(draft, convert(draft, *found, type.dtype), type.shape);
  }
  if (draft.dice.chance(0.25))
    return uniformPartner(draft, type, role);
  Shape shape = type.shape;
  if (!shape.empty() && draft.wants(Theme::Layout, 0.4))
    shape.erase(shape.begin() + draft.dice.below(shape.size()));
  if (!shape.empty() && draft.wants(Theme::TinyTiles, 0.1))
    shape.clear();
  return spreadTo(draft, loadOperand(draft, type.withShape(shape), role),
                  type.shape);
}

OpKind drawMerge(Draft &draft, DType dtype) {
  using enum OpKind;
  require(!isFp8(dtype));
  if (dtype == DType::I1)
    return Xor;
  return draft.dice.pick({Add, Add, Sub, isFloat(dtype) ? Add : Xor});
}

} // namespace tilefuzz::generator
