// Measures a program.

#include "harness/reduce/Size.h"

#include "program/Analysis.h"

#include <bit>

namespace tilefuzz::harness::minimizer {

DType plainest(DType dtype) {
  if (dtype == DType::I1)
    return dtype;
  return isFloat(dtype) ? DType::F32 : DType::I32;
}

/// f16 is the step between the other narrow floats and f32, and u32 that
/// between the other unsigned types and i32.
static int weightOf(DType dtype) {
  if (dtype == plainest(dtype))
    return 0;
  return dtype == DType::F16 || dtype == DType::U32 ? 1 : 2;
}

static int64_t weightOf(const Recipe &recipe, const Type &type,
                        int64_t elements) {
  switch (recipe.kind) {
  case Recipe::Kind::Poison:
    return 0;
  case Recipe::Kind::Whole:
    return recipe.low >= -2 && recipe.high <= 2 ? 2 : 3;
  case Recipe::Kind::Uniform:
  case Recipe::Kind::Normal:
    return 4;
  case Recipe::Kind::Edges:
    return 5;
  case Recipe::Kind::File:
    return 5 + elements;
  case Recipe::Kind::Literals:
    if (recipe.literals.size() > 1)
      return 4 + static_cast<int64_t>(recipe.literals.size());
    return recipe.literals[0] != encodeNumber(type.dtype, 1);
  }
  __builtin_unreachable();
}

static int64_t optionsOf(const Op &op) {
  const Attributes &attributes = op.attributes;
  int rank = static_cast<int>(attributes.order.size());
  return maskOf(op).has_value() + otherOf(op).has_value() +
         static_cast<int64_t>(attributes.checkedAxes.size()) +
         (attributes.padding != Padding::None) +
         (attributes.padding == Padding::NaN) +
         (attributes.rounding != Rounding::Unstated) +
         (attributes.precision != Precision::Ieee) + (attributes.multiple > 1) +
         (attributes.contiguous > 1) + attributes.reverse +
         attributes.factors[0].hasScales + attributes.factors[1].hasScales +
         attributes.ignoresNaNScales + attributes.onHost +
         std::ssize(attributes.advice) + attributes.loop.stages +
         (attributes.loop.unroll - 1) + attributes.loop.flatten +
         attributes.loop.specialize +
         (op.form() == OpForm::BlockPtr &&
          attributes.order != defaultOrder(op.kind, rank));
}

static int64_t weightOfAccess(const Program &program, const Op &access) {
  const Type &address = program.typeOf(access.operands[0]);
  if (address.isDescriptor())
    return 2 + (picksRows(access.kind) || isAtomic(access.kind));
  return address.isBlockPointer() || access.form() == OpForm::Atomic;
}

static void addCombiner(Size &size, const Program &program,
                        const Block &combiner) {
  size.options += combiner.yields.size() > 1;
  size.options += llvm::any_of(combiner.ops, [&](const Op &op) {
    return op.kind != plainSum(subjectDType(program, op));
  });
}

static void addLoop(Size &size, const Op &op) {
  ++size.loops;
  const Block &body = op.regions[0];
  for (ValueId carried : Carries(op).carried) {
    bool isRead = llvm::is_contained(body.yields, carried);
    walk(body, [&](const Op &inner) {
      isRead |= llvm::is_contained(inner.operands, carried);
      for (const Block &region : inner.regions)
        isRead |= llvm::is_contained(region.yields, carried);
    });
    size.options += isRead;
  }
}

static void addTrips(Size &size, const ForOperands &loop,
                     llvm::ArrayRef<const Op *> defined) {
  llvm::SmallVector<int64_t, 3> bounds;
  for (ValueId bound : {loop.from, loop.to, loop.step})
    if (defined[bound] && defined[bound]->kind == OpKind::Const)
      bounds.push_back(
          decodeInteger(DType::I32, defined[bound]->attributes.literal));
  if (bounds.size() == 3 && bounds[2] != 0)
    size.trips += std::abs((bounds[1] - bounds[0]) / bounds[2]) +
                  (bounds[0] != 0) + (bounds[2] != 1);
}

static void addTypes(Size &size, const Program &program,
                     llvm::ArrayRef<ValueId> values) {
  for (ValueId value : values) {
    const Type &type = program.typeOf(value);
    size.dtypes += weightOf(type.dtype);
    for (int64_t extent : type.shape)
      size.extents += std::bit_width(static_cast<uint64_t>(extent));
  }
}

Size sizeOf(const Program &program) {
  Size size = {.inputSets = static_cast<int64_t>(program.inputSets()),
               .options = std::ssize(program.launch.advice),
               .instances = program.launch.instances(),
               .launch = program.launch.warps + program.launch.stages +
                         program.launch.ctas};
  for (const Op *op : countedOps(program)) {
    ++size.ops;
    if (isAccess(*op))
      size.specialAccesses += weightOfAccess(program, *op);
    addTypes(size, program, op->operands);
    addTypes(size, program, op->results);
  }
  std::vector<const Op *> defined = definitions(program);
  walk(program.body, [&](const Op &op) {
    size.options += optionsOf(op);
    size.text += (op.kind == OpKind::Const ? 1 : 4) + (op.attributes.start > 0);
    for (ValueId result : op.results)
      size.text += weightOf(program.typeOf(result).dtype);
    if (hasCombiner(op))
      addCombiner(size, program, op.regions[0]);
    if (isLoop(op))
      addLoop(size, op);
    if (op.kind == OpKind::For)
      addTrips(size, ForOperands(op), defined);
  });
  for (const Parameter &parameter : program.parameters) {
    size.text += 4;
    size.bufferElements += parameter.elements;
    for (const Recipe &recipe : parameter.recipes)
      size.recipes +=
          weightOf(recipe, program.typeOf(parameter.value), parameter.elements);
  }
  return size;
}

} // namespace tilefuzz::harness::minimizer
