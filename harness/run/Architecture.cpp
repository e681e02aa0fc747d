// The rows come from the CUDA C++ Programming Guide and the PTX ISA.

#include "harness/run/Architecture.h"

#include "program/ArtifactJson.h"

#include <fmt/format.h>

namespace tilefuzz::harness {

using oracle::BlockSum;

// PTX ISA, mma, wgmma and tcgen05.mma: the order and the rounding of a tensor
// core's sum are unspecified. These are the sums that MMA-Sim (Xie et al.) and
// Khattak and Mikaitis's models publish. They are named by their block.
static constexpr BlockSum four24{4, 24, 23}, eight24{8, 24, 23};
static constexpr BlockSum eight25{8, 25, 23}, sixteen25{16, 25, 23};
static constexpr BlockSum thirtyTwo25{32, 25, 23};
static constexpr BlockSum sixteen13{16, 13, 13}, thirtyTwo13{32, 13, 13};
/// From sm_90 to sm_110, ptxas widens the fp8 of `mma.sync` to f16 and adds the
/// accumulator by itself: one more rounding, which a shorter block allows for.
/// It also allows for `tcgen05.mma`, whose block is `thirtyTwo25`.
static constexpr BlockSum widened = eight25;

// clang-format off
static constexpr TensorCores
    //            f16        bf16       tf32     fp8: mma.sync, any
    turing       {eight24,   {},        {},      eight24,     eight24},
    ampere       {eight24,   eight24,   four24,  eight24,     eight24},
    ada          {eight24,   eight24,   four24,  sixteen13,   sixteen13},
    hopper       {sixteen25, sixteen25, eight25, widened,     thirtyTwo13},
    blackwell    {sixteen25, sixteen25, eight25, widened,     widened},
    rtxBlackwell {sixteen25, sixteen25, eight25, thirtyTwo25, sixteen25};

static constexpr auto architectures = std::to_array<Architecture>({
    //                                      SMs  each  fp8    clusters wgmma  tensor cores   emulated measured
    {0,   "",   48,  "",                    1,   1024},
    {70,  "",   96,  "",                    80,  2048},
    {75,  "",   64,  "Tesla T4",            40,  1024, false, false,   false, &turing,       true},
    {80,  "",   163, "NVIDIA A100",         108, 2048, false, false,   false, &ampere,       true},
    {86,  "",   99,  "NVIDIA A10",          72,  1536, false, false,   false, &ampere,       true},
    {87,  "",   163, "",                    16,  1536, false, false,   false, &ampere,       true},
    {88,  "",   99,  "",                    16,  1536, false, false,   false, &ampere,       true},
    {89,  "",   99,  "NVIDIA L4",           58,  1536, true,  false,   false, &ada,          true},
    {90,  "a",  227, "NVIDIA H100",         132, 2048, true,  true,    true,  &hopper,       true,    true},
    {100, "af", 227, "NVIDIA B200",         148, 2048, true,  true,    false, &blackwell,    true},
    {103, "af", 227, "NVIDIA B300",         148, 2048, true,  true,    false, &blackwell,    true},
    {110, "af", 227, "NVIDIA Thor",         20,  1536, true,  true,    false, &blackwell,    true},
    {120, "af", 99,  "NVIDIA RTX PRO 6000", 188, 1536, true,  true,    false, &rtxBlackwell, true},
    {121, "af", 99,  "NVIDIA GB10",         48,  1536, true,  true,    false, &rtxBlackwell, true},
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

std::map<std::string, BlockSum> Arch::tensorCoreSums() const {
  const TensorCores *cores = (*this)->tensorCores;
  if (!cores)
    return oracle::Contract::unstated().dots;
  std::map<std::string, BlockSum> sums = {
      {"f16", cores->f16}, {"f8e4m3", cores->fp8}, {"f8e5m2", cores->fp8}};
  if (cores->bf16)
    sums["bf16"] = *cores->bf16;
  if (cores->tf32)
    sums["tf32"] = *cores->tf32;
  return sums;
}

std::string Arch::looseDotsNotice() const {
  return fmt::format("the tensor cores of {} have not been measured, so dots "
                     "are judged more loosely",
                     name());
}

std::vector<Arch> archsOfEachGeneration() {
  std::vector<Arch> archs;
  for (const Architecture &row : architectures)
    if (row.tensorCores && row.tensorCores->bf16 &&
        (archs.empty() || archs.back()->tensorCores != row.tensorCores))
      archs.emplace_back(row.number);
  return archs;
}

std::string emulatedArchs() {
  auto emulated = llvm::to_vector(llvm::make_filter_range(
      architectures, std::mem_fn(&Architecture::isEmulated)));
  return fmt::format("sm_{} to sm_{}", emulated.front().number,
                     emulated.back().number);
}

} // namespace tilefuzz::harness
