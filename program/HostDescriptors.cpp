// Traces the operands of descriptors back to what a launcher knows.

#include "program/HostDescriptors.h"

#include "program/Analysis.h"
#include "program/Element.h"

namespace tilefuzz::program {

static std::optional<Argument> argumentFor(const Program &program,
                                           llvm::ArrayRef<const Op *> defining,
                                           ValueId value) {
  using Kind = Argument::Kind;
  const Type &type = program.typeOf(value);
  for (auto [index, parameter] : llvm::enumerate(program.parameters))
    if (parameter.value == value)
      return Argument{type.isPointer() ? Kind::Buffer : Kind::Scalar,
                      uint32_t(index)};

  auto constantIn = [&](ValueId number) -> std::optional<int64_t> {
    const Op *op = defining[number];
    if (!op || op->kind != OpKind::Const)
      return std::nullopt;
    return decodeInteger(program.typeOf(number).dtype, op->attributes.literal);
  };
  if (std::optional<int64_t> size = constantIn(value); size >= 0)
    return Argument{.kind = Kind::Constant, .value = uint32_t(*size)};

  const Op *op = defining[value];
  if (!op || op->kind != OpKind::AddPtr)
    return std::nullopt;
  std::optional<Argument> buffer =
      argumentFor(program, defining, op->operands[0]);
  std::optional<int64_t> offset = constantIn(op->operands[1]);
  if (!buffer || !offset || !llvm::isInt<32>(*offset))
    return std::nullopt;
  buffer->offset += *offset * byteSize(type.dtype);
  return buffer;
}

/// Strides are passed in 64 bits, so imported kernels narrow theirs.
static ValueId beforeNarrowing(const Program &program,
                               llvm::ArrayRef<const Op *> defining,
                               ValueId stride) {
  const Op *cast = defining[stride];
  if (!cast || cast->kind != OpKind::Cast ||
      program.typeOf(cast->operands[0]).dtype != DType::I64)
    return stride;
  for (const Parameter &parameter : program.parameters)
    if (parameter.value == cast->operands[0] &&
        llvm::all_of(parameter.recipes, [](const Recipe &recipe) {
          return llvm::isUInt<31>(recipe.literals[0]);
        }))
      return parameter.value;
  return stride;
}

std::vector<HostDescriptor> hostDescriptors(const Program &program) {
  std::vector<const Op *> defining = definitions(program);
  std::vector<HostDescriptor> found;
  for (const Op &op : program.body.ops) {
    if (!op.attributes.onHost)
      continue;
    const Shape &window = program.typeOf(op.result()).shape;
    std::vector<Argument> arguments;
    for (auto [index, operand] : llvm::enumerate(op.operands))
      if (std::optional<Argument> argument =
              argumentFor(program, defining,
                          index > window.size()
                              ? beforeNarrowing(program, defining, operand)
                              : operand))
        arguments.push_back(*argument);
    if (arguments.size() < op.operands.size() ||
        window.size() > TensorBox::mostAxes)
      continue;
    arguments[0].kind = Argument::Kind::TensorMap;
    arguments[0].box.extents.assign(window.begin(), window.end());
    found.push_back({op.result(), std::move(arguments)});
  }
  return found;
}

} // namespace tilefuzz::program
