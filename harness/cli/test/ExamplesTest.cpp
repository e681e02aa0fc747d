// Keeps the examples in `--help` true as commands and options change.

#include "harness/cli/test/CommandLine.h"

#include <llvm/ADT/StringExtras.h>

namespace tilefuzz::harness {
namespace {

using testing::ContainsRegex;
using Words = std::vector<std::string>;

Words wordsOf(llvm::StringRef line) {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(line, words);
  return {words.begin(), words.end()};
}

class Examples : public CommandLine {
protected:
  /// By command, with a space after each word.
  std::map<std::string, std::string> helps;

  void collect(const std::string &command) {
    std::string help = helps[command] =
        tilefuzz(wordsOf(command + "--help")).out;
    size_t heading = llvm::StringRef(help).find_insensitive("\nsubcommands:");
    llvm::StringRef list =
        llvm::StringRef(help).substr(heading).split("Examples:").first;
    for (llvm::StringRef line : llvm::split(list, '\n'))
      if (line.find_first_not_of(' ') == 2)
        collect(command + wordsOf(line).front() + " ");
  }

  void expectDeclared(llvm::StringRef line) {
    std::string command;
    for (const std::string &word : wordsOf(line))
      if (helps.contains(command + word + " "))
        command += word + " ";
      else if (word == "--")
        break;
      else if (word.starts_with("-"))
        EXPECT_THAT(
            llvm::StringRef(helps[command]).split("Examples:").first.str(),
            ContainsRegex("[ ,]" + word + "[ ,]"))
            << line.str();
    EXPECT_NE(command, "") << line.str();
  }
};

TEST_F(Examples, EveryCommandHasSomeAndTheirOptionsExist) {
  collect("");
  ASSERT_TRUE(helps.contains("findings show "));
  for (const auto &[command, help] : helps) {
    llvm::StringRef footer = llvm::StringRef(help).split("Examples:\n").second;
    EXPECT_THAT(
        footer.str(),
        ContainsRegex(llvm::StringRef("tilefuzz " + command).rtrim().str() +
                      "[ \n]"));
    for (llvm::StringRef line : llvm::split(footer.rtrim(), '\n'))
      if (!line.starts_with("  #"))
        expectDeclared(line.split("tilefuzz ").second);
  }
}

} // namespace
} // namespace tilefuzz::harness
