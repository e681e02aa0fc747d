// Parses the advice on an op or on the launch.

#include "program/Advice.h"
#include "program/Parser.h"
#include "program/Typing.h"

#include <fmt/format.h>

namespace tilefuzz::program {

bool Parser::acceptAdvice(Advice &advice, bool isForLaunch) {
  auto place = isForLaunch ? AdviceInfo::Place::Launch : AdviceInfo::Place::Op;
  const AdviceInfo *row = adviceNamed(lexer.peek().text, place);
  if (!row)
    return false;
  Location location = lexer.take().location;
  if (version < 2)
    lexer.fail(location,
               fmt::format("'{}' needs a file that starts with 'tile 2'",
                           row->keyword));
  std::string value;
  if (row->syntax == AdviceInfo::Syntax::Text) {
    lexer.expect("(");
    value = lexer.expectString("text");
    lexer.expect(")");
  } else {
    value = lexer.expectTextInParentheses();
  }
  if (!advice.try_emplace(row->kind, value).second)
    lexer.fail(location, fmt::format("'{}' is given twice", row->keyword));
  try {
    checkAdvice(advice, place);
  } catch (const TypeError &error) {
    lexer.fail(location, error.what());
  }
  return true;
}

} // namespace tilefuzz::program
