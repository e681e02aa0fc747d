// Resolves the names of a module, and gives each its slot or address.

#pragma once

#include "emulator/machine/Code.h"
#include "emulator/ptx/Syntax.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringRef.h>

#include <unordered_map>

namespace tilefuzz::emulator {

struct Symbol {
  /// Empty for a register.
  std::optional<Space> space;
  uint64_t address = 0;
  Register reg;
  /// Of a register.
  uint8_t bits = 0;
  bool writable = false;
};

class Symbols {
public:
  explicit Symbols(Code &code);

  /// A function sees the module's names, and not its caller's.
  enum class ScopeKind { Function, Braces };
  void openScope(ScopeKind kind);
  /// Also sends the scope's branches to their labels.
  void closeScope();

  /// A `.param` is a function's here, and so is private to each thread.
  void declare(const Specifiers &specifiers, const Declarator &declarator);
  void declareEntryParameter(const Specifiers &specifiers,
                             const Declarator &declarator);
  void bind(std::string_view name, const Symbol &symbol);
  Symbol find(std::string_view name);

  /// Labels the next instruction.
  void defineLabel(std::string_view name);
  /// Makes `label` the target of the last instruction.
  void branchTo(std::string_view label);
  void defineBranchTargets(std::string_view name,
                           std::vector<std::string_view> labels);
  const std::vector<std::string_view> &branchTargets(std::string_view name);

  Register constant(uint64_t value, bool wide);
  /// Holds `address` in the window of the thread's own block.
  Register sharedAddress(uint32_t address, bool wide);
  /// Takes results that nobody wants.
  Register sink() const { return sinkRegister; }
  /// The condition code of `add.cc`.
  Register carry() const { return carryRegister; }

private:
  struct Range {
    uint64_t count;
    Type type;
  };
  struct Branch {
    std::string_view label;
    uint32_t instruction;
  };
  struct Scope {
    ScopeKind kind;
    /// The local memory in use when the scope opened.
    uint64_t stackBytes = 0;
    llvm::DenseMap<llvm::StringRef, Symbol> names;
    /// A register of `%r<9>` gets a slot only when it is first named.
    llvm::DenseMap<llvm::StringRef, Range> ranges;
    llvm::DenseMap<llvm::StringRef, uint32_t> labels;
    std::vector<Branch> branches;
  };

  Register allocate(bool wide);
  Symbol newRegister(Type type);
  Symbol newVariable(const Specifiers &specifiers,
                     const Declarator &declarator);
  const Symbol *findIn(Scope &scope, llvm::StringRef name);

  Code &code;
  std::vector<Scope> scopes;
  std::array<std::unordered_map<uint64_t, Register>, 2> constants;
  std::unordered_map<uint32_t, Register> sharedAddresses;
  std::unordered_map<std::string_view, std::vector<std::string_view>> tables;
  Register sinkRegister;
  Register carryRegister;
  uint64_t stackBytes = 0;
  uint64_t globalBytes = 0;
};

} // namespace tilefuzz::emulator
