// The state of a parse, shared by the Parse*.cpp files.

#pragma once

#include "program/Lexer.h"
#include "program/Program.h"

#include <llvm/ADT/StringMap.h>

#include <map>

namespace tilefuzz::program {

class Parser {
public:
  Parser(std::string_view text, std::string_view fileName)
      : lexer(text, fileName) {}

  Program run();

private:
  /// What is read of an op before its results can be made.
  struct Draft {
    OpKind kind;
    Location location;
    Values operands;
    Attributes attributes;
    Token literal;
    /// Every attribute given, with its operands if it holds any.
    std::map<std::string_view, Values> named;
    /// For the arguments of its region.
    std::vector<Token> argumentNames;
  };

  Lexer lexer;
  Program program;
  llvm::StringMap<ValueId> visible;
  /// The names in `visible`, oldest first.
  std::vector<std::string_view> scope;
  bool sawLaunch = false;
  /// The `inputs` blocks so far, each from parameter index to recipe.
  std::vector<std::map<size_t, Recipe>> extraInputs;

  void define(const Token &name, ValueId value);
  ValueId parseUse();
  /// Whether the line starts with `word` as a keyword, and not as a result.
  bool acceptKeyword(std::string_view word);

  void parseVersion();
  bool parseHeaderStatement();
  void parseLaunch();
  void parseParameter(bool isBuffer);
  Recipe parseRecipe(const Type &type);
  void parseInputs();
  void parseExpectation();

  void parseOp(Block &block, int depth);
  void parseOperands(Draft &draft);
  void parseAttribute(Draft &draft, Block &block);
  ValueId parseIndex(Block &block);
  Op parseSimpleOp(Draft &draft, Block &block, int depth);

  void parseLoopBounds(Draft &draft, Block &block);
  void parseCarries(Draft &draft);
  Op parseIf(int depth);
  Block parseRegion(llvm::ArrayRef<Token> names, llvm::ArrayRef<Type> types,
                    int depth);
};

} // namespace tilefuzz::program
