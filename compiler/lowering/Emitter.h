// Builds the LLVM function that each thread of a kernel runs.

#pragma once

#include "compiler/dialect/Tile.h"

#include <mlir/Dialect/LLVMIR/LLVMDialect.h>
#include <mlir/Dialect/LLVMIR/NVVMDialect.h>

#include <map>

namespace tilefuzz::compiler {

/// The name of the PTX entry point.
inline constexpr llvm::StringLiteral entryName = "kernel";

/// What one thread holds of a tile, by register number. A scalar is one.
using Registers = llvm::SmallVector<mlir::Value>;

class Emitter {
public:
  /// Declares the function beside `kernel`, and starts its body.
  explicit Emitter(KernelOp kernel);

  const Gpu &gpu;
  const unsigned warps;
  mlir::OpBuilder builder;

  template <typename OpT, typename... Args>
  OpT make(Args &&...args) {
    return OpT::create(builder, location, std::forward<Args>(args)...);
  }

  /// The LLVM type of one element of a scalar or tile. An fp8 is its bits.
  mlir::Type registerType(mlir::Type type);
  /// The layout of a tile, or for a scalar the one in which all threads hold
  /// it.
  Layout layoutOfValue(mlir::Value value) const;

  /// Shares `registers` out among `values`, in order.
  void define(mlir::ValueRange values, llvm::ArrayRef<mlir::Value> registers);
  /// Valid until the next `define`.
  const Registers &registersOf(mlir::Value value) const;
  /// The registers of each of `values`, in order.
  Registers concatenate(mlir::ValueRange values) const;
  /// Applies `scalar` to each register of up to three operands, which are
  /// scalars or of one layout, but only once to the repeats that splats and
  /// broadcasts make.
  Registers
  mapRegisters(mlir::ValueRange operands,
               llvm::function_ref<mlir::Value(mlir::ValueRange)> scalar);

  /// These are computed once, at the start of the function.
  mlir::Value constant(mlir::TypedAttr value);
  mlir::Value integer(mlir::Type type, int64_t value);
  mlir::Value i32(int64_t value);
  /// `map(number of this thread in its block)`.
  mlir::Value threadImage(const LinearMap &map);
  /// Whether the thread owns its elements of `layout`, and their indices have
  /// the setting `wanted` in those of `bits` that depend on the thread.
  mlir::Value isOwner(const Layout &layout, uint32_t bits = 0,
                      uint32_t wanted = 0);
  mlir::Value sharedAddress(int32_t offset);
  /// The address of the scratch space that was allocated to `op`.
  mlir::Value scratchAddress(mlir::Operation *op);

  /// Sign-extends or truncates an integer, but an i1 gives 0 or 1.
  mlir::Value resize(mlir::Value value, mlir::Type type);
  /// A number's bits, in the low end of an integer at least this wide, and
  /// back.
  mlir::Value toBits(mlir::Value value, unsigned leastWidth);
  mlir::Value fromBits(mlir::Value bits, mlir::Type type);

  /// Puts numbers of one type side by side in words of up to 32 bits, and back.
  /// Wider ones are words already.
  Registers pack(llvm::ArrayRef<mlir::Value> elements);
  Registers unpack(llvm::ArrayRef<mlir::Value> words, mlir::Type type);
  /// The type of the words of `count` elements.
  mlir::Type wordType(mlir::Type type, unsigned count);

  /// `address` moved by `count` elements of the register type `type`.
  mlir::Value offset(mlir::Value address, mlir::Type type, mlir::Value count);
  mlir::Value load(mlir::Type type, mlir::Value address);
  void store(mlir::Value value, mlir::Value address);
  /// Moves an aligned run of elements with one instruction.
  Registers load(mlir::Type type, unsigned count, mlir::Value address);
  void store(llvm::ArrayRef<mlir::Value> run, mlir::Value address);
  void barrier();
  /// The number that the lane whose own differs by `laneMask` holds.
  mlir::Value shuffle(mlir::Value value, uint32_t laneMask);
  /// The number that the lane `lane` holds.
  mlir::Value shuffle(mlir::Value value, mlir::Value lane);

  enum class Effect { None, Memory };
  /// One PTX instruction. A null `result` means that it has none.
  mlir::Value ptx(mlir::Type result, llvm::StringRef text,
                  llvm::StringRef constraints, mlir::ValueRange operands,
                  Effect effect = Effect::None);
  /// One with `count` results of one type.
  Registers ptx(mlir::Type result, unsigned count, llvm::StringRef text,
                llvm::StringRef constraints, mlir::ValueRange operands,
                Effect effect = Effect::None);
  /// Calls a function of libdevice whose result has its argument's type.
  mlir::Value callLibdevice(llvm::StringRef name, mlir::ValueRange arguments);

  /// An empty block, whose arguments have the types of `like`.
  mlir::Block *addBlock(mlir::ValueRange like = {});
  /// Goes on at the end of `block`, and gives its arguments.
  Registers enter(mlir::Block *block);
  /// Runs what `body` emits in the threads where `condition` holds.
  void when(mlir::Value condition, llvm::function_ref<void()> body);
  /// A loop with a positive step. `body` takes the counter and the carried
  /// values, and gives the next ones.
  Registers loop(mlir::Value from, mlir::Value to, mlir::Value step,
                 const Registers &initial,
                 llvm::function_ref<Registers(mlir::Value, Registers)> body);

private:
  mlir::Location location;
  mlir::LLVM::LLVMFuncOp function;
  mlir::LLVM::GlobalOp sharedMemory;
  /// Inserts into the entry block, which dominates everything.
  mlir::OpBuilder prologue;
  mlir::Value threadId;
  llvm::DenseMap<mlir::Value, Registers> lowered;
  llvm::DenseMap<mlir::Attribute, mlir::Value> constants;
  std::map<llvm::SmallVector<uint32_t, 8>, mlir::Value> threadImages;
  /// Of each unpacked element: its word, and its place in that.
  llvm::DenseMap<mlir::Value, std::pair<mlir::Value, size_t>> origins;

  mlir::Value packWord(llvm::ArrayRef<mlir::Value> elements, mlir::Type word);
  mlir::Value shuffle(mlir::Value value, mlir::Value lane,
                      mlir::NVVM::ShflKind kind);
};

/// The letter by which inline PTX asks for a register that holds `type`.
char constraintFor(mlir::Type type);
/// `{$first, ...}`, a vector of operands of inline PTX.
std::string operandList(size_t first, size_t count);
/// As many constraints, each followed by a comma.
std::string repeated(std::string_view constraint, size_t count);

} // namespace tilefuzz::compiler
