// Reducers of what is left when no op can go.

#include "harness/reduce/ir/Reducers.h"
#include "harness/ttir/IrTool.h"
#include "harness/ttir/ir/Generic.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/StringExtras.h>

namespace tilefuzz::harness::ttir {

using llvm::StringRef;

Edits dropArguments(const IrKernel &kernel) {
  std::vector<int> uses = countUses(kernel.module);
  std::vector<size_t> unused;
  for (auto [index, argument] :
       llvm::enumerate(kernel.module.entry()->body().arguments))
    if (uses[argument] == 0)
      unused.insert(unused.begin(), index);
  Edits edits = {[unused](IrKernel &copy) {
    for (size_t index : unused)
      dropArgument(copy.module, index);
  }};
  for (size_t index : unused)
    edits.emplace_back(
        [index](IrKernel &copy) { dropArgument(copy.module, index); });
  return edits;
}

Edits dropMasks(const IrKernel &kernel) {
  static const std::map<std::string, size_t> required = {
      {"tt.load", 1}, {"tt.store", 2}, {"tt.atomic_rmw", 2}};
  Edits edits;
  for (const Site &site : sitesOf(kernel.module)) {
    auto row = required.find(site.op->name);
    if (row == required.end())
      continue;
    for (size_t kept = row->second; kept < site.op->operands.size(); ++kept)
      edits.emplace_back([number = site.number, kept](IrKernel &copy) {
        ir::Op &op = Cursor(copy.module, number).op();
        op.operands.resize(kept);
        if (op.name == "tt.load")
          op.properties["operandSegmentSizes"] =
              fmt::format("array<i32: 1, {}, 0>", kept - 1);
      });
  }
  return edits;
}

/// The properties that may be absent, beside all attributes.
static bool isOptional(StringRef property) {
  return llvm::is_contained({"arg_attrs", "boundaryCheck", "padding", "cache",
                             "evict", "allow_reorder", "efficient_layout"},
                            property);
}

static Edit dropFromArgument(size_t index) {
  return [index](IrKernel &copy) {
    std::string &list = copy.module.entry()->properties["arg_attrs"];
    std::vector<StringRef> items = ir::itemsOf(list);
    items[index] = "{}";
    list = "[" + llvm::join(items, ", ") + "]";
  };
}

/// Each from all the ops that have it, and then from one at a time.
Edits dropAttributes(const IrKernel &kernel) {
  std::map<std::string, std::vector<int>> holders;
  int number = 0;
  walk(kernel.module.root, [&](const ir::Op &op) {
    for (const auto &entry : op.properties)
      if (isOptional(entry.first))
        holders[entry.first].push_back(number);
    // The module's say which IR it is.
    for (const auto &entry : op.attributes)
      if (number > 0)
        holders[entry.first].push_back(number);
    ++number;
  });
  auto drop = [](const std::string &key, const std::vector<int> &from) {
    return [key, from](IrKernel &copy) {
      int at = 0;
      walk(copy.module.root, [&](ir::Op &op) {
        if (llvm::is_contained(from, at++) && !op.attributes.erase(key))
          op.properties.erase(key);
      });
    };
  };
  Edits edits;
  for (const auto &[key, all] : holders) {
    edits.emplace_back(drop(key, all));
    for (int one : all)
      edits.emplace_back(drop(key, {one}));
  }
  StringRef list = kernel.module.entry()->find("arg_attrs").value_or("[]");
  for (size_t index = 0; index < ir::itemsOf(list).size(); ++index)
    edits.push_back(dropFromArgument(index));
  return edits;
}

/// Halves `extent` in every shape in the text, as in `tensor<64x16xf32>`.
static void halveIn(std::string &text, int64_t extent) {
  const std::string whole = fmt::format("{}x", extent);
  for (size_t at = 1; (at = text.find(whole, at)) != std::string::npos; ++at)
    if (text[at - 1] == '<' || text[at - 1] == 'x')
      text.replace(at, whole.size(), fmt::format("{}x", extent / 2));
}

static void halve(ir::Module &module, int64_t extent) {
  for (ir::Value &value : module.values)
    halveIn(value.type, extent);
  walk(module.root, [&](ir::Op &op) {
    for (auto &property : op.properties)
      halveIn(property.second, extent);
    if (op.name == "tt.make_range")
      op.properties["end"] = fmt::format(
          "{} : i32", op.number("start").value_or(0) +
                          ir::Shaped(module.typeOf(op.results[0])).shape[0]);
  });
}

/// A dot stays of a size that `tl.dot` takes, on which the passes rely.
static int64_t leastExtent(const ir::Module &module) {
  int64_t least = 1;
  walk(module.root, [&](const ir::Op &op) {
    if (!StringRef(op.name).contains("dot") || op.operands.empty())
      return;
    const std::string element =
        ir::Shaped(module.typeOf(op.operands[0])).element;
    bool isByte = element == "i8" || StringRef(element).contains("f8");
    least = std::max<int64_t>(least, isByte ? 32 : 16);
  });
  return least;
}

Edits halveExtents(const IrKernel &kernel) {
  const int64_t least = leastExtent(kernel.module);
  std::set<int64_t> extents;
  for (const Site &site : sitesOf(kernel.module))
    for (ir::ValueId result : site.op->results)
      for (int64_t extent : ir::Shaped(kernel.module.typeOf(result)).shape)
        if (extent > least)
          extents.insert(extent);
  Edits edits;
  for (int64_t extent : llvm::reverse(extents))
    edits.emplace_back(
        [extent](IrKernel &copy) { halve(copy.module, extent); });
  return edits;
}

/// TritonGPU IR has the warps and the CTAs in its layouts.
Edits simplifyLaunch(const IrKernel &kernel) {
  Edits edits = {[](IrKernel &copy) { copy.launch.stages = 1; }};
  if (!isGpuIr(kernel.module))
    edits.insert(edits.end(), {[](IrKernel &copy) { copy.launch.ctas = 1; },
                               [](IrKernel &copy) { copy.launch.warps = 4; }});
  return edits;
}

} // namespace tilefuzz::harness::ttir
