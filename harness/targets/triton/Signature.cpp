// Names values and dtypes for Triton, and specialises parameters.

#include "harness/targets/triton/Signature.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

namespace tilefuzz::harness::triton {

using namespace program;

static constexpr auto dtypeNames = std::to_array<DTypeNames>({
    {DType::I1, "tl.int1", "i1", "i1", "torch.uint8", "jnp.bool_"},
    {DType::I8, "tl.int8", "i8", "i8", "torch.int8", "jnp.int8"},
    {DType::I16, "tl.int16", "i16", "i16", "torch.int16", "jnp.int16"},
    {DType::I32, "tl.int32", "i32", "i32", "torch.int32", "jnp.int32"},
    {DType::I64, "tl.int64", "i64", "i64", "torch.int64", "jnp.int64"},
    {DType::F8E4M3, "tl.float8e4nv", "fp8e4nv", "f8E4M3FN",
     "torch.float8_e4m3fn", "jnp.float8_e4m3fn"},
    {DType::F8E5M2, "tl.float8e5", "fp8e5", "f8E5M2", "torch.float8_e5m2",
     "jnp.float8_e5m2"},
    {DType::F16, "tl.float16", "fp16", "f16", "torch.float16", "jnp.float16"},
    {DType::BF16, "tl.bfloat16", "bf16", "bf16", "torch.bfloat16",
     "jnp.bfloat16"},
    {DType::F32, "tl.float32", "fp32", "f32", "torch.float32", "jnp.float32"},
    {DType::F64, "tl.float64", "fp64", "f64", "torch.float64", "jnp.float64"},
    {DType::U8, "tl.uint8", "u8", "i8", "torch.uint8", "jnp.uint8"},
    {DType::U16, "tl.uint16", "u16", "i16", "torch.int16", "jnp.uint16"},
    {DType::U32, "tl.uint32", "u32", "i32", "torch.int32", "jnp.uint32"},
    {DType::U64, "tl.uint64", "u64", "i64", "torch.int64", "jnp.uint64"},
});
static_assert(dtypeNames.size() == dtypeTable.size());

const DTypeNames &namesOf(DType dtype) {
  const DTypeNames &names = dtypeNames[static_cast<size_t>(dtype)];
  assert(names.dtype == dtype && "the rows must be in the order of DType");
  return names;
}

static bool isReserved(llvm::StringRef name) {
  static const llvm::StringSet<> reserved = {
      // Python's keywords.
      "False", "None", "True", "and", "as", "assert", "async", "await", "break",
      "class", "continue", "def", "del", "elif", "else", "except", "finally",
      "for", "from", "global", "if", "import", "in", "is", "lambda", "nonlocal",
      "not", "or", "pass", "raise", "return", "try", "while", "with", "yield",
      // What the printed kernel uses.
      "float", "kernel", "range", "tl", "triton",
      // What Triton's launchers put beside a kernel's parameters.
      "backend", "debug", "device", "device_type", "enable_fp_fusion",
      "enable_warp_specialization", "excess_kwargs", "extern_libs", "grid",
      "num_ctas", "num_stages", "num_warps", "options", "params", "self",
      "specialization", "stream", "warmup"};
  return reserved.contains(name);
}

std::vector<std::string> safeNames(const Program &program) {
  Program renamed = program;
  for (Value &value : renamed.values) {
    llvm::StringRef name = value.name;
    if (isReserved(name))
      value.name += '_';
    else if (name.starts_with("__") ||
             (!name.empty() && llvm::isDigit(name[0])))
      value.name.insert(0, "v");
  }
  return valueNames(renamed);
}

std::vector<KernelParameter> signatureOf(const Program &program) {
  static_assert(bufferAlignment % 16 == 0);
  std::vector<std::string> names = safeNames(program);
  std::vector<KernelParameter> signature;
  for (const Parameter &parameter : program.parameters) {
    DType dtype = program.typeOf(parameter.value).dtype;
    KernelParameter &entry = signature.emplace_back(
        names[parameter.value], std::string(namesOf(dtype).signature));
    if (program.isBuffer(parameter)) {
      entry.type.insert(0, "*");
      entry.divisibleBy16 = true;
    } else if (isInteger(dtype)) {
      entry.divisibleBy16 = entry.equalTo1 = true;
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

} // namespace tilefuzz::harness::triton
