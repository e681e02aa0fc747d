// Puts together commands, with each word quoted for a POSIX shell.

#include "reports/Rerun.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <filesystem>

namespace tilefuzz::reports {

static std::string shellWord(llvm::StringRef word) {
  auto isPlain = [](char c) {
    return llvm::isAlnum(c) || llvm::StringRef("_-./:,+").contains(c);
  };
  if (!word.empty() && llvm::all_of(word, isPlain))
    return word.str();
  return "'" + llvm::join(llvm::split(word, '\''), R"('\'')") + "'";
}

/// A path that no command takes for an option.
static std::string shellPath(const std::string &path) {
  return shellWord(path.starts_with('-') ? "./" + path : path);
}

std::vector<Command> commandsFor(const Finding &finding, const Setup &setup) {
  std::filesystem::path folder =
      std::filesystem::path(finding.repro).parent_path();
  // A program that a finding names is only ever run when the user names it.
  std::string operands =
      shellPath(folder) +
      (setup.namesProgram() ? " --target " + shellWord(setup.target) : "");
  std::vector<Command> commands = {
      {"Run it again", "tilefuzz run " + operands},
      {"Check a fix", "tilefuzz findings verify-fix " + operands}};
  if (!finding.script.empty())
    commands.push_back(
        {"Without tilefuzz", "python " + shellPath(folder / finding.script)});
  if (!finding.passCommand.empty())
    commands.push_back(
        {"The pass alone",
         fmt::format("cd {} && {}", shellPath(folder), finding.passCommand)});
  return commands;
}

} // namespace tilefuzz::reports
