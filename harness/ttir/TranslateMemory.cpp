// Translates pointers, block pointers and descriptors, and their accesses.

#include "harness/ttir/Signs.h"
#include "harness/ttir/Translator.h"
#include "program/Typing.h"

#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::harness::ttir {

using namespace program;

void Translator::addMemoryRules(Rules &rules) {
  rules["tt.addptr"] = &Translator::addPointer;
  rules["tt.load"] = &Translator::load;
  rules["tt.store"] = &Translator::store;
  rules["tt.atomic_rmw"] = &Translator::atomic;
  rules["tt.atomic_cas"] = &Translator::compareAndSwap;
  for (const char *name : {"gpu.barrier", "ttg.barrier", "ttg.local_barrier"})
    rules[name] = &Translator::barrier;
  rules["tt.make_tensor_ptr"] = &Translator::window;
  rules["tt.make_tensor_descriptor"] = &Translator::descriptor;
  rules["tt.advance"] = &Translator::advance;
  rules["tt.descriptor_load"] = &Translator::loadDescribed;
  rules["tt.descriptor_store"] = rules["tt.descriptor_reduce"] =
      &Translator::storeDescribed;
  rules["tt.descriptor_gather"] = &Translator::gatherDescribed;
  rules["tt.descriptor_scatter"] = &Translator::scatterDescribed;
}

/// Triton accesses a buffer of i1 as one of i8.
ValueId Translator::toStored(ValueId value, ValueId pointer) {
  if (dtypeOf(pointer) != DType::I1)
    return bitcast(value, dtypeOf(pointer));
  ValueId narrow = beforeWidening(value);
  if (dtypeOf(narrow) != DType::I1 && bitsOf(narrow).value_or(2) > 1)
    throw TypeError("it may put more than 0 or 1 into a buffer of i1");
  return cast(narrow, DType::I1);
}

ValueId Translator::fromStored(ValueId value, const ir::Op &op) {
  DType wanted = resultType(op).dtype;
  bool isAlike = ttir::withSign(dtypeOf(value), isUnsigned(wanted)) == wanted;
  return isAlike ? value : bitcast(value, wanted);
}

void Translator::addMask(Values &operands, const ir::Op &op, size_t index) {
  if (index < op.operands.size())
    operands.push_back(operand(op, index));
}

static Attributes boundaryChecks(const ir::Op &op) {
  Attributes checks{.checkedAxes = op.numbers("boundaryCheck")};
  llvm::sort(checks.checkedAxes);
  if (std::optional<int64_t> padding = op.number("padding"))
    checks.padding = padding == 1 ? Padding::Zero : Padding::NaN;
  return checks;
}

/// Triton extends the sign of every offset.
Values Translator::addPointer(const ir::Op &op) {
  ValueId offsets = withSign(operand(op, 1), false);
  if (dtypeOf(offsets) != DType::I64)
    offsets = cast(offsets, DType::I32);
  return {emit(OpKind::AddPtr, {operand(op, 0), offsets})};
}

Values Translator::load(const ir::Op &op) {
  ValueId pointer = operand(op, 0);
  Values operands = {pointer};
  if (typeOf(pointer).isBlockPointer())
    return {
        fromStored(emit(OpKind::LoadBlock, operands, boundaryChecks(op)), op)};
  addMask(operands, op, 1);
  if (op.operands.size() > 2)
    operands.push_back(toStored(operand(op, 2), pointer));
  return {fromStored(emit(OpKind::Load, operands), op)};
}

Values Translator::store(const ir::Op &op) {
  ValueId pointer = operand(op, 0);
  Values operands = {pointer, toStored(operand(op, 1), pointer)};
  if (typeOf(pointer).isBlockPointer())
    return emitAll(OpKind::StoreBlock, operands, boundaryChecks(op));
  addMask(operands, op, 2);
  return emitAll(OpKind::Store, operands);
}

/// Whether `mask` is made from the sign of the float `value`, within `depth`
/// ops.
bool Translator::testsSignOf(ValueId mask, ValueId value, int depth) const {
  const Op *op = definition(mask);
  return op && depth > 0 && llvm::any_of(op->operands, [&](ValueId source) {
           return source == value || testsSignOf(source, value, depth - 1);
         });
}

Values Translator::emitAtomic(const ir::Op &op, OpKind kind,
                              const Values &operands) {
  Values found = emitAll(kind, operands, {.fetches = uses[op.results[0]] > 0});
  return found.empty() ? found : Values{fromStored(found[0], op)};
}

Values Translator::atomic(const ir::Op &op) {
  using enum OpKind;
  // In Triton's order, from 1.
  static constexpr std::array kinds = {
      AtomicAnd, AtomicOr,  AtomicXor, AtomicAdd, AtomicAdd,
      AtomicMax, AtomicMin, AtomicMax, AtomicMin, AtomicXchg};
  auto index = static_cast<size_t>(op.number("atomic_rmw_op").value_or(0) - 1);
  if (index >= kinds.size())
    throw TypeError("it is of an unknown kind");
  OpKind kind = kinds[index];
  ValueId pointer = operand(op, 0), value = operand(op, 1);
  DType dtype = dtypeOf(pointer);
  std::optional<bool> onUnsigned = readsUnsigned(op);
  // The front end takes the extreme of floats as that of their bits: signed
  // where the operand is positive, and else the opposite one, unsigned.
  const Op *bits = definition(value);
  while (bits && bits->kind == Cast && isInteger(dtypeOf(bits->operands[0])))
    bits = definition(bits->operands[0]);
  if (isFloat(dtype) && onUnsigned && bits && bits->kind == Bitcast &&
      op.operands.size() > 2 &&
      testsSignOf(operand(op, 2), bits->operands[0], 8)) {
    if (*onUnsigned)
      kind = kind == AtomicMax ? AtomicMin : AtomicMax;
    value = bits->operands[0];
  } else if (kind != AtomicXchg &&
             (isFloat(dtype) != isFloat(resultType(op).dtype) ||
              onUnsigned.value_or(isUnsigned(dtype)) != isUnsigned(dtype))) {
    throw TypeError("it takes its buffer for one of another dtype");
  }
  Values operands = {pointer, toStored(value, pointer)};
  // The front end gives every atomic a mask.
  if (op.operands.size() > 2 && bitsOf(operand(op, 2)) != 1)
    addMask(operands, op, 2);
  return emitAtomic(op, kind, operands);
}

Values Translator::compareAndSwap(const ir::Op &op) {
  ValueId pointer = operand(op, 0);
  return emitAtomic(op, OpKind::AtomicCas,
                    {pointer, toStored(operand(op, 2), pointer),
                     toStored(operand(op, 1), pointer)});
}

Values Translator::barrier(const ir::Op &) {
  return emitAll(OpKind::Barrier, {});
}

Values Translator::window(const ir::Op &op) {
  Values operands = {operand(op, 0)};
  operands.append(indices(llvm::ArrayRef(op.operands).drop_front()));
  return {emit(OpKind::BlockPtr, operands, {.order = op.numbers("order")},
               resultType(op).withDType(dtypeOf(operands[0])))};
}

/// `sizes` are the extents and then the strides, of which the last must be 1.
ValueId Translator::describe(ValueId base, llvm::ArrayRef<ir::ValueId> sizes,
                             const Shape &shape, bool onHost) {
  if (sizes.size() != 2 * shape.size())
    throw TypeError("a descriptor comes without its shape and strides");
  Values operands = {base};
  operands.append(indices(sizes));
  return emit(OpKind::Descriptor, operands, {.onHost = onHost},
              Type::descriptor(dtypeOf(base), shape));
}

Values Translator::descriptor(const ir::Op &op) {
  if (op.number("padding").value_or(1) != 1)
    throw TypeError("it pads with NaN");
  return {describe(operand(op, 0), llvm::ArrayRef(op.operands).drop_front(),
                   resultType(op).shape, /*onHost=*/false)};
}

Values Translator::advance(const ir::Op &op) {
  Values operands = {operand(op, 0)};
  operands.append(indices(llvm::ArrayRef(op.operands).drop_front()));
  return {emit(OpKind::Advance, operands)};
}

/// The tile of this and the next may lack leading extents of 1.
Values Translator::loadDescribed(const ir::Op &op) {
  Values operands = {operand(op, 0)};
  operands.append(indices(llvm::ArrayRef(op.operands).drop_front()));
  return {reshape(fromStored(emit(OpKind::LoadDesc, operands), op),
                  resultType(op).shape)};
}

Values Translator::storeDescribed(const ir::Op &op) {
  ValueId array = operand(op, 0);
  Values operands = {
      array, reshape(toStored(operand(op, 1), array), typeOf(array).shape)};
  operands.append(indices(llvm::ArrayRef(op.operands).drop_front(2)));
  using enum OpKind;
  // Triton's numbers for its reductions. 4 and 5 count up and down, and wrap.
  static const std::map<int64_t, OpKind> kinds = {
      {0, StoreDesc},     {1, AtomicAddDesc}, {2, AtomicMinDesc},
      {3, AtomicMaxDesc}, {6, AtomicAndDesc}, {7, AtomicOrDesc},
      {8, AtomicXorDesc}};
  auto kind = kinds.find(op.number("kind").value_or(0));
  if (kind == kinds.end())
    throw TypeError("it is of an unknown kind");
  return emitAll(kind->second, operands);
}

Values Translator::gatherDescribed(const ir::Op &op) {
  Values operands = {operand(op, 0)};
  operands.append(indices(llvm::ArrayRef(op.operands).drop_front()));
  return {fromStored(emit(OpKind::GatherDesc, operands), op)};
}

Values Translator::scatterDescribed(const ir::Op &op) {
  Values operands = {operand(op, 0), toStored(operand(op, 3), operand(op, 0))};
  operands.append(indices(llvm::ArrayRef(op.operands).slice(1, 2)));
  return emitAll(OpKind::ScatterDesc, operands);
}

} // namespace tilefuzz::harness::ttir
