// Turns storages into buffers, and views of them into pointer arithmetic.

#include "harness/capture/Binding.h"

#include "harness/ttir/Original.h"
#include "program/Error.h"
#include "program/Limits.h"
#include "program/Verifier.h"

#include <fmt/format.h>

namespace tilefuzz::harness::capture {

using namespace program;
using Passed = program::Argument;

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

static void checkCount(size_t parameters, const Record &record) {
  if (parameters != record.arguments.size())
    throw InputError(
        fmt::format("the kernel has {} parameters, but was given {} arguments",
                    parameters, record.arguments.size()));
}

static Passed addScalar(Program &inputs, DType dtype,
                        const Argument &argument) {
  inputs.addScalar(dtype, {Recipe::constant(scalarBits(argument, dtype))},
                   argument.name);
  return {Passed::Kind::Scalar, uint32_t(inputs.parameters.size() - 1)};
}

/// Gives how many elements it has of the storage.
static int64_t addBuffer(Program &inputs, DType dtype, const Storage &storage,
                         const std::string &name) {
  int64_t size = byteSize(dtype);
  int64_t elements = std::min(storage.size / size, limits::totalBufferElements);
  Recipe recipe;
  if (!storage.file.empty() && elements > 0) {
    Bytes bytes = readTensorFile(storage.file.parent_path(),
                                 storage.file.filename(), elements * size);
    elements = std::ssize(bytes) / size;
    // Memory that nothing has written yet holds any byte.
    if (dtype == DType::I1)
      for (uint8_t &byte : bytes)
        byte = byte != 0;
    recipe = Recipe::contents(dtype, std::move(bytes));
  }
  inputs.addBuffer(dtype, std::max<int64_t>(elements, 1), {recipe}, name);
  return elements;
}

Binding::Binding(Program imported, const Record &record)
    : kernel(std::move(imported)) {
  checkCount(kernel.parameters.size(), record);
  for (auto [parameter, argument] :
       llvm::zip(kernel.parameters, record.arguments)) {
    kernel.values[parameter.value].name = argument.name;
    DType dtype = kernel.typeOf(parameter.value).dtype;
    if (kernel.isBuffer(parameter)) {
      bindPointer(dtype, argument, record);
      continue;
    }
    passed.push_back(addScalar(inputs, dtype, argument));
    backing.emplace_back();
  }
}

void Binding::bindPointer(DType dtype, const Argument &argument,
                          const Record &record) {
  int64_t size = byteSize(dtype);
  size_t index = argument.storage.value_or(record.storages.size());
  if (index >= record.storages.size() || argument.offset % size != 0)
    throw InputError(fmt::format("the argument '{}' is no pointer to {}",
                                 argument.name, name(dtype)));
  int64_t offset = std::max<int64_t>(argument.offset / size, 0);
  passed.push_back(
      {Passed::Kind::Buffer, uint32_t(backing.size()), 0, argument.offset});
  for (auto [at, other, shared] : llvm::enumerate(inputs.parameters, backing))
    if (shared && shared->storage == index &&
        inputs.typeOf(other.value).dtype == dtype) {
      shared->firstPointer = std::min(shared->firstPointer, offset);
      passed.back().parameter = at;
      return;
    }
  const Storage &storage = record.storages[index];
  int64_t elements = addBuffer(inputs, dtype, storage, argument.name);
  backing.emplace_back(Backing{index, elements < storage.size / size,
                               storage.startsLate, offset});
}

Program Binding::whole() const {
  std::vector<int64_t> starts(inputs.parameters.size()), ends;
  for (const Parameter &parameter : inputs.parameters)
    ends.push_back(parameter.elements);
  return part(starts, ends);
}

std::vector<Passed> Binding::arguments(llvm::ArrayRef<int64_t> starts) const {
  std::vector<Passed> moved = passed;
  for (Passed &each : moved)
    each.offset -=
        starts[each.parameter] *
        byteSize(inputs.typeOf(inputs.parameters[each.parameter].value).dtype);
  return moved;
}

Program Binding::part(llvm::ArrayRef<int64_t> starts,
                      llvm::ArrayRef<int64_t> ends) const {
  Program cut = inputs;
  for (auto [parameter, start, end] :
       llvm::zip_equal(cut.parameters, starts, ends)) {
    parameter.elements = end - start;
    Recipe &recipe = parameter.recipes[0];
    if (recipe.tensor && start > 0) {
      const auto &[dtype, bytes] = *recipe.tensor;
      recipe = Recipe::contents(dtype, {bytes.begin() + start * byteSize(dtype),
                                        bytes.begin() + end * byteSize(dtype)});
    }
  }
  return ttir::bind(kernel, cut, arguments(starts));
}

Program bindSource(Source source, const ttir::ir::Module &module,
                   const Record &record) {
  static const std::map<std::string, DType> scalars = {
      {"i1", DType::I8},   {"i8", DType::I8},   {"i16", DType::I16},
      {"i32", DType::I32}, {"i64", DType::I64}, {"f32", DType::F32},
      {"f64", DType::F64}};
  const ttir::ir::Values &own = module.entry()->body().arguments;
  checkCount(own.size(), record);
  ttir::ir::walk(module.root, [](const ttir::ir::Op &op) {
    if (op.name == "tt.int_to_ptr")
      throw InputError(
          "its tensors may hold addresses, which no case can keep");
  });
  Program program{.launch = record.launch};
  std::map<size_t, uint32_t> buffers;
  for (auto [value, argument] : llvm::zip(own, record.arguments)) {
    if (!argument.storage) {
      auto dtype = scalars.find(module.typeOf(value));
      source.arguments.push_back(addScalar(
          program, dtype == scalars.end() ? DType::F32 : dtype->second,
          argument));
      continue;
    }
    auto [buffer, isNew] =
        buffers.try_emplace(*argument.storage, program.parameters.size());
    source.arguments.push_back(
        {Passed::Kind::Buffer, buffer->second, 0, argument.offset});
    const Storage &storage = record.storages.at(*argument.storage);
    DType dtype = storage.size % 4 == 0 ? DType::U32 : DType::U8;
    if (isNew && (storage.startsLate ||
                  addBuffer(program, dtype, storage, argument.name) <
                      storage.size / byteSize(dtype)))
      throw InputError(
          fmt::format("'{}' is too large for a case", argument.name));
  }
  ttir::markDescriptors(module, source.arguments);
  if (std::optional<std::string> misfit =
          ttir::findMisfit(module, program, source.arguments))
    throw InputError(*misfit);
  program.source = std::move(source);
  if (std::optional<Diagnostic> problem = verify(program))
    throw InputError(problem->message);
  return program;
}

} // namespace tilefuzz::harness::capture
