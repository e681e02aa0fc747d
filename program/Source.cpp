// Ties an original to its translation, and prints IR into a `.tile` file.

#include "program/Source.h"

#include "program/Text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

namespace tilefuzz::program {

static constexpr std::pair<std::string_view, bool Settings::*> switches[] = {
    {"fusion", &Settings::fuses},
    {"ftz", &Settings::flushes},
    {"debug", &Settings::debugs}};

bool Settings::read(std::string_view key, std::string_view value) {
  if (key == "maxnreg")
    return llvm::to_integer(value, registers, 10) && registers > 0;
  for (auto [name, field] : switches)
    if (key == name && (value == "on" || value == "off")) {
      this->*field = value == "on";
      return true;
    }
  return false;
}

std::string Settings::print() const {
  std::string text = registers ? fmt::format(" maxnreg({})", registers) : "";
  for (auto [name, field] : switches)
    if (this->*field != Settings().*field)
      text += fmt::format(" {}({})", name, this->*field ? "on" : "off");
  return text;
}

/// Of all that the IR may have been specialised for. Stored cases hold these,
/// so what goes into one must never change.
static std::string digestOf(const Program &program) {
  Program bare{.launch = {program.launch.grid},
               .parameters = program.parameters,
               .values = program.values,
               .body = program.body};
  for (Parameter &parameter : bare.parameters)
    if (bare.isBuffer(parameter))
      parameter = {parameter.value, 1,
                   std::vector<Recipe>(program.inputSets())};
  walk(bare.body, [](Op &op) { op.location = {}; });
  std::string text = print(bare);
  return fmt::format(
      "{:016x}", llvm::xxh3_64bits(llvm::StringRef(text).split('\n').second));
}

void setOriginal(Program &program, Source original) {
  original.translation = digestOf(program);
  program.original = std::move(original);
}

const Source *originalOf(const Program &program) {
  return program.original && program.original->translation == digestOf(program)
             ? &*program.original
             : nullptr;
}

Program asSource(Program program) {
  program.source = std::exchange(program.original, std::nullopt);
  program.body = {};
  return program;
}

bool onlyCompiles(const Program &program) {
  return program.source && program.source->arguments.empty();
}

std::string printSource(const Program &program,
                        const std::vector<std::string> &names) {
  const Source *source =
      program.source ? &*program.source : originalOf(program);
  if (!source)
    return "";
  std::string text =
      fmt::format("{} {} ops({}){}", program.source ? "source" : "\noriginal",
                  source->language, source->ops, source->settings.print());
  std::vector<std::string> arguments;
  for (const Argument &argument : source->arguments) {
    arguments.push_back(names[program.parameters[argument.parameter].value]);
    if (argument.offset != 0)
      arguments.back() += fmt::format(" offset({})", argument.offset);
    if (argument.kind == Argument::Kind::TensorMap)
      arguments.back() +=
          fmt::format(" window({})", fmt::join(argument.box.extents, ", "));
  }
  if (!arguments.empty())
    text += fmt::format(" arguments({})", fmt::join(arguments, ", "));
  if (!program.source)
    text += fmt::format(" \"{}\"", source->translation);
  for (llvm::StringRef line :
       llvm::split(llvm::StringRef(source->text).rtrim('\n'), '\n'))
    text +=
        fmt::format("\n|{}{}", line.empty() ? "" : " ", std::string_view(line));
  return text + '\n';
}

} // namespace tilefuzz::program
