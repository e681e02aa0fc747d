// What an instruction family uses to turn one statement into a handler.
//
// A family takes the modifiers that it knows, reads the operands from left to
// right, and emits a lambda that has captured them:
//
//     Type type = d.type();
//     Register result = d.result(type), source = d.source(type);
//     d.emit([=](Warp &warp) { warp.write(result, warp.read(source, type)); });
//
// A modifier or an operand that is left over makes the statement unknown, so
// nothing is ignored unless a family says so.

#pragma once

#include "emulator/Stop.h"
#include "emulator/decode/Symbols.h"
#include "emulator/numerics/WideVectors.h"

#include <llvm/ADT/SmallVector.h>

namespace tilefuzz::emulator {

/// The label that `ret` goes to. No PTX name can clash with it.
inline constexpr std::string_view returnLabel = "<return>";

using Registers = std::span<const Register>;

template <class T>
struct Choice {
  std::string_view name;
  T value;
};

class Decoder {
public:
  Decoder(Code &code, Symbols &symbols, int arch)
      : arch(arch), symbols(symbols), code(code) {}

  /// `statement` has the guard, line and text.
  void start(const Instruction &statement, std::string_view opcode,
             std::span<const Operand> operands);
  /// Refuses whatever the family has not used.
  void finish() const;

  // Modifiers, which are named without their dots.

  std::string_view mnemonic() const { return name; }
  bool take(std::string_view modifier);
  /// Takes modifiers that change nothing here. Says whether there were any.
  bool takeAny(std::initializer_list<std::string_view> names);
  void require(std::string_view modifier);
  /// Takes the first modifier that `parse` gives a value for.
  template <class Parse>
  auto takeParsed(Parse parse) {
    for (auto *next = modifiers.begin(); next != modifiers.end(); ++next) {
      if (auto value = parse(*next)) {
        modifiers.erase(next);
        return value;
      }
    }
    return decltype(parse(""))();
  }
  template <class T, size_t N>
  std::optional<T> choose(const Choice<T> (&choices)[N]) {
    for (const Choice<T> &choice : choices)
      if (take(choice.name))
        return choice.value;
    return std::nullopt;
  }
  /// The value of a modifier that must be there, such as a comparison.
  template <class T>
  T need(std::optional<T> value, std::string_view what) {
    if (!value)
      lacks(what);
    return *value;
  }
  /// The next type. Only `anyType` allows pairs of integers, fp8 and tf32.
  Type type();
  Type anyType();
  bool hasFloatType() const;
  /// Generic if there is none.
  Space space();
  /// `.v2`, `.v4` or `.v8`, else 1.
  unsigned vectorLength();
  std::optional<Rounding> rounding();
  /// Refuses the statement unless its modifiers and types go together.
  void check(bool supported) const;

  // Operands, each call taking the next.

  size_t operandsLeft() const { return operands.size(); }
  const Operand &peek() const;
  const Operand &next();
  /// A register may be wider than `type`, as `ld`, `st` and `cvt` allow.
  Register result(Type type) { return result(next(), type); }
  Register source(Type type) { return source(next(), type); }
  /// `a` or `a|p`. Without a `p`, the second is the sink.
  std::pair<Register, Register> resultAndPredicate(Type type);
  Registers results(Type type, size_t count);
  Registers sources(Type type, size_t count);
  Predicate predicate();
  Address address(Space space);
  /// `[map, {coordinates}]`.
  std::pair<Address, Registers> tensorAddress(size_t rank);
  uint64_t immediate();
  std::string_view label();

  // The instruction.

  /// `handler` is called with the warp, and is never destroyed.
  template <class Handler>
  void emit(const Handler &handler) {
    static_assert(std::is_trivially_destructible_v<Handler>);
    append(hasWideVectors() ? runWide<Handler> : run<Handler>,
           new (code.arena.Allocate<Handler>()) Handler(handler));
  }
  void setRole(Instruction::Role role) { instruction.role = role; }
  void setOffered(Register offered) { instruction.offered = offered; }
  void setWork(Work work) {
    instruction.work = work;
    code.hasLandings |= work == Work::BulkLoad || work == Work::RemoteStore;
  }
  void markSwap(const Address &address) {
    code.swapAddresses.push_back(address.base.slot);
  }
  void markTensorMemory() { code.usesTensorMemory = true; }
  /// Says that the ISA leaves the result's last bits open.
  void markApproximate() { code.approximate = true; }
  /// Says that the instruction is atomic or volatile.
  void markStrongAccess(Space space) {
    code.synchronises |= space == Space::Global || space == Space::Generic;
  }

  const int arch;
  Symbols &symbols;
  /// From a `used_bytes_mask` pragma, until the next `ld` takes it.
  uint32_t usedBytes = ~0u;

private:
  template <class Handler>
  static void run(const void *self, Warp &warp) {
    (*static_cast<const Handler *>(self))(warp);
  }
  template <class Handler>
  [[TILEFUZZ_WIDE_VECTORS]] static void runWide(const void *self, Warp &warp) {
    [[clang::always_inline]] (*static_cast<const Handler *>(self))(warp);
  }

  Register result(const Operand &operand, Type type);
  Register source(const Operand &operand, Type type);
  Address address(const Operand &operand, Space space);
  std::span<const Operand> list(size_t count);
  Registers keep(Registers registers);
  void append(decltype(Instruction::handler) handler, const void *captured);
  [[noreturn]] void lacks(std::string_view what) const;

  Code &code;
  Instruction instruction;
  std::string_view opcode;
  std::string_view name;
  llvm::SmallVector<std::string_view, 12> modifiers;
  std::span<const Operand> operands;
  std::vector<Register> read;
  std::vector<Register> written;
};

} // namespace tilefuzz::emulator
