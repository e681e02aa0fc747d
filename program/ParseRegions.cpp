// Parses the heads of loops and branches, and the blocks in braces.

#include "program/Builder.h"
#include "program/Limits.h"
#include "program/Parser.h"
#include "program/Typing.h"

#include <fmt/format.h>

namespace tilefuzz::program {

void Parser::parseLoopBounds(Draft &draft, Block &block) {
  draft.argumentNames.push_back(lexer.expectWord("the counter's name"));
  lexer.expect("from");
  draft.operands.push_back(parseIndex(block));
  lexer.expect("to");
  draft.operands.push_back(parseIndex(block));
  draft.operands.push_back(lexer.accept("step")
                               ? parseIndex(block)
                               : Builder(program, block.ops).index(1));
}

void Parser::parseCarries(Draft &draft) {
  lexer.expectList([&] {
    draft.argumentNames.push_back(lexer.expectWord("a name"));
    lexer.expect("=");
    draft.operands.push_back(parseUse());
  });
}

Op Parser::parseIf(int depth) {
  ValueId condition = parseUse();
  Advice advice;
  while (acceptAdvice(advice)) {
  }
  Block thenBlock = parseRegion({}, {}, depth);
  Block elseBlock = lexer.accept("else") ? parseRegion({}, {}, depth) : Block();
  Op op =
      makeIf(program, condition, std::move(thenBlock), std::move(elseBlock));
  op.attributes.advice = std::move(advice);
  return op;
}

Block Parser::parseRegion(llvm::ArrayRef<Token> names,
                          llvm::ArrayRef<Type> types, int depth) {
  if (depth > limits::nesting)
    throw TypeError(
        fmt::format("regions nest at most {} deep", limits::nesting));
  Location start = lexer.peek().location;
  lexer.expect("{");
  lexer.expectEndOfLine();

  Block body;
  size_t outerScope = scope.size();
  for (auto [name, type] : llvm::zip_equal(names, types)) {
    body.arguments.push_back(program.addValue(type));
    define(name, body.arguments.back());
  }
  while (lexer.peek().text != "}") {
    if (lexer.peek().kind == Token::Kind::EndOfFile)
      lexer.fail(start, "this '{' has no closing '}'");
    if (acceptKeyword("yield")) {
      do
        body.yields.push_back(parseUse());
      while (lexer.accept(","));
      lexer.expectEndOfLine();
      break;
    }
    parseOp(body, depth);
  }
  lexer.expect("}");
  for (; scope.size() > outerScope; scope.pop_back())
    visible.erase(scope.back());
  return body;
}

} // namespace tilefuzz::program
