// Parses ops, with their operands and attributes.

#include "program/Builder.h"
#include "program/Limits.h"
#include "program/Parser.h"
#include "program/Spelling.h"
#include "program/Typing.h"
#include "program/Version.h"

#include <fmt/format.h>

namespace tilefuzz::program {

namespace {

struct AttributeRule {
  OpForm form;
  std::string_view name;
  bool required;
};

/// Attributes that hold operands are listed in the order of those operands.
constexpr auto attributeRules = std::to_array<AttributeRule>({
    {OpForm::ProgramId, "axis", true},
    {OpForm::Range, "start", false},
    {OpForm::Expand, "axis", true},
    {OpForm::Transpose, "order", false},
    {OpForm::Cast, "rounding", false},
    {OpForm::Load, "mask", false},
    {OpForm::Load, "other", false},
    {OpForm::Store, "mask", false},
    {OpForm::BlockPtr, "shape", true},
    {OpForm::BlockPtr, "strides", true},
    {OpForm::BlockPtr, "offsets", true},
    {OpForm::BlockPtr, "order", false},
    {OpForm::Advance, "offsets", true},
    {OpForm::LoadBlock, "check", false},
    {OpForm::LoadBlock, "pad", false},
    {OpForm::StoreBlock, "check", false},
    {OpForm::Dot, "precision", false},
    {OpForm::Reduce, "axis", true},
    {OpForm::Flip, "axis", true},
    {OpForm::Gather, "axis", true},
    {OpForm::Hint, "multiple", false},
    {OpForm::Hint, "contiguous", false},
    {OpForm::Atomic, "mask", false},
    {OpForm::Descriptor, "shape", true},
    {OpForm::Descriptor, "strides", true},
    {OpForm::LoadDesc, "offsets", true},
    {OpForm::StoreDesc, "offsets", true},
    {OpForm::ArgReduce, "axis", true},
    {OpForm::Combine, "axis", true},
    {OpForm::Combine, "combine", true},
    {OpForm::Scan, "axis", true},
    {OpForm::Scan, "reverse", false},
    {OpForm::Scan, "combine", true},
    {OpForm::For, "stages", false},
    {OpForm::For, "unroll", false},
    {OpForm::For, "flatten", false},
    {OpForm::For, "specialize", false},
    {OpForm::For, "carry", false},
    {OpForm::While, "carry", false},
    {OpForm::Atomic, "expected", false},
    {OpForm::Atomic, "fetch", false},
    {OpForm::Histogram, "mask", false},
    {OpForm::DotScaled, "scale_a", false},
    {OpForm::DotScaled, "scale_b", false},
    {OpForm::DotScaled, "pack_m", false},
    {OpForm::DotScaled, "pack_n", false},
    {OpForm::DotScaled, "fast", false},
    {OpForm::Descriptor, "host", false},
    {OpForm::Sort, "reverse", false},
});

/// The attributes that are a bare word.
bool *flagNamed(std::string_view word, Attributes &attributes) {
  if (word == "reverse")
    return &attributes.reverse;
  if (word == "fetch")
    return &attributes.fetches;
  if (word == "pack_m" || word == "pack_n")
    return &attributes.factors[word == "pack_n"].packsAcross;
  if (word == "fast")
    return &attributes.ignoresNaNScales;
  if (word == "host")
    return &attributes.onHost;
  if (word == "flatten")
    return &attributes.loop.flatten;
  return word == "specialize" ? &attributes.loop.specialize : nullptr;
}

template <typename Enum>
Enum parseChoice(Lexer &lexer, llvm::ArrayRef<std::string_view> words) {
  for (auto [index, word] : llvm::enumerate(words))
    if (!word.empty() && lexer.accept(word))
      return static_cast<Enum>(index);
  auto choices = words.drop_while([](auto word) { return word.empty(); });
  lexer.failExpected(fmt::format("'{}'", fmt::join(choices, "' or '")));
}

} // namespace

void Parser::define(const Token &name, ValueId value) {
  if (!visible.try_emplace(name.text, value).second)
    lexer.fail(name.location,
               fmt::format("'{}' is defined already; each name is defined once",
                           name.text));
  scope.push_back(name.text);
  program.values[value].name = name.text;
}

ValueId Parser::parseUse() {
  if (lexer.peek().kind == Token::Kind::Number)
    lexer.failExpected("a name (make a number a value with 'const')");
  Token name = lexer.expectWord("a name");
  auto found = visible.find(name.text);
  if (found == visible.end())
    lexer.fail(name.location,
               fmt::format("'{:.40}' is not defined here", name.text));
  return found->second;
}

ValueId Parser::parseIndex(Block &block) {
  if (lexer.peek().kind != Token::Kind::Number)
    return parseUse();
  Location location = lexer.peek().location;
  auto value = static_cast<int32_t>(lexer.expectInteger(INT32_MIN, INT32_MAX));
  ValueId constant = Builder(program, block.ops).index(value);
  block.ops.back().location = location;
  return constant;
}

void Parser::parseOperands(Draft &draft) {
  if (draft.kind == OpKind::Const) {
    draft.literal = lexer.expectLiteral();
    return;
  }
  bool startsOperand = lexer.peek().kind == Token::Kind::Number ||
                       (lexer.peek().kind == Token::Kind::Word &&
                        lexer.peekSecond().text != "(");
  if (!startsOperand)
    return;
  do
    draft.operands.push_back(parseUse());
  while (lexer.accept(","));

  size_t most =
      positionalOperands(info(draft.kind).form).value_or(draft.operands.size());
  if (draft.operands.size() != most)
    lexer.fail(draft.location,
               fmt::format("'{}' takes {} before its attributes",
                           name(draft.kind),
                           std::array{"one operand", "two operands",
                                      "three operands"}[most - 1]));
}

void Parser::parseAttribute(Draft &draft, Block &block) {
  Token word = lexer.take();
  if (llvm::none_of(attributeRules, [&](const AttributeRule &rule) {
        return rule.form == info(draft.kind).form && rule.name == word.text;
      }))
    lexer.fail(word.location, fmt::format("'{}' has no attribute '{:.40}'",
                                          name(draft.kind), word.text));
  auto [entry, isNew] = draft.named.try_emplace(word.text);
  if (!isNew)
    lexer.fail(word.location, fmt::format("'{}' is given twice", word.text));

  Attributes &attributes = draft.attributes;
  Values &operands = entry->second;
  auto axis = [&] {
    return static_cast<int>(lexer.expectInteger(0, limits::rank));
  };
  auto count = [&](int most) {
    return static_cast<int>(lexer.expectInteger(1, most));
  };
  if (bool *flag = flagNamed(word.text, attributes)) {
    *flag = true;
    return;
  }
  if (word.text == "carry")
    return parseCarries(draft);
  if (word.text == "combine")
    return lexer.expectList(
        [&] { draft.argumentNames.push_back(lexer.expectWord("a name")); });
  if (word.text == "order")
    return lexer.expectList([&] { attributes.order.push_back(axis()); });
  if (word.text == "check") {
    lexer.expectList([&] { attributes.checkedAxes.push_back(axis()); });
    return llvm::sort(attributes.checkedAxes);
  }
  if (word.text == "shape" || word.text == "strides" || word.text == "offsets")
    return lexer.expectList([&] { operands.push_back(parseIndex(block)); });

  if (word.text == "scale_a" || word.text == "scale_b")
    attributes.factors[word.text == "scale_b"].hasScales = true;
  lexer.expect("(");
  if (word.text == "axis")
    attributes.axis = axis();
  else if (word.text == "start")
    attributes.start = static_cast<int32_t>(lexer.expectInteger(0, INT32_MAX));
  else if (word.text == "multiple")
    attributes.multiple = count(INT32_MAX);
  else if (word.text == "contiguous")
    attributes.contiguous = count(INT32_MAX);
  else if (word.text == "stages")
    attributes.loop.stages = count(limits::stages);
  else if (word.text == "unroll")
    attributes.loop.unroll = count(limits::unroll);
  else if (word.text == "rounding")
    attributes.rounding = parseChoice<Rounding>(lexer, roundingWords);
  else if (word.text == "pad")
    attributes.padding = parseChoice<Padding>(lexer, paddingWords);
  else if (word.text == "precision")
    attributes.precision = parseChoice<Precision>(lexer, precisionWords);
  else
    operands.push_back(parseUse());
  lexer.expect(")");
}

/// Appends the operands given in attributes to the positional ones.
static void gatherOperands(OpKind kind,
                           const std::map<std::string_view, Values> &named,
                           Values &operands) {
  if (named.contains("other") && !named.contains("mask"))
    throw TypeError("'other' needs a 'mask'");
  if (named.contains("expected") != (kind == OpKind::AtomicCas))
    throw TypeError("'atomic_cas', and no other op, has 'expected(...)'");
  size_t length = 0;
  for (const AttributeRule &rule : attributeRules) {
    if (rule.form != info(kind).form)
      continue;
    auto given = named.find(rule.name);
    if (given == named.end() && rule.required)
      throw TypeError(
          fmt::format("'{}' needs '{}(...)'", name(kind), rule.name));
    if (given == named.end() || given->second.empty())
      continue;
    if (length != 0 && given->second.size() != length)
      throw TypeError("shape, strides and offsets must be equally long");
    length = given->second.size();
    llvm::append_range(operands, given->second);
  }
}

Op Parser::parseSimpleOp(Draft &draft, Block &block, int depth) {
  if (draft.kind == OpKind::For)
    parseLoopBounds(draft, block);
  else
    parseOperands(draft);
  while (lexer.peek().kind == Token::Kind::Word)
    if (!acceptAdvice(draft.attributes.advice))
      parseAttribute(draft, block);
  std::optional<Type> stated;
  if (lexer.accept(":"))
    stated = lexer.expectType();
  if (draft.kind == OpKind::Const && stated)
    draft.attributes.literal = lexer.toElement(draft.literal, stated->dtype);
  if (!lexer.peek().text.empty() && lexer.peek().text != "{")
    lexer.failExpected("the end of the line");
  gatherOperands(draft.kind, draft.named, draft.operands);
  Op op = makeOp(program, draft.kind, draft.operands, draft.attributes, stated);

  std::vector<Type> results;
  for (ValueId result : op.results)
    results.push_back(program.typeOf(result));
  RegionTypes types = regionTypes(op.form(), results);
  if (types.regions == 0)
    return op;
  if (draft.argumentNames.size() != types.arguments.size())
    throw TypeError(
        fmt::format("'combine' needs {} names", types.arguments.size()));
  op.regions.push_back(
      parseRegion(draft.argumentNames, types.arguments, depth + 1));
  return op;
}

void Parser::parseOrigin() {
  origin = nullptr;
  if (!lexer.accept("none")) {
    Origin given{lexer.expectString("'none', or a file's name")};
    lexer.expect(":");
    given.line = static_cast<int>(lexer.expectInteger(0, INT32_MAX));
    if (lexer.peek().kind == Token::Kind::String)
      given.text = lexer.expectString("the line's text");
    origin = std::make_shared<Origin>(std::move(given));
  }
  lexer.expectEndOfLine();
}

void Parser::parseOp(Block &block, int depth) {
  if (acceptKeyword("at"))
    return parseOrigin();
  Location start = lexer.peek().location;
  start.origin = origin;
  std::vector<Token> names;
  if (lexer.peekSecond().text == "=" || lexer.peekSecond().text == ",") {
    do
      names.push_back(lexer.expectWord("a name"));
    while (lexer.accept(","));
    lexer.expect("=");
  }
  Token keyword = lexer.expectWord("an op");
  const auto *row = llvm::find_if(
      opTable, [&](const OpInfo &row) { return row.keyword == keyword.text; });
  if (row == opTable.end())
    lexer.fail(keyword.location,
               fmt::format("'{:.40}' is not an op", keyword.text));

  Op op;
  try {
    Draft draft{row->kind, keyword.location};
    op = row->kind == OpKind::If ? parseIf(depth + 1)
                                 : parseSimpleOp(draft, block, depth);
  } catch (const TypeError &error) {
    lexer.fail(keyword.location, error.what());
  }
  lexer.expectEndOfLine();
  if (int needed = versionOf(program, op); needed > version)
    lexer.fail(keyword.location,
               fmt::format("this '{}' needs a file that starts with 'tile {}'",
                           keyword.text, needed));

  if (names.size() != op.results.size())
    lexer.fail(start,
               fmt::format("'{}' gives {} value{} here, but the line "
                           "names {}",
                           keyword.text, op.results.size(),
                           op.results.size() == 1 ? "" : "s", names.size()));
  for (auto [name, result] : llvm::zip_equal(names, op.results))
    define(name, result);
  op.location = start;
  block.ops.push_back(std::move(op));
}

} // namespace tilefuzz::program
