// Compares PTX word by word, with names numbered in the order of their use.

#include "bench/CodeChange.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include <map>

namespace tilefuzz::bench {
namespace {

/// Such as `%rd12` or `$L__BB0_3`, but not `%tid.x`.
bool isNumberedName(llvm::StringRef word) {
  return (word.starts_with("%") || word.starts_with("$")) &&
         llvm::isDigit(word.back());
}

struct Listing {
  std::vector<std::string> words;
  std::map<std::string, int> opcodes;

  explicit Listing(llvm::StringRef ptx) {
    llvm::StringMap<size_t> numbers;
    for (llvm::StringRef line : llvm::split(ptx, '\n')) {
      line = line.split("//").first.trim();
      if (line.starts_with(".reg"))
        continue;
      llvm::SmallVector<llvm::StringRef> parts;
      llvm::SplitString(line, parts, " \t,;:[]{}()+|@");
      for (llvm::StringRef word : parts) {
        if (word.consume_front("!"))
          words.emplace_back("!");
        words.push_back(
            isNumberedName(word)
                ? "%" + std::to_string(numbers.try_emplace(word, numbers.size())
                                           .first->second)
                : word.str());
      }
      if (line.starts_with("@"))
        line = llvm::getToken(line).second;
      if (llvm::StringRef first = llvm::getToken(line, " \t;{").first;
          !first.empty() && llvm::isAlpha(first.front()))
        ++opcodes[first.str()];
    }
  }
};

} // namespace

CodeChange changeBetween(const program::Artifact &one,
                         const program::Artifact &other) {
  Listing first(one.ptx);
  Listing second(other.ptx);
  if (one.sharedBytes != other.sharedBytes || first.opcodes != second.opcodes)
    return CodeChange::Instructions;
  return first.words == second.words ? CodeChange::None
                                     : CodeChange::Arrangement;
}

} // namespace tilefuzz::bench
