// Passes a case's parameters to an imported kernel, and to the IR that it came
// from.

#include "harness/ttir/Original.h"

#include "harness/ttir/Dump.h"
#include "harness/ttir/Import.h"
#include "oracle/Evaluator.h"
#include "program/Builder.h"
#include "program/TextFile.h"
#include "program/Verifier.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace tilefuzz::harness::ttir {

using program::Argument;
using program::Program;

Program bind(Program kernel, const Program &inputs,
             llvm::ArrayRef<Argument> arguments) {
  using namespace program;
  const std::vector<Parameter> given =
      std::exchange(kernel.parameters, inputs.parameters);
  std::vector<bool> isBound(inputs.parameters.size());
  std::vector<Op> prologue;
  Builder builder(kernel, prologue);
  for (auto [own, argument] : llvm::zip_equal(given, arguments)) {
    ValueId &buffer = kernel.parameters[argument.parameter].value;
    if (!isBound[argument.parameter]) {
      isBound[argument.parameter] = true;
      buffer =
          argument.offset == 0
              ? own.value
              : kernel.addValue(kernel.typeOf(own.value),
                                kernel.values[own.value].name + "_storage");
    }
    if (buffer == own.value)
      continue;
    int64_t offset = argument.offset / byteSize(kernel.typeOf(buffer).dtype);
    Type type = Type::number(llvm::isInt<32>(offset) ? DType::I32 : DType::I64);
    builder.emit(OpKind::AddPtr,
                 {buffer, builder.constant(type, double(offset))});
    prologue.back().results = {own.value};
  }
  kernel.body.ops.insert(kernel.body.ops.begin(), prologue.begin(),
                         prologue.end());
  return kernel;
}

program::Source sourceOf(IrTool &tool, const ir::Module &module,
                         const std::string &text) {
  Dump dump(text);
  std::string marked = dump.markedIr(module.file);
  std::string lines;
  // A dump has blanks where the text around the IR stood.
  for (llvm::StringRef line : llvm::split(marked, '\n'))
    if (!line.trim().empty())
      lines += line.rtrim().str() + '\n';
  std::optional<std::string> usable =
      tool.accepts(lines) ? validText(lines) : tool.print(module);
  if (!usable)
    throw EnvironmentError(fmt::format(
        "Triton cannot read back the generic form of {}", module.file));
  return {isGpuIr(module) ? "ttgir" : "ttir", *usable, countOps(module)};
}

void markDescriptors(const ir::Module &module,
                     std::vector<Argument> &arguments) {
  for (auto [value, argument] :
       llvm::zip(module.entry()->body().arguments, arguments)) {
    if (!argument.namesBuffer())
      continue;
    std::optional<ir::Shaped> window = ir::windowOf(module.typeOf(value));
    argument.kind = window ? Argument::Kind::TensorMap : Argument::Kind::Buffer;
    argument.box = {};
    if (window)
      argument.box.extents.assign(window->shape.begin(), window->shape.end());
  }
}

std::optional<std::string> findMisfit(const ir::Module &module,
                                      const Program &inputs,
                                      llvm::ArrayRef<Argument> arguments) {
  const ir::Values &own = module.entry()->body().arguments;
  if (own.size() != arguments.size() || !areMapsComplete(arguments.vec()))
    return "its arguments are not those of the launch";
  llvm::SmallVector<llvm::StringRef> attributes;
  module.entry()->find("arg_attrs").value_or("").split(attributes, '}');
  attributes.resize(own.size());
  for (auto [value, argument, promises] :
       llvm::zip_equal(own, arguments, attributes)) {
    const program::Parameter &parameter = inputs.parameters[argument.parameter];
    const std::string &type = module.typeOf(value);
    bool isAddress = type.starts_with("!tt.ptr") || ir::windowOf(type);
    if (isAddress != inputs.isBuffer(parameter) || type == "f16" ||
        type == "bf16" || type.starts_with("tensor"))
      return fmt::format("it takes an argument of the type {}", type);
    program::DType dtype = inputs.typeOf(parameter.value).dtype;
    int64_t divisor = 1;
    promises.split("tt.divisibility = ").second.consumeInteger(10, divisor);
    if (isInteger(dtype) && !inputs.isBuffer(parameter) && divisor > 1 &&
        decodeInteger(dtype, elementAt(parameter.recipes[0], dtype, 0)) %
                divisor !=
            0)
      return fmt::format("it was specialised for a multiple of {} as '{}'",
                         divisor, inputs.values[parameter.value].name);
  }
  return std::nullopt;
}

static bool keepsEveryRule(const Program &program) {
  return !oracle::Evaluator(program, 0, oracle::Contract::weakest())
              .evaluateProgram(oracle::Reading::Strict);
}

std::optional<Program> withKernel(const Program &like, const ir::Module &module,
                                  program::Source source) {
  markDescriptors(module, source.arguments);
  if (findMisfit(module, like, source.arguments))
    return std::nullopt;
  if (like.source) {
    Program other = like;
    other.source = std::move(source);
    return other;
  }
  ImportOptions options{like.launch};
  for (const Argument &argument : source.arguments)
    options.dtypes.emplace_back(
        like.typeOf(like.parameters[argument.parameter].value).dtype);
  try {
    Program other = ttir::bind(importKernel(module, options).program, like,
                               source.arguments);
    other.launch = like.launch;
    if (verify(other) || (!keepsEveryRule(other) && keepsEveryRule(like)))
      return std::nullopt;
    setOriginal(other, std::move(source));
    return other;
  } catch (const InputError &) {
    return std::nullopt;
  }
}

} // namespace tilefuzz::harness::ttir
