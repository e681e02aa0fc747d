// Crossover: one program's value flows into another's.

#include "generator/mutations/Mutations.h"

namespace tilefuzz::generator {

static void copyParameters(Program &host, const Program &donor,
                           Renaming &renaming) {
  size_t sets = host.inputSets();
  for (Parameter parameter : donor.parameters) {
    const Value &value = donor.values[parameter.value];
    parameter.value = renaming[parameter.value] =
        host.addValue(value.type, value.name);
    std::vector<Recipe> recipes;
    recipes.reserve(sets);
    for (size_t set = 0; set < sets; ++set)
      recipes.push_back(parameter.recipes[set % parameter.recipes.size()]);
    parameter.recipes = std::move(recipes);
    host.parameters.push_back(std::move(parameter));
  }
}

static void renumber(Block &block, llvm::function_ref<void(ValueId &)> visit) {
  llvm::for_each(block.arguments, visit);
  for (Op &op : block.ops) {
    llvm::for_each(op.operands, visit);
    llvm::for_each(op.results, visit);
    for (Block &region : op.regions)
      renumber(region, visit);
  }
  llvm::for_each(block.yields, visit);
}

/// The donor's kernel on values of the host, without its stores. Its buffers
/// fit its own grid, so in a wider one the program ids wrap around.
static Block copyKernel(Program &host, const Program &donor,
                        Renaming &renaming) {
  Block body = donor.body;
  renumber(body, [&](ValueId &value) {
    auto [entry, isNew] = renaming.try_emplace(value);
    if (isNew)
      entry->second =
          host.addValue(donor.typeOf(value), donor.values[value].name);
    value = entry->second;
  });
  rewriteOps(body, [&](Op &op, std::vector<Op> &before) {
    if (op.kind != OpKind::ProgramId)
      return !writesMemory(op);
    uint32_t extent = donor.launch.grid[op.attributes.axis];
    if (extent < host.launch.grid[op.attributes.axis]) {
      Builder builder(host, before);
      op.operands = {builder.emit(OpKind::ProgramId, {}, op.attributes),
                     builder.index(static_cast<int32_t>(extent))};
      op.kind = OpKind::Rem;
      op.attributes = {};
    }
    return true;
  });
  return body;
}

/// `value` with the elements of `shape`: it is repeated, or folded by `max`.
static ValueId resize(Program &program, Builder &builder, ValueId value,
                      const Shape &shape) {
  auto reshape = [&](const Shape &wanted) {
    Type type = program.typeOf(value).withShape(wanted);
    if (type != program.typeOf(value))
      value = builder.emit(OpKind::Reshape, {value}, {}, type);
  };
  if (program.typeOf(value).isScalar())
    return builder.spread(value, shape);
  int64_t has = program.typeOf(value).elements();
  int64_t needs = elementCount(shape);
  if (has < needs) {
    reshape({1, has});
    value = builder.spread(value, {needs / has, has});
  } else if (has > needs || shape.empty()) {
    reshape(shape.empty() ? Shape{has} : Shape{has / needs, needs});
    value = builder.emit(OpKind::ReduceMax, {value});
  }
  reshape(shape);
  return value;
}

/// One that the donor computes outside its regions. Most often it has the shape
/// of `wanted`, so that the layouts of the two programs meet.
static ValueId pickScion(Site &site, const Program &donor, const Type &wanted) {
  Graph graph(donor);
  Values values;
  for (const Op &op : donor.body.ops)
    for (ValueId result : op.results)
      if (graph.isCounted(result) && donor.typeOf(result).isNumber())
        values.push_back(result);
  auto fits = [&](ValueId value) {
    return donor.typeOf(value).shape == wanted.shape;
  };
  bool mustFit = llvm::any_of(values, fits) && site.dice.chance(0.8);
  return site.pickIf(values,
                     [&](ValueId value) { return !mustFit || fits(value); });
}

void graft(Site &site, const Program &donor) {
  using enum OpKind;
  Program &program = site.program;
  ValueId stock =
      site.pickValue([](const Type &type) { return type.dtype != DType::I1; });
  const Type &type = site.before.typeOf(stock);
  ValueId scion = pickScion(site, donor, type);

  Renaming renaming;
  copyParameters(program, donor, renaming);
  Block kernel = copyKernel(program, donor, renaming);
  program.body.ops.insert(program.body.ops.begin(), kernel.ops.begin(),
                          kernel.ops.end());
  bool replaces =
      !dtypes::numbers.contains(type.dtype) || site.dice.chance(0.3);
  interpose(site, stock, [&](Builder &builder) {
    ValueId fitted = builder.cast(
        resize(program, builder, renamed(renaming, scion), type.shape),
        type.dtype);
    return replaces ? fitted
                    : builder.emit(site.dice.pick({Add, Sub, Mul, Max}),
                                   {stock, fitted});
  });
}

} // namespace tilefuzz::generator
