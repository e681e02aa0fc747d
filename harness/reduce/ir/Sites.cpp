// Finds the ops that reducers edit, and changes the kernel's arguments.

#include "harness/reduce/ir/Reducers.h"
#include "harness/ttir/ir/Generic.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tilefuzz::harness::ttir {

static void collect(const ir::Op &parent, Site site, std::vector<Site> &sites) {
  const size_t outer = site.visible.size();
  for (const ir::Region &region : parent.regions) {
    site.visible.resize(outer);
    for (const ir::Block &block : region) {
      // Only the first block is sure to have run before the others.
      size_t sure = site.visible.size();
      llvm::append_range(site.visible, block.arguments);
      for (const ir::Op &op : block.ops) {
        site.number = static_cast<int>(sites.size());
        site.op = &op;
        sites.push_back(site);
        if (!op.regions.empty())
          collect(op, site, sites);
        llvm::append_range(site.visible, op.results);
      }
      if (&block != &region.front())
        site.visible.resize(sure);
    }
  }
}

std::vector<Site> sitesOf(const ir::Module &module) {
  std::vector<Site> sites;
  for (const ir::Op &function : module.root.body().ops)
    collect(function, {.function = &function}, sites);
  return sites;
}

std::vector<Site> sitesFromEnd(const ir::Module &module) {
  std::vector<Site> sites = sitesOf(module);
  std::ranges::reverse(sites);
  return sites;
}

/// Counts `remaining` down, in the order of `collect`.
static bool seek(ir::Op &parent, int &remaining, Cursor &cursor) {
  for (ir::Region &region : parent.regions)
    for (ir::Block &block : region)
      for (size_t index = 0; index < block.ops.size(); ++index) {
        cursor.block = &block;
        cursor.index = index;
        --remaining;
        if (remaining < 0 || seek(block.ops[index], remaining, cursor))
          return true;
      }
  return false;
}

Cursor::Cursor(ir::Module &module, int number) : module(module) {
  function = &*llvm::find_if(module.root.body().ops, [&](ir::Op &each) {
    return seek(each, number, *this);
  });
}

ir::ValueId Cursor::insert(ir::Op op, const std::string &resultType) {
  ir::ValueId result = 0;
  if (!resultType.empty())
    op.results = {result = module.addValue(resultType)};
  block->ops.insert(block->ops.begin() + index++, std::move(op));
  return result;
}

/// `change` gets the attributes of each argument as they were.
static void
restate(ir::Module &module,
        llvm::function_ref<void(std::vector<std::string> &)> change) {
  ir::Op &kernel = *module.entry();
  std::vector<std::string> attributes, types;
  for (llvm::StringRef item :
       ir::itemsOf(kernel.find("arg_attrs").value_or("[]")))
    attributes.emplace_back(item);
  attributes.resize(kernel.body().arguments.size(), "{}");
  change(attributes);
  for (ir::ValueId argument : kernel.body().arguments)
    types.push_back(module.typeOf(argument));
  std::string &type = kernel.properties["function_type"];
  type = fmt::format("({}){}", fmt::join(types, ", "),
                     type.substr(ir::balancedLength(type, " ")));
  kernel.properties["arg_attrs"] =
      fmt::format("[{}]", fmt::join(attributes, ", "));
}

ir::ValueId addArgument(ir::Module &module, const std::string &type) {
  ir::ValueId argument = module.addValue(type);
  restate(module, [&](std::vector<std::string> &attributes) {
    module.entry()->body().arguments.push_back(argument);
    attributes.emplace_back("{}");
  });
  return argument;
}

void dropArgument(ir::Module &module, size_t index) {
  restate(module, [&](std::vector<std::string> &attributes) {
    ir::Values &arguments = module.entry()->body().arguments;
    arguments.erase(arguments.begin() + index);
    attributes.erase(attributes.begin() + index);
  });
}

} // namespace tilefuzz::harness::ttir
