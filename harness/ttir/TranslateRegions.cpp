// Translates loops, branches, reductions and scans.

#include "harness/ttir/Idioms.h"
#include "harness/ttir/Translator.h"
#include "program/Limits.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace tilefuzz::harness::ttir {

using namespace program;

void Translator::addRegionRules(Rules &rules) {
  rules["scf.for"] = &Translator::forLoop;
  rules["scf.while"] = &Translator::whileLoop;
  rules["scf.if"] = &Translator::branch;
  rules["tt.reduce"] = rules["tt.scan"] = &Translator::combine;
}

/// The last of `values` stand for the results, and any others stay.
Values Translator::signedAsResults(Values values, const ir::Op &op) {
  for (auto [value, result] :
       llvm::zip(llvm::reverse(values), llvm::reverse(op.results)))
    value = signedAs(value, result);
  return values;
}

Values Translator::freshLike(const Values &values,
                             const ir::Values &namesakes) {
  Values fresh;
  for (auto [value, namesake] : llvm::zip_equal(values, namesakes))
    fresh.push_back(
        program.addValue(typeOf(value), module.values[namesake].name));
  return fresh;
}

Values Translator::appendLoop(Op loop) {
  for (auto [result, carried] :
       llvm::zip_equal(loop.results, Carries(loop).carried))
    if (const std::string &name = program.values[carried].name; !name.empty())
      program.values[result].name = "last_" + name;
  return append(std::move(loop));
}

static LoopOptions optionsOf(const ir::Op &loop) {
  auto within = [&](const char *key, int64_t least, int64_t most) {
    return static_cast<int>(
        std::clamp(loop.number(key).value_or(0), least, most));
  };
  return {within("tt.num_stages", 0, limits::stages),
          within("tt.loop_unroll_factor", 1, limits::unroll),
          loop.find("tt.flatten").has_value(),
          loop.find("tt.warp_specialize").has_value()};
}

Values Translator::forLoop(const ir::Op &op) {
  Values operands = indices(llvm::ArrayRef(op.operands).take_front(3));
  for (ir::ValueId initial : llvm::drop_begin(op.operands, 3))
    operands.push_back(translated[initial]);
  operands = signedAsResults(operands, op);
  Op loop = makeOp(program, OpKind::For, operands, {.loop = optionsOf(op)});
  Block &body = loop.regions.emplace_back();
  body.arguments =
      freshLike(Values(llvm::drop_begin(operands, 2)), op.body().arguments);
  inside(body, [&] {
    Values arguments = body.arguments;
    arguments[0] = cast(arguments[0], wantedType(op.operands[0]).dtype);
    body.yields = signedAsResults(translateBlock(op.body(), arguments), op);
  });
  return appendLoop(std::move(loop));
}

/// The region that tests runs once before the loop, and again after each trip.
Values Translator::whileLoop(const ir::Op &op) {
  auto test = [&](const Values &arguments) {
    return signedAsResults(translateBlock(op.body(0), arguments), op);
  };
  Values initial;
  for (ir::ValueId value : op.operands)
    initial.push_back(translated[value]);
  Op loop = makeOp(program, OpKind::While, test(initial));
  Block &body = loop.regions.emplace_back();
  body.arguments = freshLike(loop.results, op.body(1).arguments);
  inside(body, [&] {
    body.yields = test(translateBlock(op.body(1), body.arguments));
  });
  return appendLoop(std::move(loop));
}

/// Without an `if`: the one side that a constant chooses, or else both.
Values Translator::flatBranch(const ir::Op &op) {
  auto side = [&](size_t index) {
    return op.regions[index].empty()
               ? Values()
               : signedAsResults(translateBlock(op.body(index), {}), op);
  };
  ValueId condition = operand(op, 0);
  if (std::optional<Bits> holds = bitsOf(condition))
    return side(*holds ? 0 : 1);
  Values results = side(0), others = side(1);
  for (auto [result, other] : llvm::zip_equal(results, others))
    result = emit(OpKind::Where,
                  {spread(condition, typeOf(result).shape), result, other});
  return results;
}

Values Translator::branch(const ir::Op &op) {
  if (isInCombiner)
    return flatBranch(op);
  std::array<Block, 2> arms;
  for (size_t side = 0; side < arms.size(); ++side)
    if (!op.regions[side].empty())
      inside(arms[side], [&] {
        arms[side].yields =
            signedAsResults(translateBlock(op.body(side), {}), op);
      });
  return append(
      makeIf(program, operand(op, 0), std::move(arms[0]), std::move(arms[1])));
}

/// Whether each element of `value` is its own coordinate on `axis`.
bool Translator::countsAlong(ValueId value, int axis) const {
  const Op *op = definition(value);
  if (!op)
    return false;
  if (op->kind == OpKind::Range)
    return op->attributes.start == 0;
  bool keepsExtent =
      !op->operands.empty() && op->kind == OpKind::Broadcast &&
      typeOf(op->operands[0]).shape[axis] == typeOf(value).shape[axis];
  if (keepsExtent)
    return countsAlong(op->operands[0], axis);
  return op->kind == OpKind::Expand && op->attributes.axis != axis &&
         countsAlong(op->operands[0], axis - (op->attributes.axis < axis));
}

Values Translator::combine(const ir::Op &op) {
  Values tiles;
  for (auto [tile, result] : llvm::zip_equal(op.operands, op.results))
    tiles.push_back(signedAs(translated[tile], result));
  const Attributes attributes{
      .axis = static_cast<int>(op.number("axis").value_or(0)),
      .reverse = op.find("reverse") == "true"};
  bool reduces = op.name == "tt.reduce";
  // The front end takes a scalar out of a tile in this way.
  if (reduces && tiles.size() == 1 && op.body().ops.size() == 1 &&
      typeOf(tiles[0]).elements() == 1)
    return {reshape(tiles[0], resultType(op).shape)};

  Block combiner;
  for (auto [index, argument] : llvm::enumerate(op.body().arguments))
    combiner.arguments.push_back(
        program.addValue(typeOf(tiles[index % tiles.size()]).withShape({}),
                         module.values[argument].name));
  auto fill = [&] {
    llvm::SaveAndRestore entered(isInCombiner, true);
    combiner.yields =
        signedAsResults(translateBlock(op.body(), combiner.arguments), op);
  };
  inside(combiner, fill, /*isIsolated=*/true);

  std::optional<OpKind> known =
      reduces ? recogniseCombiner(combiner) : std::nullopt;
  if (known && tiles.size() == 1)
    return {emit(*known, tiles, attributes)};
  if (known && uses[op.results[0]] == 0 &&
      countsAlong(tiles[1], attributes.axis))
    return {tiles[0], emit(*known, {tiles[0]}, attributes)};
  Op general = makeOp(program, reduces ? OpKind::Reduce : OpKind::Scan, tiles,
                      attributes);
  general.regions.push_back(std::move(combiner));
  return append(std::move(general));
}

} // namespace tilefuzz::harness::ttir
