// Names an instruction in a message.

#include "emulator/machine/Code.h"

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
  return fmt::format("`{}` on line {}", shown, line);
}

} // namespace tilefuzz::emulator
