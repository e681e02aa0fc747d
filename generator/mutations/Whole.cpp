// Mutations of a whole program: a dtype, an extent, the launch or the inputs.

#include "generator/Advisor.h"
#include "generator/mutations/Mutations.h"
#include "program/edit/Axes.h"

namespace tilefuzz::generator {

void changeDType(Site &site) {
  // Indices are i32, and must stay so.
  auto isFree = [](DType dtype) {
    return dtype != DType::I1 && dtype != DType::I32;
  };
  DType from = site.before
                   .typeOf(site.pickValue(
                       [&](const Type &type) { return isFree(type.dtype); }))
                   .dtype;
  DType to = site.pickIf(dtypeTable,
                         [&](const DTypeInfo &row) {
                           return row.dtype != from && row.dtype != DType::I1 &&
                                  isFloat(row.dtype) == isFloat(from);
                         })
                 .dtype;
  retype(site.program, [&](ValueId value) {
    DType dtype = site.before.typeOf(value).dtype;
    return dtype == from ? to : dtype;
  });
}

void changeExtent(Site &site) {
  TiedAxes tied(site.before);
  TiedAxes::Group group =
      site.pickIf(tied.groups, [&](const TiedAxes::Group &group) {
        return llvm::any_of(group.axes, [&](const auto &axis) {
          return site.graph.isCounted(axis.value);
        });
      });
  int64_t extent =
      site.dice.pick({group.extent / 4, group.extent / 2, group.extent / 2,
                      group.extent * 2, int64_t(1)});
  for (const auto &axis : group.axes)
    site.program.values[axis.value].type.shape[axis.index] =
        std::max(extent, group.least);
}

void changeLaunch(Site &site) {
  if (site.dice.chance(0.6))
    site.program.launch.warps = site.dice.pick({1, 2, 4, 8, 16});
  else
    site.program.launch.stages = site.dice.pick({1, 2, 3, 4});
}

void changeAdvice(Site &site) {
  if (site.dice.chance(0.8))
    return addHabit(site.program, site.dice, {});
  site.pickOp([](const Op &op) { return !op.attributes.advice.empty(); })
      .attributes.advice.clear();
}

static Parameter &
pickParameter(Site &site, llvm::function_ref<bool(const Parameter &)> fits) {
  return *site.pickIf(llvm::make_pointer_range(site.program.parameters),
                      [&](const Parameter *each) { return fits(*each); });
}

/// Sizes become ragged, and so lose what a target specialises on.
void changeScalar(Site &site) {
  Parameter &scalar = pickParameter(site, [&](const Parameter &parameter) {
    return !site.before.isBuffer(parameter) &&
           isInteger(site.before.typeOf(parameter.value).dtype);
  });
  DType dtype = site.before.typeOf(scalar.value).dtype;
  for (Recipe &recipe : scalar.recipes) {
    int64_t now = decodeInteger(dtype, elementAt(recipe, dtype, 0));
    int64_t near = now - (now > 0 ? site.dice.between(1, 15) : 0);
    recipe = Recipe::constant(encodeInteger(
        dtype, site.dice.pick<int64_t>({near, near, now / 2, 1, 0})));
  }
}

void changeInputs(Site &site) {
  Parameter &buffer = pickParameter(site, [&](const Parameter &parameter) {
    return site.before.isBuffer(parameter) &&
           isFloat(site.before.typeOf(parameter.value).dtype) &&
           parameter.recipes[0].kind != Recipe::Kind::Poison;
  });
  for (Recipe &recipe : buffer.recipes) {
    uint64_t seed = site.dice.below(1000);
    recipe = site.dice.pick({Recipe::whole(seed, -4, 4), Recipe::normal(seed),
                             Recipe::edges(seed)});
  }
}

} // namespace tilefuzz::generator
