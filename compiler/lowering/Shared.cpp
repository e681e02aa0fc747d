// Tiles in shared memory: written, read, and copied there asynchronously.

#include "compiler/layout/Slots.h"
#include "compiler/lowering/Lowering.h"
#include "compiler/passes/Buffers.h"

#include <fmt/format.h>

using namespace mlir;

namespace tilefuzz::compiler {
namespace {

/// Gives the address of the slot `thread's part ^ register's part`. Where the
/// two share no bits they add, and the second is the instruction's constant
/// offset. A swizzle makes them share a few, and each setting of those has a
/// base of its own.
class SlotAddresses {
public:
  SlotAddresses(Emitter &emit, Value base, Type type, const LinearMap &threads,
                uint32_t flipped = 0)
      : emit(emit), base(base), type(type), own(emit.threadImage(threads)),
        shared(threads.reach()), flipped(flipped) {}

  Value operator()(uint32_t slot) {
    slot ^= flipped;
    Value &first = bases[slot & shared];
    if (!first)
      first = emit.offset(base, type,
                          emit.make<LLVM::XOrOp>(own, emit.i32(slot & shared)));
    return emit.offset(first, type, emit.i32(slot & ~shared));
  }

private:
  Emitter &emit;
  Value base;
  Type type;
  Value own;
  uint32_t shared, flipped;
  std::map<uint32_t, Value> bases;
};

/// Calls `visit` with the numbers of the registers that differ only in `bits`,
/// in the order of those bits.
void forEachGroup(uint32_t registers, const LinearMap &bits,
                  function_ref<void(ArrayRef<uint32_t>)> visit) {
  SmallVector<uint32_t, 16> numbers(bits.size());
  for (uint32_t first = 0; first < registers; ++first) {
    if (first & bits.reach())
      continue;
    for (auto [place, number] : llvm::enumerate(numbers))
      number = first | bits(place);
    visit(numbers);
  }
}

/// Inline PTX takes an address in shared memory as 32 bits.
Value asOffset(Emitter &emit, Value address) {
  return emit.make<LLVM::PtrToIntOp>(emit.builder.getI32Type(), address);
}

LinearMap runsOf(const Layout &placed, Type type) {
  if (isa<LLVM::LLVMPointerType>(type))
    return {};
  return {runBits(placed, elementBytes(type))};
}

void scatter(ArrayRef<Value> values, ArrayRef<uint32_t> numbers,
             Registers &to) {
  for (auto [number, value] : llvm::zip_equal(numbers, values))
    to[number] = value;
}

Registers readMatrices(Emitter &emit, const Layout &placed,
                       const MatrixRead &plan, Type type, Value base) {
  LinearMap threads = plan.rows;
  unsigned count = threads.size() / 8;
  threads.images.resize(laneBits);
  threads.images.append(placed.warps.images);
  SlotAddresses addresses(emit, base, type, threads);
  std::string instruction = fmt::format(
      "ldmatrix.sync.aligned.m8n8.x{0}{1}.shared.b16 {2}, [${0}];", count,
      plan.isTransposed ? ".trans" : "", operandList(0, count));
  Registers results(placed.registers.size());
  forEachGroup(
      results.size(), {plan.registerBits}, [&](ArrayRef<uint32_t> numbers) {
        Registers words =
            emit.ptx(emit.builder.getI32Type(), count, instruction,
                     repeated("=r", count) + "r",
                     asOffset(emit, addresses(placed.registers(numbers[0]))),
                     Emitter::Effect::Memory);
        scatter(emit.unpack(words, type), numbers, results);
      });
  return results;
}

/// The address of one of a buffer's copies; without `copy`, of the first.
Value addressOf(Emitter &emit, Value buffer, Value copy) {
  Value base = emit.registersOf(buffer)[0];
  if (!copy)
    return base;
  RankedTensorType tile = cast<BufferType>(buffer.getType()).getTile();
  return emit.offset(base, emit.registerType(tile),
                     emit.make<LLVM::MulOp>(emit.registersOf(copy)[0],
                                            emit.i32(tile.getNumElements())));
}

} // namespace

void writeSlots(Emitter &emit, const Layout &placed, const Registers &values,
                Value base) {
  Type type = values[0].getType();
  SlotAddresses addresses(emit, base, type, placed.threads());
  forEachGroup(values.size(), runsOf(placed, type),
               [&](ArrayRef<uint32_t> numbers) {
                 emit.store(llvm::map_to_vector(numbers,
                                                [&](uint32_t number) {
                                                  return values[number];
                                                }),
                            addresses(placed.registers(numbers[0])));
               });
}

Registers readSlots(Emitter &emit, const Layout &placed, Type type, Value base,
                    uint32_t flipped) {
  SlotAddresses addresses(emit, base, type, placed.threads(), flipped);
  Registers results(placed.registers.size());
  forEachGroup(results.size(), runsOf(placed, type),
               [&](ArrayRef<uint32_t> numbers) {
                 scatter(emit.load(type, numbers.size(),
                                   addresses(placed.registers(numbers[0]))),
                         numbers, results);
               });
  return results;
}

Registers lower(Emitter &emit, AllocateOp op) {
  return {emit.sharedAddress(rangeOf(op).begin)};
}

Registers lower(Emitter &emit, WriteSharedOp op) {
  Type tile = op.getValue().getType();
  emit.when(emit.isOwner(layoutOf(tile)), [&] {
    writeSlots(emit, placedLayout(tile, op.getSlots()),
               emit.registersOf(op.getValue()),
               addressOf(emit, op.getBuffer(), {}));
  });
  return {};
}

Registers lower(Emitter &emit, ReadSharedOp op) {
  Layout placed = placedLayout(op.getType(), op.getSlots());
  Type type = emit.registerType(op.getType());
  Value base = addressOf(emit, op.getBuffer(), op.getCopy());
  if (std::optional<MatrixRead> plan =
          planMatrixRead(placed, elementBytes(type));
      plan && emit.gpu.hasLdmatrix)
    return readMatrices(emit, placed, *plan, type, base);
  return readSlots(emit, placed, type, base);
}

/// A copy that takes no bytes from its source fills its target with zeros. Only
/// one of 16 bytes can pass by the first-level cache.
Registers lower(Emitter &emit, CopyAsyncOp op) {
  Type tile = pointeesOf(op.getPointers().getType());
  Layout placed = placedLayout(tile, op.getSlots());
  SlotAddresses addresses(emit, addressOf(emit, op.getBuffer(), op.getCopy()),
                          emit.registerType(tile), placed.threads());
  unsigned bytes = op.getVector() * elementBytes(tile);
  std::string instruction = fmt::format(
      "@$0 cp.async.{}.shared.global [$1], [$2], {}{};",
      bytes == widestAccess ? "cg" : "ca", bytes, op.getMask() ? ", $3" : "");
  Value isOn = emit.make<LLVM::AndOp>(emit.registersOf(op.getEnabled())[0],
                                      emit.isOwner(layoutOf(tile)));
  const Registers &pointers = emit.registersOf(op.getPointers());
  for (size_t first = 0; first < pointers.size(); first += op.getVector()) {
    Registers operands = {isOn,
                          asOffset(emit, addresses(placed.registers(first))),
                          pointers[first]};
    if (op.getMask())
      operands.push_back(emit.make<LLVM::SelectOp>(
          emit.registersOf(op.getMask())[first], emit.i32(bytes), emit.i32(0)));
    emit.ptx(Type(), instruction, op.getMask() ? "b,r,l,r" : "b,r,l", operands,
             Emitter::Effect::Memory);
  }
  return {};
}

Registers lower(Emitter &emit, CommitCopiesOp) {
  emit.make<NVVM::CpAsyncCommitGroupOp>();
  return {};
}

Registers lower(Emitter &emit, WaitCopiesOp op) {
  emit.make<NVVM::CpAsyncWaitGroupOp>(op.getPending());
  return {};
}

} // namespace tilefuzz::compiler
