// Parses a file's outline, and the statements that are not ops: version,
// launch, parameters, input sets and expectations.

#include "program/Error.h"
#include "program/Limits.h"
#include "program/Parser.h"
#include "program/SkippedPasses.h"
#include "program/Spelling.h"
#include "program/Text.h"
#include "program/TextFile.h"
#include "program/Typing.h"
#include "program/Verifier.h"

#include <fmt/format.h>

namespace tilefuzz::program {

Program Parser::run() {
  readOpeningComment(lexer.openingComment(), program);
  parseVersion();
  // Past a limit the rest need not be read: the verifier refuses the program.
  while (lexer.peek().kind != Token::Kind::EndOfFile &&
         program.parameters.size() <= limits::parameters &&
         program.body.ops.size() <= limits::ops) {
    Location start = lexer.peek().location;
    try {
      if (!parseHeaderStatement())
        parseOp(program.body, 0);
    } catch (const TypeError &error) {
      lexer.fail(start, error.what());
    }
  }
  for (const auto &changes : extraInputs)
    for (auto [index, parameter] : llvm::enumerate(program.parameters)) {
      auto change = changes.find(index);
      Recipe recipe =
          change == changes.end() ? parameter.recipes[0] : change->second;
      parameter.recipes.push_back(std::move(recipe));
    }
  if (std::optional<Diagnostic> problem = verify(program))
    lexer.fail(problem->location, problem->message);
  loadTensors();
  return std::move(program);
}

void Parser::parseVersion() {
  if (!lexer.accept("tile"))
    lexer.failExpected("'tile 1', which starts a .tile file");
  Location location = lexer.peek().location;
  version = lexer.expectInteger(1, INT32_MAX);
  if (version > formatVersion)
    lexer.fail(location,
               fmt::format("the file has format version {}, and this tilefuzz "
                           "reads up to {}; use a newer tilefuzz",
                           version, formatVersion));
  lexer.expectEndOfLine();
}

bool Parser::acceptKeyword(std::string_view word) {
  std::string_view next = lexer.peekSecond().text;
  return next != "=" && next != "," && lexer.accept(word);
}

bool Parser::parseHeaderStatement() {
  for (bool isOriginal : {false, true})
    if (version >= 2 && acceptKeyword(isOriginal ? "original" : "source")) {
      parseSource(isOriginal);
      return true;
    }
  if (acceptKeyword("launch"))
    parseLaunch();
  else if (acceptKeyword("buffer"))
    parseParameter(/*isBuffer=*/true);
  else if (acceptKeyword("scalar"))
    parseParameter(/*isBuffer=*/false);
  else if (acceptKeyword("inputs"))
    parseInputs();
  else if (acceptKeyword("expect"))
    parseExpectation();
  else if (acceptKeyword("embed"))
    parseEmbedded();
  else
    return false;
  lexer.expectEndOfLine();
  return true;
}

void Parser::parseLaunch() {
  if (std::exchange(sawLaunch, true))
    throw TypeError("the file has a 'launch' line already");
  Launch &launch = program.launch;
  // The limits are the oracle's, so they wait for the verifier where the case
  // may have a source.
  bool isLimited = version < 2;
  auto count = [&](int most) {
    lexer.expect("(");
    auto value =
        static_cast<int>(isLimited ? lexer.expectInteger(1, most)
                                   : lexer.expectInteger(0, INT32_MAX));
    lexer.expect(")");
    return value;
  };
  llvm::SmallVector<std::string_view> seen;
  while (lexer.peek().kind == Token::Kind::Word) {
    Token word = lexer.peek();
    if (llvm::is_contained(seen, word.text))
      lexer.fail(word.location, fmt::format("'{}' is given twice", word.text));
    seen.push_back(word.text);
    if (lexer.accept("grid")) {
      size_t axis = 0;
      lexer.expectList([&] {
        if (axis == launch.grid.size())
          lexer.fail(lexer.peek().location, "a grid has at most three axes");
        launch.grid[axis++] =
            lexer.expectInteger(1, isLimited ? limits::instances : UINT32_MAX);
      });
    } else if (lexer.accept("warps")) {
      launch.warps = count(limits::warps);
    } else if (lexer.accept("stages")) {
      launch.stages = count(limits::stages);
    } else if (lexer.accept("ctas")) {
      launch.ctas = count(limits::ctas);
    } else if (!acceptAdvice(launch.advice, /*isForLaunch=*/true)) {
      lexer.failExpected("'grid', 'warps', 'stages' or 'ctas'");
    }
  }
  if (isLimited)
    checkLaunch(launch);
}

void Parser::parseParameter(bool isBuffer) {
  Token name = lexer.expectWord("a name");
  lexer.expect(":");
  DType dtype = lexer.expectDType();
  Type type = isBuffer ? Type::pointer(dtype) : Type::number(dtype);
  int64_t elements = 1;
  if (isBuffer) {
    lexer.expect("[");
    do
      elements *=
          lexer.expectInteger(1, limits::totalBufferElements / elements);
    while (lexer.accept("*"));
    lexer.expect("]");
  }
  Recipe recipe;
  if (lexer.accept("="))
    recipe = parseRecipe(type, elements);
  ValueId value = program.addValue(type);
  define(name, value);
  program.parameters.push_back({value, elements, {recipe}, name.location});
}

Recipe Parser::parseRecipe(const Type &type, int64_t elements) {
  Location start = lexer.peek().location;
  auto element = [&] {
    return lexer.toElement(lexer.expectLiteral(), type.dtype);
  };
  auto real = [&] {
    return decodeFloat(DType::F64,
                       lexer.toElement(lexer.expectLiteral(), DType::F64));
  };

  Recipe recipe;
  const auto *word = llvm::find(recipeWords, lexer.peek().text);
  if (word == recipeWords.end()) {
    if (lexer.peekSecond().text == "(")
      lexer.failExpected(
          "'values', 'whole', 'uniform', 'normal', 'edges' or 'file'");
    return Recipe::constant(element());
  }
  lexer.take();
  recipe.kind = static_cast<Recipe::Kind>(word - recipeWords.begin());
  if (recipe.kind == Recipe::Kind::Literals) {
    lexer.expectList([&] { recipe.literals.push_back(element()); });
  } else if (recipe.kind == Recipe::Kind::File) {
    recipe = parseFileRecipe(type.dtype, elements);
  } else if (recipe.kind != Recipe::Kind::Poison) {
    lexer.expect("(");
    lexer.expect("seed");
    if (llvm::StringRef(lexer.peek().text).getAsInteger(10, recipe.seed))
      lexer.failExpected("a seed from 0 to 2^64 - 1");
    lexer.take();
    if (recipe.kind == Recipe::Kind::Normal && lexer.accept(","))
      recipe.scale = real();
    if (recipe.kind == Recipe::Kind::Whole ||
        recipe.kind == Recipe::Kind::Uniform)
      for (double *bound : {&recipe.low, &recipe.high}) {
        lexer.expect(",");
        *bound = real();
      }
    lexer.expect(")");
  }
  try {
    checkRecipe(recipe, type);
  } catch (const TypeError &error) {
    lexer.fail(start, error.what());
  }
  return recipe;
}

size_t Parser::parseParameterUse() {
  Token name = lexer.peek();
  auto parameter =
      std::ranges::find(program.parameters, parseUse(), &Parameter::value);
  if (parameter == program.parameters.end())
    lexer.fail(name.location,
               fmt::format("'{}' is not a parameter", name.text));
  return parameter - program.parameters.begin();
}

void Parser::parseInputs() {
  if (extraInputs.size() + 1 == limits::inputSets)
    throw TypeError(
        fmt::format("a file has at most {} input sets", limits::inputSets));
  lexer.expect("{");
  lexer.expectEndOfLine();
  auto &changes = extraInputs.emplace_back();
  while (!lexer.accept("}")) {
    Token name = lexer.peek();
    size_t index = parseParameterUse();
    const Parameter &parameter = program.parameters[index];
    lexer.expect("=");
    Recipe recipe =
        parseRecipe(program.typeOf(parameter.value), parameter.elements);
    if (!changes.emplace(index, std::move(recipe)).second)
      lexer.fail(name.location, fmt::format("'{}' is given twice", name.text));
    lexer.expectEndOfLine();
  }
}

void Parser::parseExpectation() {
  Token first = lexer.expectWord("a verdict");
  std::string word(first.text);
  // The lexer reads the second half of `compile-error` as a number.
  if (lexer.peek().kind == Token::Kind::Number)
    word += lexer.take().text;
  std::optional<Verdict> verdict = verdictNamed(word);
  if (!verdict)
    lexer.fail(first.location, fmt::format("'{:.40}' is not a verdict", word));

  Expectation expectation{*verdict};
  while (lexer.peek().kind == Token::Kind::Word) {
    if (lexer.accept("target"))
      expectation.target = lexer.expectTextInParentheses();
    else if (lexer.accept("release"))
      expectation.release = lexer.expectTextInParentheses();
    else if (lexer.accept("arch"))
      expectation.arch = lexer.expectTextInParentheses();
    else if (lexer.accept("device"))
      expectation.device = lexer.expectTextInParentheses();
    else
      lexer.failExpected("'target', 'release', 'arch' or 'device'");
  }
  if (lexer.peek().kind == Token::Kind::String)
    expectation.signature = lexer.expectString("a signature");
  if (!llvm::is_contained<std::string_view>({"", "gpu", "emulator"},
                                            expectation.device))
    lexer.fail(first.location,
               fmt::format("the device is 'gpu' or 'emulator', not '{:.40}'",
                           expectation.device));
  program.expectations.push_back(expectation);
}

/// For a file that starts with `text`.
static int64_t sizeLimit(std::string_view text) {
  bool embeds = llvm::StringRef(text)
                    .take_front(limits::fileBytes)
                    .contains("\nembed \"");
  return embeds ? limits::fileBytesWithTensors : limits::fileBytes;
}

static Program parseIn(std::optional<std::filesystem::path> folder,
                       std::string_view text, std::string_view fileName) {
  if (text.size() > limits::fileBytes && text.size() > sizeLimit(text))
    throw InputError(fmt::format(
        "{}: a .tile file has at most {} MiB, or {} MiB with embedded tensors",
        fileName, limits::fileBytes >> 20, limits::fileBytesWithTensors >> 20));
  return Parser(text, fileName, std::move(folder)).run();
}

Program parse(std::string_view text, std::string_view fileName) {
  return parseIn(std::nullopt, text, fileName);
}

Program parseFile(const std::filesystem::path &path) {
  return parseIn(path.parent_path(), readText(path), path.string());
}

} // namespace tilefuzz::program
