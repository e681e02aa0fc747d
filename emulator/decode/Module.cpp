// Walks a module's directives and statements, and inlines its calls.

#include "emulator/decode/Module.h"

#include "emulator/decode/Fuser.h"
#include "emulator/instructions/Families.h"
#include "emulator/instructions/HostCalls.h"

#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::emulator {
namespace {

/// Bounds the work that inlining can multiply.
constexpr uint64_t maxStatements = 1 << 21;

struct Parameter {
  Specifiers specifiers;
  Declarator declarator;
};

struct Function {
  std::vector<Parameter> results;
  std::vector<Parameter> parameters;
  /// At the `{`. Empty for a function that is only declared.
  std::optional<Lexer> body;
};

/// LLVM writes each byte outside ASCII as a backslash and three octal digits.
std::string unquote(llvm::StringRef quoted) {
  std::string text;
  for (quoted = quoted.drop_front().drop_back(); !quoted.empty();) {
    uint8_t byte = 0;
    bool isOctal = quoted.consume_front("\\") &&
                   !quoted.take_front(3).getAsInteger(8, byte);
    text += isOctal ? std::string(1, char(byte)) : quoted.take_front().str();
    quoted = quoted.substr(isOctal ? 3 : 1);
  }
  return text;
}

void markUsedResults(Code &code) {
  std::vector<bool> isRead(code.slots);
  for (const Instruction &instruction : code.instructions)
    for (Register source : instruction.sources)
      isRead[source.slot] = true;
  for (Instruction &instruction : code.instructions)
    instruction.isResultUsed =
        llvm::any_of(instruction.results,
                     [&](Register result) { return isRead[result.slot]; });
}

class ModuleDecoder {
public:
  ModuleDecoder(const program::Artifact &artifact, bool fuse, Code &code)
      : entryName(artifact.entry), code(code), lexer(artifact.ptx),
        symbols(code), decoder(code, symbols, artifact.arch) {
    code.sharedBytes = artifact.sharedBytes;
    if (fuse)
      fuser.emplace(code, decoder);
  }

  void decode() {
    try {
      while (!lexer.at(Token::Kind::End))
        topLevel();
      decodeEntry();
      markUsedResults(code);
    } catch (const Stop &stop) {
      refuse("{} (line {})", stop.what(), line);
    }
  }

private:
  void topLevel() {
    line = lexer.peek().line;
    for (std::string_view linkage : {".visible", ".extern", ".weak", ".common"})
      lexer.accept(linkage);
    if (lexer.at(".version") || lexer.at(".target")) {
      lexer.skipLine();
    } else if (lexer.accept(".address_size")) {
      if (parseInteger(lexer) != 64)
        refuse("only 64-bit addresses are emulated");
    } else if (lexer.accept(".section")) {
      lexer.next();
      lexer.skipBraces();
    } else if (lexer.accept(".nv_intermediate_source_section")) {
      lexer.skipBraces();
    } else if (lexer.at(".entry") || lexer.at(".func")) {
      function();
    } else {
      directive();
    }
  }

  /// One that may stand inside a function or outside.
  void directive() {
    if (lexer.at(".loc") || lexer.at(".file")) {
      lineInformation();
    } else if (lexer.at(".loc_intermediate")) {
      lexer.skipLine();
    } else if (lexer.accept(".pragma")) {
      while (!lexer.accept(";"))
        if (llvm::StringRef text = lexer.next().text;
            text.consume_front("\"used_bytes_mask"))
          text.trim("\" ").getAsInteger(0, decoder.usedBytes);
    } else if (atDeclaration(lexer)) {
      Specifiers specifiers = parseSpecifiers(lexer);
      do
        symbols.declare(specifiers, parseDeclarator(lexer, specifiers));
      while (lexer.accept(","));
      lexer.expect(";");
    } else {
      refuse("unknown directive `{}`", lexer.next().text);
    }
  }

  /// `.file 1 "name"` or `.loc 1 12 4`, each with more that does not matter.
  void lineInformation() {
    Lexer words = lexer;
    lexer.skipLine();
    bool isFile = words.next().text == ".file";
    auto file = uint32_t(parseInteger(words));
    if (isFile) {
      code.files[file] = unquote(words.expect(Token::Kind::String, "a path"));
    } else if (auto number = uint32_t(parseInteger(words))) {
      mark = {file, number};
      if (markInKernel.line == 0 || markInKernel.file == file)
        markInKernel = mark;
    }
  }

  std::vector<Parameter> parameterList() {
    std::vector<Parameter> list;
    if (!lexer.accept("("))
      return list;
    while (!lexer.accept(")")) {
      if (!list.empty())
        lexer.expect(",");
      lexer.accept(".hidden");
      Specifiers specifiers = parseSpecifiers(lexer);
      list.push_back({specifiers, parseDeclarator(lexer, specifiers)});
    }
    return list;
  }

  void function() {
    bool isEntry = lexer.next().text == ".entry";
    Function function{parameterList()};
    std::string_view name = lexer.expect(Token::Kind::Word, "a name");
    function.parameters = parameterList();
    bool launched = isEntry && name == entryName;
    while (lexer.at(Token::Kind::Directive))
      functionAttribute(launched);
    if (!lexer.accept(";")) {
      function.body = lexer;
      lexer.skipBraces();
    }
    if (launched)
      entry = function;
    else if (!isEntry && (function.body || !functions.contains(name)))
      functions[name] = function;
  }

  void functionAttribute(bool launched) {
    if (lexer.at(".pragma"))
      return directive();
    std::string_view name = lexer.next().text;
    uint64_t product = 1;
    if (lexer.at(Token::Kind::Number)) {
      do
        product *= parseInteger(lexer);
      while (lexer.accept(","));
    }
    if (!launched)
      return;
    if (name == ".reqntid")
      code.minThreads = std::max<uint64_t>(product, 1);
    if (name == ".reqntid" || name == ".maxntid")
      code.maxThreads = std::min(code.maxThreads, product);
    else if (name == ".reqnctapercluster")
      code.clusterBlocks = product;
    else if (!llvm::is_contained({".minnctapersm", ".maxnreg", ".noreturn",
                                  ".explicitcluster", ".maxclusterrank",
                                  ".blocksareclusters", ".language",
                                  ".minperctamemory"},
                                 name))
      refuse("unknown directive `{}`", name);
  }

  void decodeEntry() {
    if (!entry || !entry->body)
      refuse("there is no entry point `{}`", entryName);
    symbols.openScope(Symbols::ScopeKind::Function);
    for (const auto &[specifiers, declarator] : entry->parameters)
      symbols.declareEntryParameter(specifiers, declarator);
    body(*entry);
    decoder.start({.line = line, .text = "exit"}, "exit", {});
    familyNamed("exit")(decoder);
  }

  /// Decodes `function` in place, and closes the scope of its parameters.
  void body(const Function &function) {
    Lexer caller = std::exchange(lexer, *function.body);
    braces();
    defineLabel(returnLabel);
    symbols.closeScope();
    lexer = caller;
  }

  void braces() {
    lexer.expect("{");
    symbols.openScope(Symbols::ScopeKind::Braces);
    while (!lexer.accept("}")) {
      line = lexer.peek().line;
      if (++statements > maxStatements)
        refuse("the kernel is too long to emulate");
      if (lexer.at("{"))
        braces();
      else if (lexer.at(Token::Kind::Directive))
        directive();
      else if (!lexer.accept(";"))
        statement();
    }
    symbols.closeScope();
  }

  Predicate guard() {
    bool negated = lexer.accept("!");
    std::string_view name = lexer.expect(Token::Kind::Word, "a predicate");
    Symbol symbol = symbols.find(name);
    if (symbol.bits != predicateType.bits)
      refuse("`{}` is not a predicate", name);
    return {symbol.reg, negated};
  }

  void statement() {
    Instruction statement{
        .line = line, .mark = mark, .markInKernel = markInKernel};
    Token first = lexer.peek();
    if (lexer.accept("@"))
      statement.guard = guard();
    std::string_view opcode = lexer.expect(Token::Kind::Word, "an instruction");
    if (!statement.guard && lexer.accept(":"))
      return label(opcode);

    std::string_view mnemonic = opcode.substr(0, opcode.find('.'));
    Family family = familyNamed(mnemonic);
    if (!family && mnemonic != "call")
      refuse("unknown instruction `{}`", opcode);
    parseOperands(lexer, operands);
    statement.text = lexer.textFrom(first);
    if (!family)
      return call(statement, opcode);
    if (fuser)
      return fuser->decode(statement, opcode, operands);
    decoder.start(statement, opcode, operands);
    family(decoder);
    decoder.finish();
  }

  void defineLabel(std::string_view name) {
    symbols.defineLabel(name);
    if (fuser)
      fuser->forget();
  }

  void label(std::string_view name) {
    if (!lexer.accept(".branchtargets"))
      return defineLabel(name);
    parseOperands(lexer, operands);
    std::vector<std::string_view> labels;
    labels.reserve(operands.size());
    for (const Operand &operand : operands)
      labels.push_back(operand.name);
    symbols.defineBranchTargets(name, std::move(labels));
  }

  /// The variables in the next operand, if that is a list.
  std::vector<Symbol> callVariables() {
    std::vector<Symbol> variables;
    if (decoder.operandsLeft() && decoder.peek().kind == Operand::Kind::List)
      for (const Operand &item : decoder.next().items)
        variables.push_back(symbols.find(item.name));
    return variables;
  }

  void bindAll(const std::vector<Parameter> &parameters,
               const std::vector<Symbol> &variables) {
    if (parameters.size() != variables.size())
      refuse("the call does not match the function's parameters");
    for (auto [parameter, variable] : llvm::zip(parameters, variables)) {
      if (variable.space != Space::Local)
        refuse("only calls that pass .param variables are emulated");
      symbols.bind(parameter.declarator.name, variable);
    }
  }

  void call(Instruction statement, std::string_view opcode) {
    decoder.start(statement, opcode, operands);
    decoder.take("uni");
    std::vector<Symbol> results = callVariables();
    std::string_view name = decoder.label();
    std::vector<Symbol> arguments = callVariables();
    decoder.finish();

    if (emitIfHostCall(decoder, name, arguments))
      return;
    auto callee = functions.find(name);
    if (callee == functions.end() || !callee->second.body)
      refuse("call to `{}`, which the module does not define", name);
    symbols.openScope(Symbols::ScopeKind::Function);
    bindAll(callee->second.results, results);
    bindAll(callee->second.parameters, arguments);
    // Lanes that fail the guard jump over the inlined body.
    if (statement.guard) {
      statement.guard->negated = !statement.guard->negated;
      decoder.start(statement, "ret", {});
      familyNamed("ret")(decoder);
    }
    body(callee->second);
  }

  std::string_view entryName;
  Code &code;
  Lexer lexer;
  Symbols symbols;
  Decoder decoder;
  std::optional<Fuser> fuser;
  std::optional<Function> entry;
  std::unordered_map<std::string_view, Function> functions;
  /// Of the current statement; kept to reuse its storage.
  std::vector<Operand> operands;
  uint32_t line = 1;
  LineMark mark, markInKernel;
  uint64_t statements = 0;
};

} // namespace

void decodeModule(const program::Artifact &artifact, bool fuse, Code &code) {
  ModuleDecoder(artifact, fuse, code).decode();
}

} // namespace tilefuzz::emulator
