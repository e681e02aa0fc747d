// Reads, writes and draws the line that names a case's skipped passes.

#include "program/SkippedPasses.h"

#include "program/Random.h"

#include <llvm/ADT/StringExtras.h>

namespace tilefuzz::program {

static constexpr llvm::StringLiteral keyword = "skip-passes:";

PassSet skippedPasses(const Program &program) {
  PassSet passes;
  for (llvm::StringRef line : llvm::split(program.description, '\n'))
    if (line = line.ltrim(); line.consume_front(keyword)) {
      llvm::SmallVector<llvm::StringRef> names;
      llvm::SplitString(line, names, ", \t\r");
      for (llvm::StringRef name : names)
        passes.insert(name.str());
    }
  return passes;
}

void setSkippedPasses(Program &program, const PassSet &passes) {
  // It comes first, so that what is appended to the comment does not join it.
  std::vector<std::string> lines;
  if (!passes.empty())
    lines.push_back(keyword.str() + " " + llvm::join(passes, ", "));
  if (!program.description.empty())
    for (llvm::StringRef line : llvm::split(program.description, '\n'))
      if (!line.ltrim().starts_with(keyword))
        lines.push_back(line.str());
  program.description = llvm::join(lines, "\n");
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
