// Reads, writes and draws the line that names a case's skipped passes.

#include "program/SkippedPasses.h"

#include "program/Random.h"

#include <llvm/ADT/StringExtras.h>

namespace tilefuzz::program {

static constexpr llvm::StringLiteral keyword = "skip-passes:";

void readOpeningComment(std::string_view comment, Program &program) {
  std::vector<llvm::StringRef> others;
  for (llvm::StringRef line : llvm::split(comment, '\n')) {
    llvm::StringRef rest = line.ltrim();
    if (!rest.consume_front(keyword)) {
      others.push_back(line);
      continue;
    }
    llvm::SmallVector<llvm::StringRef> names;
    llvm::SplitString(rest, names, ", \t\r");
    for (llvm::StringRef name : names)
      program.skippedPasses.insert(name.str());
  }
  program.description = llvm::join(others, "\n");
}

std::string openingComment(const Program &program) {
  if (program.skippedPasses.empty())
    return program.description;
  return keyword.str() + " " + llvm::join(program.skippedPasses, ", ") +
         (program.description.empty() ? "" : "\n" + program.description);
}

PassSet drawSkippedPasses(uint64_t seed, llvm::ArrayRef<std::string> passes) {
  Random random(seed, /*stream=*/2);
  if (passes.empty() || random.chance(0.5))
    return {};
  size_t count = 1;
  if (passes.size() > 1 && random.chance(0.5))
    for (count = 2; count < passes.size() && random.chance(0.6);)
      ++count;
  std::vector<std::string> left = passes.vec();
  PassSet drawn;
  for (; count > 0; --count) {
    auto pass = left.begin() + static_cast<int64_t>(random.below(left.size()));
    drawn.insert(std::move(*pass));
    left.erase(pass);
  }
  return drawn;
}

} // namespace tilefuzz::program
