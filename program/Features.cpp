// Names what a program contains.

#include "program/Advice.h"
#include "program/Analysis.h"
#include "program/Limits.h"
#include "program/Spelling.h"

#include <fmt/format.h>
#include <llvm/ADT/DenseSet.h>

#include <cmath>

namespace tilefuzz::program {

/// Whether `value` is an infinite constant, perhaps spread or cast.
static bool isInfinite(const Program &program,
                       const std::vector<const Op *> &defining, ValueId value) {
  const Op *op = defining[value];
  while (op && llvm::is_contained({OpKind::Splat, OpKind::Expand,
                                   OpKind::Broadcast, OpKind::Cast},
                                  op->kind))
    op = defining[op->operands[0]];
  if (!op || op->kind != OpKind::Const)
    return false;
  DType dtype = program.typeOf(op->result()).dtype;
  return isFloat(dtype) &&
         std::isinf(decodeFloat(dtype, op->attributes.literal));
}

static bool isNegativeZero(const Program &program, const Op &op) {
  if (op.kind != OpKind::Const)
    return false;
  DType dtype = program.typeOf(op.result()).dtype;
  return isFloat(dtype) && op.attributes.literal == encodeFloat(dtype, -0.0);
}

static void addAdvice(const Advice &advice, std::set<std::string> &names) {
  for (AdviceKind kind : llvm::make_first_range(advice))
    names.insert({"advice", featureOf(kind)});
}

static void addSettings(const Op &op, std::set<std::string> &names) {
  const Attributes &attributes = op.attributes;
  if (maskOf(op))
    names.insert(fmt::format(
        "{}.mask", op.form() == OpForm::Atomic ? "atomic" : name(op.kind)));
  if (otherOf(op))
    names.emplace("load.other");
  if (!attributes.checkedAxes.empty())
    names.emplace("block.check");
  if (attributes.padding != Padding::None)
    names.insert(fmt::format("pad.{}", name(attributes.padding)));
  if (attributes.rounding != Rounding::Unstated)
    names.insert(fmt::format("rounding.{}", name(attributes.rounding)));
  if (attributes.precision != Precision::Ieee)
    names.insert(fmt::format("dot.{}", name(attributes.precision)));
  bool combines = op.kind == OpKind::Reduce || op.kind == OpKind::Scan;
  const std::pair<bool, const char *> flags[] = {
      {attributes.reverse, combines ? "scan.reverse" : "sort.reverse"},
      {combines && op.operands.size() == 2, "combine.pair"},
      {combines && op.operands.size() > 2, "combine.many"},
      {attributes.fetches, "atomic.fetch"},
      {attributes.factors[0].packsAcross || attributes.factors[1].packsAcross,
       "dot_scaled.pack"},
      {attributes.ignoresNaNScales, "dot_scaled.fast"},
      {attributes.onHost, "descriptor.host"},
      {isLibrary(op.kind), "library"},
      {attributes.loop.stages != 0, "for.stages"},
      {attributes.loop.unroll != 1, "for.unroll"},
      {attributes.loop.flatten, "for.flatten"},
      {attributes.loop.specialize, "for.specialize"}};
  for (auto [isSet, feature] : flags)
    if (isSet)
      names.emplace(feature);
  if (op.kind != OpKind::For)
    return;
  if (!op.results.empty())
    names.emplace("for.carry");
  walk(op.regions[0], [&](const Op &inner) {
    if (inner.kind == OpKind::For)
      names.emplace("for.nested");
  });
}

std::set<std::string> features(const Program &program) {
  std::set<std::string> names = {
      fmt::format("warps.{}", program.launch.warps),
      fmt::format("stages.{}", program.launch.stages)};
  if (program.launch.instances() > 1)
    names.emplace("grid");
  if (program.launch.ctas > 1)
    names.emplace("ctas");
  addAdvice(program.launch.advice, names);
  std::vector<const Op *> defining = definitions(program);
  // Most ops add no name, and spelling theirs again would take most of the
  // time.
  llvm::SmallDenseSet<unsigned, 128> uses, types;
  walk(program.body, [&](const Op &op) {
    addAdvice(op.attributes.advice, names);
    if (op.kind == OpKind::Barrier || op.kind == OpKind::Assume) {
      names.emplace(name(op.kind));
      return;
    }
    DType subject = subjectDType(program, op);
    if (uses.insert(unsigned(op.kind) << 8 | unsigned(subject)).second) {
      names.emplace(name(op.kind));
      names.emplace(name(subject));
      names.insert(fmt::format("{}.{}", name(op.kind), name(subject)));
    }
    for (ValueId result : op.results) {
      const Type &type = program.typeOf(result);
      if (types.insert(type.rank() << 8 | unsigned(type.dtype)).second) {
        names.emplace(name(type.dtype));
        if (type.rank() > limits::usualRank)
          names.emplace("rank.high");
        else if (!type.isScalar())
          names.insert(fmt::format("rank.{}", type.rank()));
      }
      if (op.kind == OpKind::Cast)
        names.insert(
            fmt::format("cast.{}.{}", name(subject), name(type.dtype)));
      if (op.kind == OpKind::Dot && type.rank() == 3)
        names.emplace("dot.batch");
      if (isDot(op.kind) && type.elements() >= limits::largeDotElements)
        names.emplace("dot.large");
      if (op.kind == OpKind::Dot &&
          depthOfDot(program, op) * bitWidth(subjectDType(program, op)) < 256)
        names.emplace("dot.shallow");
    }
    if (op.kind == OpKind::DotScaled)
      for (int side : {0, 1}) {
        names.insert(fmt::format(
            "dot_scaled.{}", name(program.typeOf(op.operands[side]).dtype)));
        if (std::optional<ValueId> scales = scalesOf(op, side))
          names.insert(
              fmt::format("scale.{}", name(program.typeOf(*scales).dtype)));
      }
    if (op.kind == OpKind::Where &&
        (isInfinite(program, defining, op.operands[1]) ||
         isInfinite(program, defining, op.operands[2])))
      names.emplace("where.inf");
    if (isNegativeZero(program, op))
      names.emplace("const.negative-zero");
    addSettings(op, names);
  });
  return names;
}

} // namespace tilefuzz::program
