// `tilefuzz import`.

#include "harness/ttir/Import.h"

#include "harness/capture/CaseFolder.h"
#include "harness/cli/Commands.h"
#include "harness/cli/Console.h"
#include "harness/cli/ImportedCases.h"
#include "harness/ttir/Cache.h"
#include "program/Text.h"
#include "reports/Text.h"

#include <fmt/format.h>

namespace fs = std::filesystem;

namespace tilefuzz::harness {

static ExitStatus importFolder(const Arguments &arguments) {
  const std::string &folder = arguments.paths.at(0);
  std::vector<fs::path> files = ttir::findCached(folder);
  if (files.empty())
    throw InputError(
        fmt::format("{} holds no kernel that Triton has cached", folder));
  if (!arguments.scalars.empty())
    throw InputError("--scalar is for one file, and not for a folder");
  fs::path out =
      arguments.output.empty() ? "tilefuzz-import" : arguments.output;
  ExitStatus status = ExitStatus::Clean;
  for (const auto &[name, program, obstacle] : importCache(files, arguments)) {
    // `check` would take a bare source for a case that need only compile.
    if (!obstacle.empty()) {
      showNotices({fmt::format("{} is left out: {}", name,
                               reports::oneLine(obstacle))});
      status = ExitStatus::BadEnvironment;
      continue;
    }
    fs::path file = capture::saveUnderFreeName(out, fs::path(name).stem(),
                                               {{".tile", print(program)}});
    emitResult(fmt::format("{}.tile: {}\n", file.string(), name));
  }
  return status;
}

static ImportedCase translate(ttir::IrFile &raw, const Arguments &arguments) {
  try {
    return importCase(raw, arguments.scalars);
  } catch (const ttir::OutsideLanguage &error) {
    throw InputError(
        fmt::format("{}\nIf it crashes or hangs Triton, 'tilefuzz "
                    "minimize' still reduces the file as it stands",
                    error.what()));
  }
}

ExitStatus importCommand(const Arguments &arguments) {
  const std::string &file = arguments.paths.at(0);
  if (std::error_code ignored; fs::is_directory(file, ignored))
    return importFolder(arguments);
  auto raw =
      ttir::IrFile::load(file, arguments.rigChoice().target, arguments.launch);
  ImportedCase made = translate(raw, arguments);
  showNotices(made.notes);
  emitResult(print(made.program), arguments.output);
  if (!made.undefined)
    return ExitStatus::Clean;
  const program::Location &place = made.undefined->location;
  throw InputError(fmt::format(
      "{}:{}: {}{}\nThe case was written, but it is undefined on its inputs. "
      "Give others with --scalar and --grid, or edit its recipes",
      file, place.line, made.undefined->message,
      place.origin ? fmt::format(" (from {})", toString(*place.origin)) : ""));
}

} // namespace tilefuzz::harness
