// Names dtypes for Triton, and specialises parameters.

#include "harness/targets/triton/Signature.h"

#include "harness/emit/Names.h"
#include "program/Advice.h"
#include "program/ArtifactJson.h"
#include <fmt/ranges.h>

namespace tilefuzz::harness::triton {

using namespace program;

static constexpr auto dtypeNames = std::to_array<DTypeNames>({
    {DType::I1, "tl.int1", "i1", "i1"},
    {DType::I8, "tl.int8", "i8", "i8"},
    {DType::I16, "tl.int16", "i16", "i16"},
    {DType::I32, "tl.int32", "i32", "i32"},
    {DType::I64, "tl.int64", "i64", "i64"},
    {DType::F8E4M3, "tl.float8e4nv", "fp8e4nv", "f8E4M3FN"},
    {DType::F8E5M2, "tl.float8e5", "fp8e5", "f8E5M2"},
    {DType::F16, "tl.float16", "fp16", "f16"},
    {DType::BF16, "tl.bfloat16", "bf16", "bf16"},
    {DType::F32, "tl.float32", "fp32", "f32"},
    {DType::F64, "tl.float64", "fp64", "f64"},
    {DType::U8, "tl.uint8", "u8", "i8"},
    {DType::U16, "tl.uint16", "u16", "i16"},
    {DType::U32, "tl.uint32", "u32", "i32"},
    {DType::U64, "tl.uint64", "u64", "i64"},
});
static_assert(dtypeNames.size() == dtypeTable.size());

const DTypeNames &namesOf(DType dtype) {
  const DTypeNames &names = dtypeNames[static_cast<size_t>(dtype)];
  assert(names.dtype == dtype && "the rows must be in the order of DType");
  return names;
}

std::vector<KernelParameter> signatureOf(const Program &program) {
  static_assert(bufferAlignment % 16 == 0);
  std::vector<std::string> names = emit::safeNames(program);
  std::vector<KernelParameter> signature;
  bool specializes =
      adviceOf(program.launch, AdviceKind::Specialization).empty();
  for (const Parameter &parameter : program.parameters) {
    DType dtype = program.typeOf(parameter.value).dtype;
    KernelParameter &entry = signature.emplace_back(
        names[parameter.value], std::string(namesOf(dtype).signature));
    if (program.isBuffer(parameter)) {
      entry.type.insert(0, "*");
      entry.divisibleBy16 = specializes;
    } else if (isInteger(dtype)) {
      entry.divisibleBy16 = entry.equalTo1 = specializes;
      for (const Recipe &recipe : parameter.recipes) {
        int64_t value = decodeInteger(dtype, elementAt(recipe, dtype, 0));
        entry.divisibleBy16 &= value % 16 == 0;
        entry.equalTo1 &= value == 1;
      }
    }
  }
  return signature;
}

llvm::json::Value toJSON(const KernelParameter &parameter) {
  return llvm::json::Object{{"name", parameter.name},
                            {"type", parameter.type},
                            {"divisible_by_16", parameter.divisibleBy16},
                            {"equal_to_1", parameter.equalTo1}};
}

std::string descriptorType(const Program &program, const Argument &map) {
  DType dtype = program.typeOf(program.parameters[map.parameter].value).dtype;
  return fmt::format("tensordesc<{}[{}]>", namesOf(dtype).signature,
                     fmt::join(map.box.extents, ", "));
}

std::vector<KernelDescriptor> descriptorsOf(const Program &program, Route route,
                                            const Dialect &dialect) {
  if (hostDescriptors(program).empty())
    return {};
  Program printed = emit::legalize(program, repertoireOf(route, dialect));
  std::vector<std::string> names = emit::safeNames(printed);
  std::vector<KernelDescriptor> descriptors;
  for (const auto &[value, arguments] : hostDescriptors(printed))
    descriptors.push_back(
        {names[value], descriptorType(printed, arguments[0]), arguments});
  return descriptors;
}

llvm::json::Value toJSON(const KernelDescriptor &descriptor) {
  return llvm::json::Object{{"name", descriptor.name},
                            {"type", descriptor.type},
                            {"arguments", descriptor.arguments}};
}

} // namespace tilefuzz::harness::triton
