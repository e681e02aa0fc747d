// Looks advice up, and checks it against its table.

#include "program/Advice.h"

#include "program/Typing.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/StringExtras.h>

namespace tilefuzz::program {

using Place = AdviceInfo::Place;
using Syntax = AdviceInfo::Syntax;

static constexpr auto table = std::to_array<AdviceInfo>({
#define ADVICE(kind, keyword, place, syntax, words)                            \
  {AdviceKind::kind, keyword, Place::place, Syntax::syntax, words},
#include "program/Advice.def"
});

llvm::ArrayRef<AdviceInfo> adviceTable() { return table; }

const AdviceInfo &info(AdviceKind kind) {
  return table.at(static_cast<size_t>(kind));
}

const AdviceInfo *adviceNamed(std::string_view keyword, Place place) {
  for (const AdviceInfo &row : table)
    if (row.keyword == keyword && row.place == place)
      return &row;
  return nullptr;
}

std::vector<std::string_view> wordsOf(AdviceKind kind) {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(info(kind).words, words);
  return {words.begin(), words.end()};
}

static std::string_view lookUp(const Advice &advice, AdviceKind kind) {
  auto found = advice.find(kind);
  return found == advice.end() ? std::string_view() : found->second;
}

std::string_view adviceOf(const Op &op, AdviceKind kind) {
  return lookUp(op.attributes.advice, kind);
}

std::string_view adviceOf(const Launch &launch, AdviceKind kind) {
  return lookUp(launch.advice, kind);
}

int countOf(const Op &op, AdviceKind kind) {
  int count = 0;
  llvm::to_integer(adviceOf(op, kind), count, 10);
  return count;
}

std::string featureOf(AdviceKind kind) {
  return fmt::format("advice.{}", info(kind).keyword);
}

static void checkValue(const AdviceInfo &row, llvm::StringRef value) {
  constexpr size_t longestText = 4096;
  uint8_t count = 0;
  std::string wanted;
  switch (row.syntax) {
  case Syntax::Word:
    if (!llvm::is_contained(wordsOf(row.kind), std::string_view(value)))
      wanted = fmt::format("'{}'", fmt::join(wordsOf(row.kind), "' or '"));
    break;
  case Syntax::Count:
    if (value.starts_with("0") || value.getAsInteger(10, count))
      wanted = "a whole number from 1 to 255";
    break;
  case Syntax::Text:
    if (value.empty() || value.size() > longestText)
      wanted = fmt::format("text of 1 to {} bytes", longestText);
    break;
  }
  if (!wanted.empty())
    throw TypeError(fmt::format("'{}' takes {}", row.keyword, wanted));
}

void checkAdvice(const Advice &advice, Place place) {
  for (const auto &[kind, value] : advice) {
    const AdviceInfo &row = info(kind);
    if (row.place != place)
      throw TypeError(fmt::format("'{}' is advice for {}", row.keyword,
                                  place == Place::Op ? "the launch" : "an op"));
    checkValue(row, value);
  }
}

} // namespace tilefuzz::program
