// The state of a parse, shared by the Parse*.cpp files.

#pragma once

#include "program/Lexer.h"
#include "program/Program.h"

#include <llvm/ADT/StringMap.h>

#include <map>

namespace tilefuzz::program {

class Parser {
public:
  /// Tensor files are looked for in `folder`, if there is one.
  Parser(std::string_view text, std::string_view fileName,
         std::optional<std::filesystem::path> folder)
      : lexer(text, fileName), folder(std::move(folder)) {}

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

  /// A tensor that is filled once the whole text is read and within limits.
  struct WantedTensor {
    std::string name;
    Location location;
    int64_t elements = 0;
    std::shared_ptr<Tensor> tensor;
  };

  Lexer lexer;
  std::optional<std::filesystem::path> folder;
  Program program;
  llvm::StringMap<ValueId> visible;
  /// The names in `visible`, oldest first.
  std::vector<std::string_view> scope;
  int64_t version = 0;
  bool sawLaunch = false;
  /// The `inputs` blocks so far, each from parameter index to recipe.
  std::vector<std::map<size_t, Recipe>> extraInputs;
  std::vector<WantedTensor> wantedTensors;
  std::map<std::string, std::vector<char>> embedded;
  /// From the latest `at` line.
  std::shared_ptr<const Origin> origin;

  void define(const Token &name, ValueId value);
  ValueId parseUse();
  /// Gives its index.
  size_t parseParameterUse();
  /// Whether the line starts with `word` as a keyword, and not as a result.
  bool acceptKeyword(std::string_view word);
  /// Reads one piece of advice, if that comes next.
  bool acceptAdvice(Advice &advice, bool isForLaunch = false);

  void parseVersion();
  bool parseHeaderStatement();
  void parseLaunch();
  void parseSource(bool isOriginal);
  Argument parseSourceArgument();
  void parseParameter(bool isBuffer);
  Recipe parseRecipe(const Type &type, int64_t elements);
  void parseInputs();
  void parseExpectation();

  Recipe parseFileRecipe(DType dtype, int64_t elements);
  void parseEmbedded();
  Bytes findTensor(const std::string &name, int64_t size) const;
  void loadTensors();

  void parseOrigin();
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
