// Names instructions in messages.

#include "emulator/machine/Code.h"

#include "emulator/Stop.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace tilefuzz::emulator {

std::string Instruction::describe() const {
  constexpr size_t longest = 120;
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(text.substr(0, text.find(';')), words);
  std::string shown = llvm::join(words, " ");
  if (shown.size() > longest)
    shown = shown.substr(0, longest) + "...";
  return fmt::format("`{}` on PTX line {}", shown, line);
}

Outcome Stop::outcome(const Code &code) const {
  auto lineOf = [&](LineMark mark) -> SourceLine {
    auto file = code.files.find(mark.file);
    if (file == code.files.end())
      return {};
    return {file->second, mark.line};
  };
  Outcome outcome{.status = status, .message = what(), .place = place};
  for (const Instruction *instruction : named)
    outcome.sites.push_back(
        {lineOf(instruction->mark), lineOf(instruction->markInKernel)});
  return outcome;
}

} // namespace tilefuzz::emulator
