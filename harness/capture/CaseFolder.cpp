// Imports a launch, fits it, and finds its files a name.

#include "harness/capture/CaseFolder.h"

#include "harness/capture/Fit.h"
#include "harness/targets/triton/Printers.h"
#include "harness/ttir/Import.h"
#include "harness/workers/Files.h"
#include "program/Error.h"
#include "program/Text.h"
#include "reports/Text.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <fstream>

namespace fs = std::filesystem;

namespace tilefuzz::harness::capture {

using namespace program;

/// From the current folder, if it lies beneath that.
static std::string shortened(const std::string &path) {
  llvm::StringRef rest = path;
  std::error_code ignored;
  rest.consume_front((fs::current_path(ignored) / "").string());
  return rest.str();
}

/// The importer's messages open with a place in the IR, which the user has not
/// seen.
static std::string withoutPlace(llvm::StringRef message, const Record &record) {
  if (message.consume_front(record.name + ":"))
    message = message.ltrim("0123456789: ");
  return reports::oneLine(message);
}

void CaseFolder::quoteSources(Program &program) {
  walk(program.body, [&](Op &op) {
    if (!op.location.origin)
      return;
    Origin origin = *op.location.origin;
    auto [entry, isNew] = sources.try_emplace(origin.file);
    std::vector<std::string> &lines = entry->second;
    std::error_code ignored;
    if (isNew && fs::is_regular_file(origin.file, ignored)) {
      std::ifstream file(origin.file);
      for (std::string line; std::getline(file, line);)
        lines.push_back(reports::oneLine(line));
    }
    if (origin.line >= 1 && origin.line <= lines.size())
      origin.text = lines[origin.line - 1];
    origin.file = shortened(origin.file);
    op.location.origin = std::make_shared<Origin>(std::move(origin));
  });
}

ttir::ir::Module CaseFolder::read(const Record &record) {
  std::string spec = "triton:" + (python.empty() ? record.python : python);
  try {
    return readers.try_emplace(spec, TargetChoice{spec, record.arch})
        .first->second.read(record.ttir, record.name);
  } catch (const EnvironmentError &error) {
    // The command's run is over, so its IR at least must be kept.
    throw InputError(fmt::format(
        "name a Python that can read it with --python: {}", error.what()));
  }
}

Program CaseFolder::import(const Record &record, Saved &saved) {
  if (record.onlyCompiles)
    throw InputError("it was only compiled, so it has no arguments");
  ttir::ImportOptions options{record.launch};
  for (const Argument &argument : record.arguments)
    options.dtypes.push_back(argument.dtype);
  ttir::Imported imported = ttir::importKernel(read(record), options);
  quoteSources(imported.program);

  Fitted fitted = fit(std::move(imported.program), record, programs);
  for (const std::string &note : imported.notes)
    saved.notes.push_back(withoutPlace(note, record));
  llvm::append_range(saved.notes, fitted.notes);
  saved.undefined = fitted.undefined;
  // Such a line is one of the IR, which the user never sees.
  if (saved.undefined)
    saved.undefined->message =
        llvm::Regex("on line [0-9]+")
            .sub("by another op", saved.undefined->message);
  fitted.program.description = reports::oneLine(
      fmt::format("{}, as launched at {}.", record.name, saved.caller));
  for (const std::string &note : saved.notes)
    fitted.program.description += "\nNote: " + reports::oneLine(note) + ".";
  return std::move(fitted.program);
}

/// The first name under which the folder has nothing else.
fs::path CaseFolder::stemFor(const std::string &kernel, const std::string &tile,
                             const std::string &ttir) const {
  static constexpr size_t longest = 100;
  std::string name = kernel.empty() ? "kernel" : kernel.substr(0, longest);
  std::ranges::replace_if(name, [](char c) { return !llvm::isAlnum(c); }, '_');
  auto isFree = [](const fs::path &file, const std::string &text) {
    std::error_code ignored;
    return !fs::exists(file, ignored) || readFile(file) == text;
  };
  fs::path stem = root / name;
  for (int count = 2; !isFree(stem.string() + ".tile", tile) ||
                      !isFree(stem.string() + ".ttir", ttir);
       ++count)
    stem = root / fmt::format("{}-{}", name, count);
  return stem;
}

Saved CaseFolder::save(const Record &record) {
  Saved saved{.kernel = record.name,
              .caller = shortened(record.caller),
              .failure = record.failure,
              .notes = record.notes};
  std::string tile, ttir;
  try {
    Program program = import(record, saved);
    tile = print(program, Tensors::Beside);
    for (const auto &[name, bytes] : tensorFiles(program))
      writeFile(root / name, llvm::toStringRef(bytes));
  } catch (const InputError &error) {
    saved.obstacle = withoutPlace(error.what(), record);
  }
  // A case is compiled from a reprint, which may not fail as the original did.
  if (tile.empty() || !record.failure.empty())
    ttir = triton::printLaunchComment(record.launch, record.arch) + record.ttir;
  std::string stem = stemFor(record.name, tile, ttir);
  if (!tile.empty())
    writeFile(saved.tile = stem + ".tile", tile);
  if (!ttir.empty())
    writeFile(saved.ttir = stem + ".ttir", ttir);
  return saved;
}

} // namespace tilefuzz::harness::capture
