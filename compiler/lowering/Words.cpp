// Elements in memory, and side by side in registers.

#include "compiler/lowering/Emitter.h"

using namespace mlir;

namespace tilefuzz::compiler {
namespace {

constexpr unsigned wordBytes = 4;

/// An i1 takes a byte.
Type memoryType(Type type) {
  return type.isInteger(1) ? IntegerType::get(type.getContext(), 8) : type;
}

unsigned naturalAlignment(Type type) {
  return isa<LLVM::LLVMPointerType>(type) ? 8 : elementBytes(type);
}

Value vectorOf(Emitter &emit, ArrayRef<Value> elements) {
  Value vector = emit.make<LLVM::PoisonOp>(
      VectorType::get(elements.size(), elements[0].getType()));
  for (auto [place, element] : llvm::enumerate(elements))
    vector = emit.make<LLVM::InsertElementOp>(vector, element, emit.i32(place));
  return vector;
}

Registers elementsOf(Emitter &emit, Value vector) {
  Registers elements(cast<VectorType>(vector.getType()).getNumElements());
  for (auto [place, element] : llvm::enumerate(elements))
    element = emit.make<LLVM::ExtractElementOp>(vector, emit.i32(place));
  return elements;
}

} // namespace

Type Emitter::wordType(Type type, unsigned count) {
  unsigned bytes = naturalAlignment(type);
  return bytes >= wordBytes
             ? type
             : builder.getIntegerType(8 * std::min(wordBytes, count * bytes));
}

/// Elements that are still as they came out of a word are that word again, so
/// that what is only moved is never taken apart.
Value Emitter::packWord(ArrayRef<Value> elements, Type word) {
  Value origin = origins.lookup(elements[0]).first;
  if (origin && origin.getType() == word &&
      llvm::all_of(llvm::enumerate(elements), [&](auto each) {
        return origins.lookup(each.value()) == std::pair(origin, each.index());
      }))
    return origin;
  Registers stored(elements);
  for (Value &element : stored)
    if (element.getType().isInteger(1))
      element = resize(element, builder.getI8Type());
  if (stored.size() == 1)
    return toBits(stored[0], 8);
  return make<LLVM::BitcastOp>(word, vectorOf(*this, stored));
}

Registers Emitter::pack(ArrayRef<Value> elements) {
  Type type = elements[0].getType(), word = wordType(type, elements.size());
  if (word == type)
    return Registers(elements);
  size_t share = elementBytes(word) / elementBytes(type);
  Registers words;
  for (size_t first = 0; first < elements.size(); first += share)
    words.push_back(packWord(elements.slice(first, share), word));
  return words;
}

Registers Emitter::unpack(ArrayRef<Value> words, Type type) {
  if (words[0].getType() == type)
    return Registers(words);
  int64_t share = elementBytes(words[0].getType()) / elementBytes(type);
  Registers all;
  for (Value word : words) {
    Registers elements = {word};
    if (share > 1)
      elements = elementsOf(
          *this, make<LLVM::BitcastOp>(VectorType::get(share, memoryType(type)),
                                       word));
    for (auto [place, element] : llvm::enumerate(elements)) {
      all.push_back(element.getType() == type ? element
                                              : fromBits(element, type));
      origins[all.back()] = {word, place};
    }
  }
  return all;
}

Value Emitter::offset(Value address, Type type, Value count) {
  // Never `inbounds`: a pointer may leave its buffer, and come back.
  return make<LLVM::GEPOp>(address.getType(), memoryType(type), address,
                           ValueRange(count));
}

Value Emitter::load(Type type, Value address) {
  Value value =
      make<LLVM::LoadOp>(memoryType(type), address, naturalAlignment(type));
  return type.isInteger(1) ? resize(value, type) : value;
}

void Emitter::store(Value value, Value address) {
  if (value.getType().isInteger(1))
    value = resize(value, builder.getI8Type());
  make<LLVM::StoreOp>(value, address, naturalAlignment(value.getType()));
}

Registers Emitter::load(Type type, unsigned count, Value address) {
  if (count == 1)
    return {load(type, address)};
  Type word = wordType(type, count);
  unsigned bytes = count * naturalAlignment(type),
           words = bytes / naturalAlignment(word);
  if (words == 1)
    return unpack(load(word, address), type);
  Value vector =
      make<LLVM::LoadOp>(VectorType::get(words, word), address, bytes);
  return unpack(elementsOf(*this, vector), type);
}

void Emitter::store(ArrayRef<Value> run, Value address) {
  Registers words = run.size() == 1 ? Registers(run) : pack(run);
  if (words.size() == 1)
    return store(words[0], address);
  make<LLVM::StoreOp>(vectorOf(*this, words), address,
                      run.size() * naturalAlignment(run[0].getType()));
}

} // namespace tilefuzz::compiler
