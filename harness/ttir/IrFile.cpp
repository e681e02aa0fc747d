// Settles a file's launch and architecture, and has Triton parse it.

#include "harness/ttir/IrFile.h"

#include "harness/targets/triton/OwnIr.h"
#include "harness/targets/triton/Refusals.h"
#include "harness/ttir/Cache.h"
#include "program/Text.h"
#include "program/TextFile.h"

#include <fmt/format.h>

namespace tilefuzz::harness::ttir {

bool holdsIr(const std::filesystem::path &file) {
  std::string extension = llvm::StringRef(file.extension().native()).lower();
  std::error_code ignored;
  return llvm::is_contained({".ttir", ".ttgir", ".mlir", ".source"},
                            extension) ||
         (extension != ".tile" &&
          std::filesystem::is_regular_file(file, ignored) &&
          llvm::StringRef(readText(file)).contains("tt.func "));
}

/// A case with a source stands for that.
static std::string readIr(const std::filesystem::path &file) {
  if (file.extension() != ".tile")
    return readText(file);
  program::Program stored = program::parseFile(file);
  if (!stored.source)
    stored.source = stored.original.value_or(program::Source());
  return triton::printIrFile(stored, {});
}

IrFile IrFile::load(const std::string &path, TargetChoice choice,
                    const program::Launch &given, std::optional<IrTool> warm) {
  std::string text = readIr(path);
  LaunchComment comment = readLaunchComment(text, path);
  auto [launch, arch, settings] = comment == LaunchComment()
                                      ? readCachedLaunch(path).value_or(comment)
                                      : comment;
  launch.grid = given.grid[0] ? given.grid : launch.grid;
  launch.warps = given.warps ? given.warps : launch.warps;
  launch.stages = given.stages ? given.stages : launch.stages;
  launch.ctas = given.ctas ? given.ctas : launch.ctas;

  const Dump dump(text);
  const std::string ir = dump.ir(path);
  for (Arch stated : {arch, triton::statedArch(ir), usualArch})
    choice.arch = choice.arch ? choice.arch : stated;
  if (choice.spec.empty())
    choice.spec = "triton";
  if (!llvm::isPowerOf2_32(launch.warps) || !llvm::isPowerOf2_32(launch.ctas))
    throw InputError(fmt::format(
        "{}: warps and CTAs must be powers of two, but are {} and {}", path,
        launch.warps, launch.ctas));
  if (launch.ctas > 1 && !choice.arch->hasClusters)
    throw InputError(fmt::format("{}: several CTAs need sm_90 or later", path));
  IrTool tool = warm ? std::move(*warm) : IrTool(choice);
  ir::Module module = tool.read(text, path);
  std::string marked = dump.markedIr(path);
  return {
      choice, std::move(tool),           std::move(module), launch, settings,
      text,   marked == ir ? "" : marked};
}

std::vector<program::Program> IrFile::cases() {
  std::optional<program::Program> plain = tool.caseOf(module, launch);
  if (!plain)
    throw EnvironmentError(fmt::format(
        "Triton cannot read back the generic form of {}", module.file));
  plain->source.value().settings = settings;
  std::vector<program::Program> all = {*plain};
  if (!marked.empty() && tool.accepts(marked))
    all.emplace_back(*plain).source.value().text = validText(marked);
  return all;
}

} // namespace tilefuzz::harness::ttir
