// Brings a module into the plain form that the translator takes.

#include "harness/ttir/Import.h"

#include "harness/ttir/Idioms.h"
#include "harness/ttir/IrTool.h"
#include "harness/ttir/Translator.h"
#include "harness/ttir/ir/Edits.h"

#include <fmt/format.h>

namespace tilefuzz::harness::ttir {

/// Drops the ops that change no output of a defined program.
static std::vector<std::string> dropBystanders(ir::Module &module) {
  static const std::map<std::string, std::string> kinds = {
      {"tt.assert", "assertions"}, {"tt.print", "prints"}};
  std::set<std::string> notes;
  walkBlocks(module.root, [&](ir::Block &block) {
    std::erase_if(block.ops, [&](const ir::Op &op) {
      auto kind = kinds.find(op.name);
      if (kind != kinds.end())
        notes.insert(
            fmt::format("{}: its {} are dropped", module.file, kind->second));
      return kind != kinds.end();
    });
  });
  return {notes.begin(), notes.end()};
}

Imported importKernel(const ir::Module &module, const ImportOptions &options) {
  if (isGpuIr(module))
    throw OutsideLanguage(fmt::format(
        "{}: it is TritonGPU IR, whose layouts are outside the tile language",
        module.file));
  std::optional<ir::Module> flat = flatten(module);
  if (!flat)
    throw OutsideLanguage(fmt::format(
        "{}:{}: the kernel's calls or branches form a cycle, or are "
        "too many to inline",
        module.file, module.entry()->location.line));
  std::vector<std::string> dropped = dropBystanders(*flat);
  recogniseFlips(*flat);
  sweep(*flat);
  Imported imported = Translator(*flat, options).run();
  llvm::append_range(imported.notes, dropped);
  return imported;
}

} // namespace tilefuzz::harness::ttir
