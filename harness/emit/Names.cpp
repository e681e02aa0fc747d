// The tables of dtypes and of reserved words.

#include "harness/emit/Names.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

namespace tilefuzz::harness::emit {

using namespace program;

std::string_view dtypeIn(Library library, DType dtype) {
  // In the order of DType and of Library.
  static constexpr auto names = std::to_array<std::array<std::string_view, 2>>({
      {"torch.uint8", "jnp.bool_"},
      {"torch.int8", "jnp.int8"},
      {"torch.int16", "jnp.int16"},
      {"torch.int32", "jnp.int32"},
      {"torch.int64", "jnp.int64"},
      {"torch.float8_e4m3fn", "jnp.float8_e4m3fn"},
      {"torch.float8_e5m2", "jnp.float8_e5m2"},
      {"torch.float16", "jnp.float16"},
      {"torch.bfloat16", "jnp.bfloat16"},
      {"torch.float32", "jnp.float32"},
      {"torch.float64", "jnp.float64"},
      {"torch.uint8", "jnp.uint8"},
      {"torch.int16", "jnp.uint16"},
      {"torch.int32", "jnp.uint32"},
      {"torch.int64", "jnp.uint64"},
  });
  static_assert(names.size() == dtypeTable.size());
  return names[static_cast<size_t>(dtype)][static_cast<size_t>(library)];
}

static bool isReserved(llvm::StringRef name) {
  static const llvm::StringSet<> reserved = {
      // Python's keywords.
      "False", "None", "True", "and", "as", "assert", "async", "await", "break",
      "class", "continue", "def", "del", "elif", "else", "except", "finally",
      "for", "from", "global", "if", "import", "in", "is", "lambda", "nonlocal",
      "not", "or", "pass", "raise", "return", "try", "while", "with", "yield",
      // What a printed kernel uses.
      "ampere", "blackwell", "float", "gl", "gluon", "hopper", "kernel",
      "libdevice", "range", "tl", "triton",
      // What launchers put beside a kernel's parameters.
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

} // namespace tilefuzz::harness::emit
