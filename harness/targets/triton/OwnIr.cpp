// Edits IR line by line, so that all else stays as its author's Triton wrote
// it.

#include "harness/targets/triton/OwnIr.h"

#include "harness/targets/triton/Printers.h"
#include "program/Advice.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace json = llvm::json;

namespace tilefuzz::harness::triton {

using llvm::StringRef;
using program::Settings;

static constexpr std::pair<const char *, bool Settings::*> switches[] = {
    {"enable_fp_fusion", &Settings::fuses},
    {"enable_reflect_ftz", &Settings::flushes},
    {"debug", &Settings::debugs}};

json::Object optionsFor(const Settings &settings) {
  json::Object options;
  if (settings.registers)
    options["maxnreg"] = settings.registers;
  for (auto [name, field] : switches)
    if (settings.*field != Settings().*field)
      options[name] = settings.*field;
  return options;
}

json::Object optionsFor(Settings settings, const program::Advice &advice) {
  for (const auto &[kind, value] : advice)
    settings.read(info(kind).keyword, value);
  json::Object options = optionsFor(settings);
  // The language's integers wrap, which Triton would stop as an overflow.
  if (advice.contains(program::AdviceKind::Debug))
    options["sanitize_overflow"] = false;
  if (advice.contains(program::AdviceKind::Schedule))
    options["sched4reg"] = true;
  return options;
}

Settings settingsIn(const json::Object &options) {
  Settings settings{int(options.getInteger("maxnreg").value_or(0))};
  for (auto [name, field] : switches)
    settings.*field = options.getBoolean(name).value_or(settings.*field);
  return settings;
}

std::string printIrFile(const program::Program &program, Arch arch) {
  const program::Source &source = program.source.value();
  return StringRef(printLaunchComment(program.launch, arch)).rtrim().str() +
         source.settings.print() + '\n' + source.text;
}

std::string withoutHints(StringRef ir) {
  // An argument's divisibility is the JIT's, and true. It is no `dense`.
  static const llvm::Regex hint(
      R"(tt\.((contiguity|divisibility|constancy) = dense))");
  std::string text;
  for (StringRef line : llvm::split(ir, '\n')) {
    if (line.ltrim().starts_with("llvm.intr.assume"))
      continue;
    std::string edited = line.str();
    while (hint.match(edited))
      edited = hint.sub("unheeded.\\1", edited);
    text += edited + '\n';
  }
  return text;
}

std::string forCutGrid(StringRef ir, std::array<uint32_t, 3> grid,
                       std::array<uint32_t, 3> kept, bool keepsEnds) {
  static const llvm::Regex query(
      "^( *)%([^ ]+) = tt\\.get_(program_id|num_programs) ([xyz]) : i32(.*)$");
  std::string text;
  int count = 0;
  for (StringRef line : llvm::split(ir.rtrim(), '\n')) {
    llvm::SmallVector<StringRef> parts;
    int axis = query.match(line, &parts) ? parts[4][0] - 'x' : -1;
    auto define = [&](std::string_view name, const std::string &op) {
      text += fmt::format("{}%{} = {} : i32{}\n", parts[1].str(), name, op,
                          parts[5].str());
    };
    if (axis < 0 || kept[axis] == grid[axis] ||
        (parts[3] == "program_id" && (!keepsEnds || kept[axis] == 1))) {
      text += line.str() + '\n';
    } else if (parts[3] == "num_programs") {
      define(parts[2], fmt::format("arith.constant {}", grid[axis]));
    } else {
      std::string id = fmt::format("cut.{}", count++);
      define(id, "tt.get_program_id " + parts[4].str());
      define(id + ".kept", fmt::format("arith.constant {}", kept[axis] - 1));
      define(id + ".last", fmt::format("arith.constant {}", grid[axis] - 1));
      define(id + ".is", fmt::format("arith.cmpi eq, %{0}, %{0}.kept", id));
      define(parts[2],
             fmt::format("arith.select %{0}.is, %{0}.last, %{0}", id));
    }
  }
  return text;
}

} // namespace tilefuzz::harness::triton
