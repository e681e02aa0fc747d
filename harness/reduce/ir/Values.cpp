// Reducers that cut the graph at a value: what uses it goes, or what makes it.

#include "harness/reduce/ir/Reducers.h"
#include "harness/ttir/ir/Edits.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::harness::ttir {

using ir::ValueId;

namespace {

bool isNumber(const ir::Shaped &type) { return !type.element.starts_with("!"); }

/// A new argument of the kernel, spread over a tile if the type is one.
ValueId fromArgument(Cursor &cursor, const std::string &type) {
  const ir::Shaped shaped(type);
  ValueId argument = addArgument(cursor.module, shaped.element);
  return shaped.shape.empty() ? argument
                              : cursor.insert({"tt.splat", {argument}}, type);
}

ValueId pointersTo(Cursor &cursor, const std::string &type) {
  const ir::Shaped shaped(type);
  return fromArgument(cursor,
                      shaped.with(fmt::format("!tt.ptr<{}>", shaped.element)));
}

ValueId fromMemory(Cursor &cursor, const std::string &type) {
  return cursor.insert(
      {.name = "tt.load",
       .operands = {pointersTo(cursor, type)},
       .properties = {{"operandSegmentSizes", "array<i32: 1, 0, 0>"}}},
      type);
}

ValueId fromConstant(Cursor &cursor, const std::string &type) {
  const ir::Shaped shaped(type);
  std::string zero = shaped.element.starts_with("i") ? "0" : "0.0";
  if (!shaped.shape.empty())
    zero = fmt::format("dense<{}>", zero);
  return cursor.insert({.name = "arith.constant",
                        .properties = {{"value", zero + " : " + type}}},
                       type);
}

using Source = ValueId (*)(Cursor &, const std::string &);

/// A compiler folds constants, and sees through splats, but not through loads.
std::vector<Source> sourcesFor(const ir::Shaped &type, bool isInKernel) {
  std::vector<Source> sources;
  if (isNumber(type))
    sources.push_back(fromConstant);
  if (isInKernel)
    sources.push_back(fromArgument);
  if (isInKernel && isNumber(type) && type.element != "i1")
    sources.push_back(fromMemory);
  return sources;
}

/// The op's results, and the arguments of a loop's body.
ir::Values valuesOf(const ir::Op &op) {
  ir::Values values = op.results;
  if (op.name == "scf.for")
    llvm::append_range(values, op.body().arguments);
  return values;
}

/// Stores the op's result, in place of all that follows it in its block.
void storeInstead(ir::Module &module, int number, ValueId value) {
  Cursor cursor(module, number);
  ++cursor.index;
  ValueId pointers = pointersTo(cursor, std::string(module.typeOf(value)));
  cursor.insert({"tt.store", {pointers, value}});
  std::vector<ir::Op> &ops = cursor.block->ops;
  ops.erase(ops.begin() + cursor.index, ops.end() - 1);
  // What a loop or a branch yields may have gone with them.
  ir::Values yielded = ops.back().operands;
  const std::vector<const ir::Op *> defining = definitions(module);
  ir::Values arguments;
  walkBlocks(module.root, [&](const ir::Block &block) {
    llvm::append_range(arguments, block.arguments);
  });
  for (ValueId &each : yielded) {
    if (defining[each] || llvm::is_contained(arguments, each))
      continue;
    Source source = sourcesFor(ir::Shaped(module.typeOf(each)), true).front();
    each = source(cursor, std::string(module.typeOf(each)));
  }
  ops.back().operands = yielded;
}

} // namespace

Edits storeEarly(const IrKernel &kernel) {
  const ir::Module &module = kernel.module;
  Edits edits;
  for (const Site &site : sitesOf(module))
    for (ValueId result : site.op->results)
      if (site.function == module.entry() && isCounted(*site.op) &&
          isNumber(ir::Shaped(module.typeOf(result))) &&
          ir::Shaped(module.typeOf(result)).element != "i1")
        edits.emplace_back([number = site.number, result](IrKernel &copy) {
          storeInstead(copy.module, number, result);
        });
  return edits;
}

/// From the end, where one cut removes the most.
Edits replaceValues(const IrKernel &kernel) {
  const ir::Module &module = kernel.module;
  Edits edits;
  for (const Site &site : sitesFromEnd(module))
    for (ValueId value : valuesOf(*site.op))
      for (Source source : sourcesFor(ir::Shaped(module.typeOf(value)),
                                      site.function == module.entry()))
        edits.emplace_back([number = site.number, value,
                            source](IrKernel &copy) {
          Cursor cursor(copy.module, number);
          ValueId made = source(cursor, std::string(copy.module.typeOf(value)));
          replaceUses(*cursor.function, value, made);
        });
  return edits;
}

/// The op's own operands, and then the first and the latest value of the type.
Edits reuseValues(const IrKernel &kernel) {
  const ir::Module &module = kernel.module;
  Edits edits;
  auto offer = [&](ValueId value, ValueId other) {
    if (value != other && module.typeOf(value) == module.typeOf(other))
      edits.emplace_back(
          [=](IrKernel &copy) { replaceUses(copy.module.root, value, other); });
  };
  for (const Site &site : sitesFromEnd(module))
    for (ValueId value : valuesOf(*site.op)) {
      for (ValueId operand : site.op->operands)
        offer(value, operand);
      auto alike = llvm::to_vector(
          llvm::make_filter_range(site.visible, [&](ValueId other) {
            return module.typeOf(other) == module.typeOf(value);
          }));
      if (!alike.empty()) {
        offer(value, alike.front());
        offer(value, alike.back());
      }
    }
  const ir::Values &arguments = module.entry()->body().arguments;
  for (auto [index, argument] : llvm::enumerate(arguments))
    for (ValueId earlier : llvm::ArrayRef(arguments).take_front(index))
      offer(argument, earlier);
  return edits;
}

} // namespace tilefuzz::harness::ttir
