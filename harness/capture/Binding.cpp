// Turns storages into buffers, and views of them into pointer arithmetic.

#include "harness/capture/Binding.h"

#include "program/Builder.h"
#include "program/Error.h"
#include "program/Limits.h"

#include <fmt/format.h>

namespace tilefuzz::harness::capture {

using namespace program;

static Bits scalarBits(const Argument &argument, DType dtype) {
  llvm::StringRef text = argument.value;
  double real = 0;
  if (isFloat(dtype) && !text.getAsDouble(real))
    return encodeFloat(dtype, real);
  // The IR's integers have no sign, so an unsigned one keeps only its bits.
  int64_t whole = 0;
  uint64_t large = 0;
  if (!text.getAsInteger(10, whole))
    return encodeInteger(dtype, whole);
  if (!text.getAsInteger(10, large))
    return encodeInteger(dtype, static_cast<int64_t>(large));
  throw InputError(fmt::format("the argument '{}' is {}, which is no {}",
                               argument.name, argument.value, name(dtype)));
}

Binding::Binding(Program imported, const Record &record)
    : kernel(std::move(imported)) {
  std::vector<Parameter> given = std::exchange(kernel.parameters, {});
  if (given.size() != record.arguments.size())
    throw InputError(
        fmt::format("the kernel has {} parameters, but was given {} arguments",
                    given.size(), record.arguments.size()));
  for (auto [parameter, argument] : llvm::zip(given, record.arguments)) {
    kernel.values[parameter.value].name = argument.name;
    if (kernel.isBuffer(parameter)) {
      bindPointer(parameter, argument, record);
      continue;
    }
    parameter.recipes = {Recipe::constant(
        scalarBits(argument, kernel.typeOf(parameter.value).dtype))};
    kernel.parameters.push_back(parameter);
    backing.emplace_back();
  }
}

void Binding::bindPointer(Parameter parameter, const Argument &argument,
                          const Record &record) {
  DType dtype = kernel.typeOf(parameter.value).dtype;
  int64_t size = byteSize(dtype);
  size_t index = argument.storage.value_or(record.storages.size());
  if (index >= record.storages.size() || argument.offset % size != 0)
    throw InputError(fmt::format("the argument '{}' is no pointer to {}",
                                 argument.name, name(dtype)));
  int64_t offset = argument.offset / size;
  for (auto [at, other, shared] : llvm::enumerate(kernel.parameters, backing))
    if (shared && shared->storage == index &&
        kernel.typeOf(other.value).dtype == dtype) {
      shared->firstPointer = std::min(shared->firstPointer, offset);
      views.push_back({parameter.value, at, offset});
      return;
    }

  const Storage &storage = record.storages[index];
  int64_t elements = std::min(storage.size / size, limits::totalBufferElements);
  parameter.recipes = {Recipe()};
  if (!storage.file.empty() && elements > 0) {
    Bytes bytes = readTensorFile(storage.file.parent_path(),
                                 storage.file.filename(), elements * size);
    elements = std::ssize(bytes) / size;
    // Memory that nothing has written yet holds any byte.
    if (dtype == DType::I1)
      for (uint8_t &byte : bytes)
        byte = byte != 0;
    parameter.recipes = {Recipe::contents(dtype, std::move(bytes))};
  }
  parameter.elements = std::max<int64_t>(elements, 1);
  views.push_back({parameter.value, kernel.parameters.size(), offset});
  kernel.parameters.push_back(std::move(parameter));
  backing.emplace_back(Backing{index, elements < storage.size / size, offset});
}

Program Binding::whole() const {
  std::vector<int64_t> starts(kernel.parameters.size()), ends;
  for (const Parameter &parameter : kernel.parameters)
    ends.push_back(parameter.elements);
  return part(starts, ends);
}

Program Binding::part(llvm::ArrayRef<int64_t> starts,
                      llvm::ArrayRef<int64_t> ends) const {
  Program program = kernel;
  for (auto [parameter, start, end] :
       llvm::zip_equal(program.parameters, starts, ends)) {
    parameter.elements = end - start;
    Recipe &recipe = parameter.recipes[0];
    if (recipe.tensor && start > 0) {
      const auto &[dtype, bytes] = *recipe.tensor;
      recipe = Recipe::contents(dtype, {bytes.begin() + start * byteSize(dtype),
                                        bytes.begin() + end * byteSize(dtype)});
    }
  }

  std::vector<Op> prologue;
  Builder builder(program, prologue);
  for (auto [value, index, offset] : views) {
    offset -= starts[index];
    ValueId &buffer = program.parameters[index].value;
    if (value == buffer && offset == 0)
      continue;
    if (value == buffer)
      buffer = program.addValue(program.typeOf(value),
                                program.values[value].name + "_storage");
    builder.emit(OpKind::AddPtr,
                 {buffer, builder.index(static_cast<int32_t>(offset))});
    prologue.back().results = {value};
  }
  program.body.ops.insert(program.body.ops.begin(), prologue.begin(),
                          prologue.end());
  return program;
}

} // namespace tilefuzz::harness::capture
