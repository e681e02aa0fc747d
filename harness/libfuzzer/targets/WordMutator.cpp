// The mutator of both parser targets. Nearly every change of bytes ends in the
// lexer, so most of its changes are of whole words and lines.

#include "program/Random.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

extern "C" size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

namespace tilefuzz::harness {
namespace {

constexpr auto edgeNumbers =
    std::to_array<llvm::StringRef>({"0",
                                    "1",
                                    "2",
                                    "3",
                                    "4",
                                    "8",
                                    "16",
                                    "31",
                                    "32",
                                    "33",
                                    "64",
                                    "128",
                                    "256",
                                    "-1",
                                    "65536",
                                    "2147483647",
                                    "2147483648",
                                    "-2147483648",
                                    "4294967295",
                                    "4294967296",
                                    "9223372036854775807",
                                    "-9223372036854775808",
                                    "18446744073709551615",
                                    "1e308",
                                    "1e-320",
                                    "0.5",
                                    "inf",
                                    "nan"});

bool isInWord(char c) { return llvm::isAlnum(c) || c == '_' || c == '%'; }
bool isInLine(char c) { return c != '\n'; }

class Editor {
public:
  Editor(llvm::StringRef text, unsigned seed) : text(text), random(seed) {}

  std::string edit() {
    switch (random.below(10)) {
    case 0:
      return replace(pick(isInLine), "");
    case 1:
      return insertAfter(pick(isInLine), "\n", isInLine);
    case 2:
      return insertAfter(pick(isInWord), random.chance(0.5) ? ", " : ".",
                         isInWord);
    case 3:
      return removeWord();
    case 4:
    case 5:
      return replaceNumber();
    case 6:
      return mutateWord();
    default:
      return replaceWord();
    }
  }

private:
  llvm::StringRef text;
  program::Random random;

  /// A longest run of characters that `belong`. Empty if the text has none
  /// after the place that is drawn.
  llvm::StringRef pick(bool (*belongs)(char)) {
    size_t start =
        std::min(text.find_if(belongs, random.below(text.size())), text.size());
    while (start > 0 && belongs(text[start - 1]))
      --start;
    return text.drop_front(start).take_while(belongs);
  }

  std::string replace(llvm::StringRef part, const std::string &other) const {
    return text.str().replace(part.data() - text.data(), part.size(), other);
  }

  std::string insertAfter(llvm::StringRef part, const char *separator,
                          bool (*belongs)(char)) {
    return replace(part, part.str() + separator + pick(belongs).str());
  }

  /// With the dot or the comma before it.
  std::string removeWord() {
    llvm::StringRef word = pick(isInWord);
    size_t end = word.end() - text.begin();
    size_t start = text.take_front(end - word.size()).rtrim(" ,.").size();
    return replace(text.slice(start, end), "");
  }

  std::string replaceNumber() {
    llvm::StringRef digits = pick(llvm::isDigit);
    return replace(digits, edgeNumbers[random.below(edgeNumbers.size())].str());
  }

  std::string replaceWord() {
    llvm::StringRef word = pick(isInWord);
    return replace(word, pick(isInWord).str());
  }

  /// libFuzzer knows the dictionary, and what the parser has compared with.
  std::string mutateWord() {
    static constexpr size_t room = 32;
    llvm::StringRef word = pick(isInWord).take_front(room);
    std::string other = word.str();
    other.resize(room);
    other.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t *>(other.data()),
                                  std::max<size_t>(word.size(), 1), room));
    return replace(word, other);
  }
};

} // namespace
} // namespace tilefuzz::harness

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size,
                                          size_t room, unsigned seed) {
  if (size == 0 || seed % 4 == 0)
    return LLVMFuzzerMutate(data, size, room);
  std::string text =
      tilefuzz::harness::Editor({reinterpret_cast<char *>(data), size}, seed)
          .edit();
  text.resize(std::min(text.size(), room));
  llvm::copy(text, data);
  return text.size();
}
