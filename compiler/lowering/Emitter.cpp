// The scalar building blocks of the lowering.

#include "compiler/lowering/Emitter.h"

#include "compiler/passes/Scratch.h"

#include <bit>

using namespace mlir;

namespace tilefuzz::compiler {
namespace {

constexpr unsigned globalSpace = 1, sharedSpace = 3;

} // namespace

Emitter::Emitter(KernelOp kernel)
    : gpu(kernel.getGpu()), warps(kernel.getWarps()), builder(kernel),
      location(builder.getUnknownLoc()), prologue(builder.getContext()) {
  // An external array of no length is how LLVM spells dynamic shared memory.
  if (kernel.getSharedBytes() > 0)
    sharedMemory = make<LLVM::GlobalOp>(
        LLVM::LLVMArrayType::get(builder.getI8Type(), 0), /*isConstant=*/false,
        LLVM::Linkage::External, "scratch", Attribute(), /*alignment=*/16,
        sharedSpace);

  SmallVector<Type> parameters;
  for (Type type : kernel.getBody()->getArgumentTypes())
    parameters.push_back(registerType(type));
  function = make<LLVM::LLVMFuncOp>(
      entryName, LLVM::LLVMFunctionType::get(
                     builder.getType<LLVM::LLVMVoidType>(), parameters));
  function->setAttr(NVVM::NVVMDialect::getKernelFuncAttrName(),
                    builder.getUnitAttr());
  function->setAttr(NVVM::NVVMDialect::getMaxntidAttrName(),
                    builder.getDenseI32ArrayAttr({int(warps * warpSize)}));

  builder.setInsertionPointToEnd(function.addEntryBlock(builder));
  define(kernel.getBody()->getArguments(), Registers(function.getArguments()));
  threadId = make<NVVM::ThreadIdXOp>(builder.getI32Type());
  Block *body = addBlock();
  prologue.setInsertionPoint(make<LLVM::BrOp>(body));
  builder.setInsertionPointToEnd(body);
}

Type Emitter::registerType(Type type) {
  Type element = getElementTypeOrSelf(type);
  if (isa<PointerType>(element))
    return LLVM::LLVMPointerType::get(type.getContext(), globalSpace);
  return isFp8(element) ? builder.getI8Type() : element;
}

Layout Emitter::layoutOfValue(Value value) const {
  return isa<RankedTensorType>(value.getType()) ? layoutOf(value.getType())
                                                : blockedLayout(1, warps);
}

void Emitter::define(ValueRange values, ArrayRef<Value> registers) {
  for (Value value : values) {
    size_t count = layoutOfValue(value).registers.size();
    lowered[value] = Registers(registers.take_front(count));
    registers = registers.drop_front(count);
  }
  assert(registers.empty() && "each register must belong to a value");
}

const Registers &Emitter::registersOf(Value value) const {
  return lowered.at(value);
}

Registers Emitter::concatenate(ValueRange values) const {
  Registers all;
  for (Value value : values)
    all.append(registersOf(value));
  return all;
}

Registers Emitter::mapRegisters(ValueRange operands,
                                function_ref<Value(ValueRange)> scalar) {
  std::array<Value, 3> row;
  assert(operands.size() <= row.size());
  DenseMap<std::tuple<Value, Value, Value>, Value> seen;
  Registers results(registersOf(operands.back()).size());
  for (auto [number, result] : llvm::enumerate(results)) {
    for (auto [slot, operand] : llvm::zip(row, operands))
      slot = registersOf(operand)[number % registersOf(operand).size()];
    auto [entry, isNew] = seen.try_emplace({row[0], row[1], row[2]});
    if (isNew)
      entry->second = scalar(ArrayRef(row).take_front(operands.size()));
    result = entry->second;
  }
  return results;
}

Value Emitter::constant(TypedAttr value) {
  Value &cached = constants[value];
  if (!cached)
    cached = LLVM::ConstantOp::create(prologue, location, value);
  return cached;
}

Value Emitter::integer(Type type, int64_t value) {
  return constant(builder.getIntegerAttr(type, value));
}

Value Emitter::i32(int64_t value) {
  return integer(builder.getI32Type(), value);
}

Value Emitter::threadImage(const LinearMap &map) {
  Value &image = threadImages[map.images];
  if (image)
    return image;
  // Bits that move equally far are masked and shifted together.
  std::map<int, uint32_t> masksByDistance;
  for (auto [from, targets] : llvm::enumerate(map.images))
    for (uint32_t rest = targets; rest != 0; rest &= rest - 1)
      masksByDistance[std::countr_zero(rest) - int(from)] |= 1U << from;
  for (auto [distance, mask] : masksByDistance) {
    Value term = LLVM::AndOp::create(prologue, location, threadId, i32(mask));
    if (distance > 0)
      term = LLVM::ShlOp::create(prologue, location, term, i32(distance));
    else if (distance < 0)
      term = LLVM::LShrOp::create(prologue, location, term, i32(-distance));
    image = image ? LLVM::XOrOp::create(prologue, location, image, term) : term;
  }
  if (!image)
    image = i32(0);
  return image;
}

Value Emitter::isOwner(const Layout &layout, uint32_t bits, uint32_t wanted) {
  LinearMap threads = layout.threads();
  uint32_t tested = threads.ignoredBits() | threads.preimage(bits);
  if (tested == 0)
    return constant(builder.getBoolAttr(true));
  return make<LLVM::ICmpOp>(LLVM::ICmpPredicate::eq,
                            make<LLVM::AndOp>(threadId, i32(tested)),
                            i32(threads.preimage(wanted)));
}

Value Emitter::sharedAddress(int32_t bytes) {
  assert(sharedMemory && "shared memory must be allocated first");
  return offset(make<LLVM::AddressOfOp>(sharedMemory), builder.getI8Type(),
                i32(bytes));
}

Value Emitter::scratchAddress(Operation *op) {
  std::optional<ScratchRange> range = scratchOf(op);
  assert(range && "shared memory must be allocated first");
  return sharedAddress(range->begin);
}

Value Emitter::resize(Value value, Type type) {
  unsigned from = value.getType().getIntOrFloatBitWidth();
  unsigned to = type.getIntOrFloatBitWidth();
  if (from == to)
    return value;
  if (from > to)
    return make<LLVM::TruncOp>(type, value);
  if (from == 1)
    return make<LLVM::ZExtOp>(type, value);
  return make<LLVM::SExtOp>(type, value);
}

Value Emitter::toBits(Value value, unsigned leastWidth) {
  unsigned width = value.getType().getIntOrFloatBitWidth();
  if (isa<FloatType>(value.getType()))
    value = make<LLVM::BitcastOp>(builder.getIntegerType(width), value);
  if (width < leastWidth)
    value = make<LLVM::ZExtOp>(builder.getIntegerType(leastWidth), value);
  return value;
}

Value Emitter::fromBits(Value bits, Type type) {
  bits = resize(bits, builder.getIntegerType(type.getIntOrFloatBitWidth()));
  return isa<FloatType>(type) ? make<LLVM::BitcastOp>(type, bits) : bits;
}

void Emitter::barrier() { make<NVVM::Barrier0Op>(); }

Value Emitter::shuffle(Value value, uint32_t laneMask) {
  return shuffle(value, i32(laneMask), NVVM::ShflKind::bfly);
}

Value Emitter::shuffle(Value value, Value lane) {
  return shuffle(value, lane, NVVM::ShflKind::idx);
}

Value Emitter::shuffle(Value value, Value lane, NVVM::ShflKind kind) {
  Type word = builder.getI32Type();
  auto shuffleWord = [&](Value bits) -> Value {
    return make<NVVM::ShflOp>(
        word, /*thread_mask=*/i32(-1), resize(bits, word), lane,
        /*mask_and_clamp=*/i32(warpSize - 1), kind, UnitAttr());
  };
  Value bits = toBits(value, 32), moved = shuffleWord(bits);
  if (bits.getType() != word) {
    Value half = integer(bits.getType(), 32);
    Value high = shuffleWord(make<LLVM::LShrOp>(bits, half));
    high = make<LLVM::ShlOp>(toBits(high, 64), half);
    moved = make<LLVM::OrOp>(high, toBits(moved, 64));
  }
  return fromBits(moved, value.getType());
}

Value Emitter::callLibdevice(StringRef name, ValueRange arguments) {
  auto callee = cast<ModuleOp>(function->getParentOp())
                    .lookupSymbol<LLVM::LLVMFuncOp>(name);
  if (!callee) {
    OpBuilder outside(function);
    callee = LLVM::LLVMFuncOp::create(
        outside, location, name,
        LLVM::LLVMFunctionType::get(arguments[0].getType(),
                                    llvm::to_vector(arguments.getTypes())));
  }
  return make<LLVM::CallOp>(callee, arguments).getResult();
}

Block *Emitter::addBlock(ValueRange like) {
  Block *block = &function.getBody().emplaceBlock();
  for (Type type : like.getTypes())
    block->addArgument(type, location);
  return block;
}

Registers Emitter::enter(Block *block) {
  builder.setInsertionPointToEnd(block);
  return Registers(block->getArguments());
}

void Emitter::when(Value condition, function_ref<void()> body) {
  if (condition == constants.lookup(builder.getBoolAttr(true)))
    return body();
  Block *taken = addBlock(), *after = addBlock();
  make<LLVM::CondBrOp>(condition, taken, after);
  builder.setInsertionPointToEnd(taken);
  body();
  make<LLVM::BrOp>(after);
  builder.setInsertionPointToEnd(after);
}

Registers Emitter::loop(Value from, Value to, Value step,
                        const Registers &initial,
                        function_ref<Registers(Value, Registers)> body) {
  Block *header = addBlock(initial), *turn = addBlock(), *after = addBlock();
  auto enterHeader = [&](Value counter, Registers values) {
    values.push_back(counter);
    make<LLVM::BrOp>(values, header);
  };
  Registers carried(header->getArguments());
  Value counter = header->addArgument(from.getType(), location);
  enterHeader(from, initial);

  builder.setInsertionPointToEnd(header);
  make<LLVM::CondBrOp>(
      make<LLVM::ICmpOp>(LLVM::ICmpPredicate::slt, counter, to), turn, after);
  builder.setInsertionPointToEnd(turn);
  Registers next = body(counter, carried);
  enterHeader(make<LLVM::AddOp>(counter, step), std::move(next));
  builder.setInsertionPointToEnd(after);
  return carried;
}

} // namespace tilefuzz::compiler
