// Keeps what is written apart from the initial bytes.

#include "oracle/simulation/Heap.h"

#include "program/Error.h"

#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::oracle {

Heap::Heap(const program::Program &program, size_t inputSet)
    : initial(materialize(program, inputSet)), writes(initial.size()) {
  for (const program::Parameter &parameter : program.parameters)
    dtypes.push_back(program.typeOf(parameter.value).dtype);
}

int64_t Heap::lengthAround(size_t parameter, int64_t offset) const {
  auto length =
      int64_t(initial[parameter].size() / byteSize(dtypes[parameter]));
  if (offset < 0 || offset >= length)
    throw InputError("in extended precision, the kernel leaves its buffers");
  return length;
}

Real Heap::read(size_t parameter, int64_t offset) const {
  lengthAround(parameter, offset);
  program::DType dtype = dtypes[parameter];
  Real first =
      decodeReal(dtype, readElement(initial[parameter], dtype, offset));
  return writes[parameter].empty() ? first
                                   : writes[parameter][offset].value_or(first);
}

void Heap::write(size_t parameter, int64_t offset, Real value) {
  writes[parameter].resize(lengthAround(parameter, offset));
  writes[parameter][offset] = value;
}

program::Memory Heap::memory() const {
  program::Memory memory = initial;
  for (auto [bytes, dtype, values] : llvm::zip_equal(memory, dtypes, writes))
    for (auto [offset, value] : llvm::enumerate(values))
      if (value)
        writeElement(bytes, dtype, int64_t(offset), encodeReal(dtype, *value));
  return memory;
}

} // namespace tilefuzz::oracle
