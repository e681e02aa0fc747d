// Advice: what a case asks of its target, with no effect on its meaning.
//
//   x = load p cache(cg)
//
// Any op may carry any advice for ops. A target follows a piece where it can do
// so soundly, and ignores it elsewhere. So no edit of a program has to keep its
// advice in step, and dropping any of it leaves a valid program.

#pragma once

#include "program/Program.h"

namespace tilefuzz::program {

enum class AdviceKind : uint8_t {
#define ADVICE(kind, ...) kind,
#include "program/Advice.def"
};

struct AdviceInfo {
  enum class Place : uint8_t { Op, Launch };
  enum class Syntax : uint8_t { Word, Count, Text };

  AdviceKind kind;
  std::string_view keyword;
  Place place;
  Syntax syntax;
  /// With spaces between them.
  std::string_view words;
};

llvm::ArrayRef<AdviceInfo> adviceTable();
const AdviceInfo &info(AdviceKind kind);
/// Null if `place` takes no advice of that name.
const AdviceInfo *adviceNamed(std::string_view keyword,
                              AdviceInfo::Place place);
std::vector<std::string_view> wordsOf(AdviceKind kind);

/// Empty if there is none.
std::string_view adviceOf(const Op &op, AdviceKind kind);
std::string_view adviceOf(const Launch &launch, AdviceKind kind);
/// Of a kind that takes a count. Zero if there is none.
int countOf(const Op &op, AdviceKind kind);

/// As `advice.cache`. A program with any also has the feature `advice`.
std::string featureOf(AdviceKind kind);

/// Throws TypeError.
void checkAdvice(const Advice &advice, AdviceInfo::Place place);

} // namespace tilefuzz::program
