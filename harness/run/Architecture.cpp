// The rows come from the CUDA C++ Programming Guide and the PTX ISA.

#include "harness/run/Architecture.h"

#include "program/ArtifactJson.h"

#include <fmt/format.h>

namespace tilefuzz::harness {

// clang-format off
static constexpr auto architectures = std::to_array<Architecture>({
    //                                        SMs  each  fp8    clusters wgmma  sums   emulated measured
    {0,   "",   48,  "",                      1,   1024},
    {70,  "",   96,  "",                      80,  2048},
    {75,  "",   64,  "Tesla T4",              40,  1024},
    {80,  "",   163, "NVIDIA A100",           108, 2048, false, false,   false, true,  true},
    {86,  "",   99,  "NVIDIA A10",            72,  1536, false, false,   false, true,  true},
    {87,  "",   163, "",                      16,  1536, false, false,   false, true,  true},
    {89,  "",   99,  "NVIDIA L4",             58,  1536, true,  false,   false, true,  true},
    {90,  "a",  227, "NVIDIA H100",           132, 2048, true,  true,    true,  true,  true,    true},
    {100, "af", 227, "NVIDIA B200",           148, 2048, true,  true},
    {103, "af", 227, "NVIDIA B300",           148, 2048, true,  true},
    {110, "af", 227, "NVIDIA Thor",           20,  1536, true,  true},
    {120, "af", 99,  "NVIDIA RTX PRO 6000",   188, 1536, true,  true},
    {121, "af", 99,  "NVIDIA GB10",           48,  1536, true,  true},
});
// clang-format on

Arch Arch::parse(std::string_view text) {
  return program::parseArch(text).value_or(0);
}

std::string Arch::name() const { return program::archName(value); }

const Architecture *Arch::operator->() const {
  return std::ranges::upper_bound(architectures, value, {},
                                  &Architecture::number) -
         1;
}

bool Arch::runs(Arch code, std::string_view suffix) const {
  if (suffix == "a")
    return *this == code;
  return *this >= code && (suffix != "f" || value / 10 == code.value / 10);
}

/// PTX ISA, mma and wgmma: the order and the rounding of a tensor core's sum
/// are unspecified. These are the sums that were measured.
std::map<std::string, oracle::BlockSum> Arch::tensorCoreSums() const {
  using oracle::BlockSum;
  BlockSum half =
      (*this)->hasWgmma ? BlockSum{16, 25, 23} : BlockSum{8, 24, 23};
  BlockSum tf32 = {half.products / 2, half.alignedBits, half.keptBits};
  BlockSum fp8 = (*this)->hasFp8 ? BlockSum{2 * half.products, 13, 13} : half;
  return {{"f16", half},
          {"bf16", half},
          {"tf32", tf32},
          {"f8e4m3", fp8},
          {"f8e5m2", fp8}};
}

std::string Arch::looseDotsNotice() const {
  return fmt::format("the tensor cores of {} have not been measured, so dots "
                     "are judged more loosely",
                     name());
}

std::string emulatedArchs() {
  auto emulated = llvm::to_vector(llvm::make_filter_range(
      architectures, std::mem_fn(&Architecture::isEmulated)));
  return fmt::format("sm_{} to sm_{}", emulated.front().number,
                     emulated.back().number);
}

} // namespace tilefuzz::harness
