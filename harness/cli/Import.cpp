// `tilefuzz import`.

#include "harness/ttir/Import.h"

#include "harness/cli/Commands.h"
#include "harness/cli/Console.h"
#include "harness/ttir/Inputs.h"
#include "harness/ttir/IrFile.h"
#include "program/Text.h"
#include "program/Typing.h"
#include "reports/Text.h"

#include <fmt/format.h>

namespace tilefuzz::harness {

static ttir::Imported translate(const ttir::IrFile &raw) {
  try {
    checkLaunch(raw.launch);
    return ttir::importKernel(raw.module, {raw.launch});
  } catch (const program::TypeError &error) {
    throw InputError(fmt::format("{}: {}; --grid, --warps, --stages and --ctas "
                                 "change the launch",
                                 raw.module.file, error.what()));
  } catch (const ttir::OutsideLanguage &error) {
    throw InputError(
        fmt::format("{}\nIf it crashes or hangs Triton, 'tilefuzz "
                    "minimize' still reduces the file as it stands",
                    error.what()));
  }
}

ExitStatus importCommand(const Arguments &arguments) {
  const auto raw = ttir::IrFile::load(
      arguments.paths.at(0), arguments.rigChoice().target, arguments.launch);
  const std::string &file = raw.module.file;
  auto [program, notes] = translate(raw);
  ttir::MadeInputs made =
      ttir::makeInputs(program, raw.module, arguments.scalars);
  llvm::append_range(notes, made.notes);
  showNotices(notes);
  program.description = reports::oneLine(fmt::format(
      "The kernel {} of {}.", raw.module.entry()->word("sym_name").str(),
      std::filesystem::path(file).filename().string()));
  emitResult(print(program), arguments.output);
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
