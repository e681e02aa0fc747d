// tensor-core-vectors: holds the emulator's tensor cores to the hardware
// results that Khattak and Mikaitis publish, in `model_validation/` of
// north-numerical-computing/MATLAB-tensor-core.

#include "bench/BenchMain.h"
#include "emulator/numerics/TensorCore.h"

#include <filesystem>
#include <fstream>

using namespace tilefuzz;
using namespace tilefuzz::emulator;
namespace cl = llvm::cl;
namespace fs = std::filesystem;

static cl::OptionCategory category("Options");
static cl::opt<std::string> folder(cl::Positional, cl::desc("model_validation"),
                                   cl::Required, cl::cat(category));

namespace {

struct Gpu {
  std::string_view name;
  int arch;
};
constexpr Gpu gpus[] = {{"A100", 80}, {"A2", 86},   {"Ada", 89},  {"L40S", 89},
                        {"H100", 90}, {"H200", 90}, {"B200", 100}};

struct Input {
  std::string_view name;
  const Format *format;
};
constexpr Input inputs[] = {{"fp16", &f16},
                            {"bf16", &bf16},
                            {"tf32", &tf32},
                            {"E4M3", &e4m3},
                            {"E5M2", &e5m2}};

/// Every number is the bits of an f32, written in that base.
std::vector<uint64_t> readAs(Type type, const fs::path &path, int base) {
  std::vector<uint64_t> values;
  std::ifstream file(path);
  for (std::string word; file >> word;) {
    uint64_t bits = std::stoul(word, nullptr, base);
    values.push_back(type.bits == 32 ? bits
                                     : type.format->encode(f32.decode(bits)));
  }
  return values;
}

/// Prints a row, and gives the number of results that differ.
size_t compare(Gpu gpu, Input input, Type sumType) {
  auto path = [&](char matrix, std::string_view format) {
    return fs::path(folder.getValue()) / gpu.name / input.name /
           fmt::format("{}_{}_{}.txt", matrix, gpu.name, format);
  };
  std::string_view sumName = sumType.is(f16) ? "fp16" : "fp32";
  Type type = typeOf(*input.format);
  // Hopper's f32 sums of fp8 are of `wgmma`, and start from zero.
  bool isWgmma = gpu.arch == 90 && type.bits == 8 && sumType.is(f32);
  TensorCore core{isWgmma ? TensorCore::Instruction::Wgmma
                          : TensorCore::Instruction::Mma,
                  gpu.arch, type, type, sumType};
  auto a = readAs(type, path('a', input.name), 16),
       b = readAs(type, path('b', input.name), 16),
       c = readAs(sumType, path('c', "fp32"), 2),
       d = readAs(sumType, path('d', sumName), 2);
  if (d.empty())
    return 0;
  if (a.size() != b.size() || a.size() % d.size() != 0 || c.size() != d.size())
    throw InputError(path('d', sumName).string() + " does not fit its inputs");
  unsigned depth = a.size() / d.size();
  size_t different = 0;
  for (size_t test = 0; test < d.size(); ++test) {
    Matrix left(1, depth), right(depth, 8), sum(1, 8);
    for (size_t k = 0; k < depth; ++k) {
      left.at(0, k) = a[test * depth + k];
      right.at(k, 0) = b[test * depth + k];
    }
    sum.at(0, 0) = isWgmma ? 0 : c[test];
    core.multiplyAdd(left, right, sum);
    different += sum.at(0, 0) != d[test];
  }
  fmt::print("{} {} into {}: {} of {} match\n", gpu.name, input.name, sumName,
             d.size() - different, d.size());
  return different;
}

} // namespace

static int run() {
  if (!fs::is_directory(fs::path(folder.getValue()) / "B200"))
    throw InputError(folder + " has no folder B200");
  size_t different = 0;
  for (Gpu gpu : gpus)
    for (Input input : inputs)
      for (Type sumType : {f32Type, typeOf(f16)})
        different += compare(gpu, input, sumType);
  return different == 0 ? 0 : 1;
}

int main(int argc, char **argv) {
  return bench::benchMain(argc, argv, category,
                          "Compares tensor-core sums with published ones\n",
                          run);
}
