// Parses the IR that a `.tile` file holds.

#include "program/Parser.h"
#include "program/Typing.h"

namespace tilefuzz::program {

Argument Parser::parseSourceArgument() {
  size_t index = parseParameterUse();
  Argument argument{Argument::Kind::Scalar, uint32_t(index)};
  if (!program.isBuffer(program.parameters[index]))
    return argument;
  argument.kind = Argument::Kind::Buffer;
  if (lexer.accept("offset")) {
    constexpr int64_t farthest = int64_t(1) << 38;
    lexer.expect("(");
    argument.offset = lexer.expectInteger(-farthest, farthest);
    lexer.expect(")");
  }
  if (lexer.accept("window")) {
    argument.kind = Argument::Kind::TensorMap;
    lexer.expectList([&] {
      argument.box.extents.push_back(
          uint32_t(lexer.expectInteger(1, INT32_MAX)));
    });
    if (argument.box.extents.empty() ||
        argument.box.extents.size() > TensorBox::mostAxes)
      throw TypeError("a 'window' has one to five extents");
  }
  return argument;
}

void Parser::parseSource(bool isOriginal) {
  if (program.source || program.original)
    throw TypeError("the file has a 'source' or an 'original' already");
  Source &source = (isOriginal ? program.original : program.source).emplace();
  source.language = lexer.expectWord("a language").text;
  lexer.expect("ops");
  lexer.expect("(");
  source.ops = static_cast<int>(lexer.expectInteger(0, INT32_MAX));
  lexer.expect(")");
  while (lexer.peek().kind == Token::Kind::Word) {
    Token key = lexer.take();
    if (key.text == "arguments")
      lexer.expectList(
          [&] { source.arguments.push_back(parseSourceArgument()); });
    else if (!source.settings.read(key.text, lexer.expectTextInParentheses()))
      lexer.fail(key.location,
                 "expected arguments(...), maxnreg(N), or fusion, "
                 "ftz or debug with (on) or (off)");
  }
  if (!areMapsComplete(source.arguments))
    throw TypeError("an argument with a 'window' must be followed by a scalar "
                    "for each extent and stride");
  if (isOriginal)
    source.translation = lexer.expectString("the digest of the ops above");
  lexer.expectEndOfLine();
  while (lexer.peek().kind == Token::Kind::Verbatim) {
    llvm::StringRef line = lexer.take().text.substr(1);
    line.consume_front(" ");
    source.text += line.str() + '\n';
    lexer.expectEndOfLine();
  }
}

} // namespace tilefuzz::program
