// The operands and declarations of PTX, as they are written.

#pragma once

#include "emulator/ptx/Lexer.h"
#include "emulator/ptx/Type.h"

#include <vector>

namespace tilefuzz::emulator {

struct Literal {
  uint64_t bits = 0;
  /// Null for an integer.
  const Format *format = nullptr;

  /// The bits that the literal stands for in an operand of `type`.
  uint64_t as(Type type) const;
};

struct Operand {
  enum class Kind {
    /// `name`, `!name`, or `name+literal`.
    Name,
    Literal,
    /// `[name+literal]`, where either may be missing, then any `items`.
    Address,
    /// `{items}` or `(items)`.
    List,
    /// `item|item`.
    Pair,
  };
  Kind kind = Kind::Name;
  bool negated = false;
  std::string_view name;
  Literal literal;
  std::vector<Operand> items;
};

/// What stands before the names in `.shared .align 16 .b8 a[4], b[];`.
struct Specifiers {
  /// Empty for registers.
  std::optional<Space> space;
  Type type;
  uint64_t alignment = 1;
  uint64_t vectorLength = 1;
};

struct Declarator {
  std::string_view name;
  /// The 8 of `%r<8>`.
  std::optional<uint64_t> range;
  /// Zero for an array of unknown size.
  uint64_t bytes = 0;
  std::vector<uint8_t> initialBytes;
};

uint64_t parseInteger(Lexer &lexer);
/// Reads up to and including the `;`.
void parseOperands(Lexer &lexer, std::vector<Operand> &operands);

bool atDeclaration(const Lexer &lexer);
Specifiers parseSpecifiers(Lexer &lexer);
Declarator parseDeclarator(Lexer &lexer, const Specifiers &specifiers);

} // namespace tilefuzz::emulator
