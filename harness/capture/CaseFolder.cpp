// Imports a launch, fits it, and finds its files a name.

#include "harness/capture/CaseFolder.h"

#include "harness/capture/Binding.h"
#include "harness/capture/Fit.h"
#include "harness/targets/triton/OwnIr.h"
#include "harness/ttir/Import.h"
#include "harness/ttir/Original.h"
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
  static const llvm::Regex place("^([0-9]+:)* ");
  return reports::oneLine(message.consume_front(record.name + ":")
                              ? place.sub("", message)
                              : message.str());
}

/// Triton puts a hint on the op that made its value, which may be lines
/// earlier.
static int lineOfHint(const std::vector<std::string> &lines, int first) {
  static constexpr size_t farthest = 20;
  static const llvm::Regex call("(multiple_of|max_contiguous) *\\(");
  for (size_t line = first;
       line >= 1 && line <= std::min(lines.size(), first + farthest); ++line)
    if (call.match(lines[line - 1]))
      return int(line);
  return first;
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
    if (op.kind == OpKind::Hint)
      origin.line = lineOfHint(lines, origin.line);
    if (origin.line >= 1 && origin.line <= lines.size())
      origin.text = lines[origin.line - 1];
    origin.file = shortened(origin.file);
    op.location.origin = std::make_shared<Origin>(std::move(origin));
  });
}

ttir::IrTool &CaseFolder::readerFor(const Record &record) {
  std::string spec = "triton:" + (python.empty() ? record.python : python);
  return readers.try_emplace(spec, TargetChoice{spec, record.arch})
      .first->second;
}

Program CaseFolder::import(const Record &record, const ttir::ir::Module &module,
                           Source source, Saved &saved) {
  ttir::ImportOptions options{record.launch};
  for (const Argument &argument : record.arguments)
    options.dtypes.push_back(argument.dtype);
  ttir::Imported imported = ttir::importKernel(module, options);
  quoteSources(imported.program);

  Fitted fitted = fit(std::move(imported.program), record, programs);
  if (fitted.undefined && record.isStale)
    throw InputError(
        "an earlier launch, which did not run, left its inputs unwritten");
  for (const std::string &note : imported.notes)
    saved.notes.push_back(withoutPlace(note, record));
  llvm::append_range(saved.notes, fitted.notes);
  saved.undefined = fitted.undefined;
  // Such a line is one of the IR, which the user never sees.
  if (saved.undefined)
    saved.undefined->message =
        llvm::Regex("on line [0-9]+")
            .sub("by another op", saved.undefined->message);

  source.arguments = fitted.arguments;
  ttir::markDescriptors(module, source.arguments);
  source.text = triton::forCutGrid(source.text, record.launch.grid,
                                   fitted.cut.kept, fitted.cut.keepsEnds);
  if (auto misfit = ttir::findMisfit(module, fitted.program, source.arguments))
    saved.notes.push_back("its translation is compiled in its place, since " +
                          *misfit);
  else
    setOriginal(fitted.program, std::move(source));
  return std::move(fitted.program);
}

std::optional<Program> CaseFolder::caseOf(const Record &record, Saved &saved) {
  auto addObstacle = [&](const std::string &text) {
    saved.obstacle +=
        (saved.obstacle.empty() ? "" : "; ") + withoutPlace(text, record);
  };
  try {
    if (record.onlyCompiles)
      throw InputError("it was only compiled, so it has no arguments");
    ttir::IrTool &reader = readerFor(record);
    ttir::ir::Module module = reader.read(record.ir, record.name);
    Source source = ttir::sourceOf(reader, module, record.ir);
    source.settings = record.settings;
    try {
      return import(record, module, source, saved);
    } catch (const InputError &error) {
      addObstacle(error.what());
    }
    // On inputs that are not its own, a fault would say nothing.
    if (!record.isStale)
      return bindSource(std::move(source), module, record);
  } catch (const InputError &error) {
    addObstacle(error.what());
  } catch (const EnvironmentError &error) {
    // The command's run is over, so its IR at least must be kept.
    addObstacle(fmt::format("name a Python that can read it with --python: {}",
                            error.what()));
  }
  return std::nullopt;
}

fs::path saveUnderFreeName(const fs::path &folder, std::string name,
                           const std::map<std::string, std::string> &files) {
  static constexpr size_t longest = 100;
  name = name.empty() ? "kernel" : name.substr(0, longest);
  std::ranges::replace_if(name, [](char c) { return !llvm::isAlnum(c); }, '_');
  std::string stem = folder / name;
  auto isTaken = [&](const char *extension) {
    std::error_code ignored;
    auto own = files.find(extension);
    return fs::exists(stem + extension, ignored) &&
           (own == files.end() || readFile(stem + extension) != own->second);
  };
  for (int count = 2;
       llvm::any_of(std::array{".tile", ".ttir", ".repro.py"}, isTaken);
       ++count)
    stem = folder / fmt::format("{}-{}", name, count);
  for (const auto &[extension, text] : files)
    writeFile(stem + extension, text);
  return stem;
}

Saved CaseFolder::save(const Record &record) {
  Saved saved{.kernel = record.name,
              .caller = shortened(record.caller),
              .label = record.label,
              .failure = record.failure,
              .isRefused = record.isRefused,
              .incident = record.incident,
              .notes = record.notes};
  if (record.isRefused)
    return saved;
  std::map<std::string, std::string> files;
  if (record.ir.empty()) {
    if (!record.script.empty())
      saved.script = saveUnderFreeName(
          root, record.name, {{".repro.py", record.script}}) += ".repro.py";
    return saved;
  }
  std::optional<Program> program = caseOf(record, saved);
  if (program) {
    program->description = reports::oneLine(
        fmt::format("{}, as launched at {}.", record.name, saved.caller));
    for (const std::string &note : saved.notes)
      program->description += "\nNote: " + reports::oneLine(note) + ".";
    files[".tile"] = print(*program, Tensors::Beside);
    for (const auto &[name, bytes] : tensorFiles(*program))
      writeFile(root / name, llvm::toStringRef(bytes));
  }
  if (!saved.obstacle.empty() || !record.failure.empty())
    files[".ttir"] = triton::printIrFile(
        {.launch = record.launch,
         .source = {{.text = record.ir, .settings = record.settings}}},
        record.arch);
  std::string stem = saveUnderFreeName(root, record.name, files);
  if (program)
    saved.tile = stem + ".tile";
  if (files.contains(".ttir"))
    saved.ttir = stem + ".ttir";
  return saved;
}

} // namespace tilefuzz::harness::capture
