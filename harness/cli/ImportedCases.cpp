// Translates IR, makes up its inputs, and keeps the IR as the case's original.

#include "harness/cli/ImportedCases.h"

#include "harness/cli/Console.h"
#include "harness/ttir/Import.h"
#include "harness/ttir/Original.h"
#include "program/TextFile.h"
#include "program/Typing.h"
#include "reports/Text.h"

#include <fmt/format.h>

namespace fs = std::filesystem;

namespace tilefuzz::harness {

using program::Argument;

ImportedCase importCase(ttir::IrFile &file,
                        const std::vector<std::string> &scalars) {
  const ttir::ir::Module &module = file.module;
  try {
    checkLaunch(file.launch);
  } catch (const program::TypeError &error) {
    throw InputError(fmt::format(
        "{}: {}; --grid, --warps, --stages and --ctas change the launch",
        module.file, error.what()));
  }
  auto [program, notes] = ttir::importKernel(module, {file.launch});
  ttir::MadeInputs made = ttir::makeInputs(program, module, scalars);
  made.notes.insert(made.notes.begin(), notes.begin(), notes.end());
  program.description = reports::oneLine(fmt::format(
      "The kernel {} of {}.", module.entry()->word("sym_name").str(),
      fs::path(module.file).filename().string()));

  program::Source original = ttir::sourceOf(file.tool, module, file.text);
  original.settings = file.settings;
  for (auto [index, parameter] : llvm::enumerate(program.parameters))
    original.arguments.push_back({program.isBuffer(parameter)
                                      ? Argument::Kind::Buffer
                                      : Argument::Kind::Scalar,
                                  uint32_t(index)});
  ttir::markDescriptors(module, original.arguments);
  if (auto misfit = ttir::findMisfit(module, program, original.arguments))
    made.notes.push_back(
        fmt::format("{}: its translation is compiled in its place, since {}",
                    module.file, *misfit));
  else
    setOriginal(program, std::move(original));
  return {std::move(made), std::move(program)};
}

static NamedCase importCached(ttir::IrFile &file) {
  NamedCase named{file.module.file};
  try {
    ImportedCase imported = importCase(file, {});
    if (!imported.undefined)
      return {named.name, std::move(imported.program)};
    named.obstacle =
        "no guess at its inputs suits it; 'tilefuzz capture' saves "
        "the real ones";
  } catch (const InputError &error) {
    named.obstacle = error.what();
  }
  named.program = file.cases().back();
  return named;
}

std::vector<NamedCase> importCache(const std::vector<fs::path> &files,
                                   const Arguments &arguments) {
  std::vector<NamedCase> cases;
  std::optional<ttir::IrTool> tool;
  Progress progress;
  for (const fs::path &path : files) {
    progress.update(
        fmt::format("importing {} of {}", cases.size() + 1, files.size()));
    try {
      auto file = ttir::IrFile::load(path, arguments.rigChoice().target,
                                     arguments.launch,
                                     std::exchange(tool, std::nullopt));
      cases.push_back(importCached(file));
      tool.emplace(std::move(file.tool));
    } catch (const InputError &error) {
      // A cache often has the kernels of several releases.
      cases.push_back({path,
                       {.source = {{"ttir", validText(readFile(path))}}},
                       error.what()});
    }
  }
  return cases;
}

} // namespace tilefuzz::harness
