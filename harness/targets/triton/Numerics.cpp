// Triton's numerics contract, with the ground for each entry.

#include "harness/targets/triton/Numerics.h"

#include "oracle/Libdevice.h"

namespace tilefuzz::harness::triton {

using oracle::Approximation;
using oracle::BlockSum;
using oracle::CastLiberty;
using program::DType;

/// The errors are those that the PTX ISA and the CUDA programming guide state.
/// Triton builds libdevice to flush f32 subnormals: see `enable_reflect_ftz`.
static std::map<std::string, Approximation> functions() {
  return oracle::withFlushingLibdevice({
      // div.full
      {"div.f32", {.ulps = 2}},
      // sqrt.approx: tl.sqrt is the "fast square root".
      {"sqrt.f32", {.ulps = 2, .flushesSubnormals = true}},
      // ex2.approx, of a rounded product with a rounded log2(e).
      {"exp.f32", {.ulps = 2, .ulpsPerUnit = 1.25}},
  });
}

/// The PTX ISA leaves the rounding of tensor cores open; these are their
/// measured sums. Triton's `max_num_imprecise_acc` accepts that of fp8.
static std::map<std::string, BlockSum> dots(int arch) {
  BlockSum half = arch == 90 ? BlockSum{16, 25, 23} : BlockSum{8, 24, 23};
  BlockSum tf32 = {half.products / 2, half.alignedBits, half.keptBits};
  // Before sm_89, Triton widens fp8 operands to f16.
  BlockSum fp8 = arch < 89 ? half : BlockSum{2 * half.products, 13, 13};
  return {{"f16", half},
          {"bf16", half},
          {"tf32", tf32},
          {"f8e4m3", fp8},
          {"f8e5m2", fp8}};
}

/// These follow the conversions that Triton's back end spells out.
static std::vector<CastLiberty> casts(int arch) {
  std::vector<CastLiberty> liberties;
  for (DType from : {DType::I32, DType::I64})
    liberties.push_back({.from = from, .to = DType::BF16, .via = DType::F32});
  if (arch < 90)
    for (DType to : {DType::F8E4M3, DType::F8E5M2})
      liberties.push_back({.to = to, .via = DType::F16, .viaTruncates = true});
  if (arch < 89) {
    // With no instruction for it, Triton adds half an ulp to the bits.
    liberties.push_back(
        {.to = DType::F8E5M2, .tiesAway = true, .overflows = true});
    // From bf16 it first clamps them to the exponents of e5m2.
    liberties.push_back({.from = DType::BF16,
                         .to = DType::F8E5M2,
                         .manglesSubnormals = true,
                         .manglesNonFinite = true});
  }
  return liberties;
}

std::optional<oracle::Contract> contractFor(int arch) {
  if (arch < 80 || arch > 90)
    return std::nullopt;
  return oracle::Contract{
      // The option `enable_fp_fusion` is on by default.
      .fusesMultiplyAdd = true,
      // The passes `combine` and `optimize_thread_locality` exist to do so.
      .regroupsSums = true,
      .roundsToTf32 = true,
      // Its integer tensor-core instructions ask for `.satfinite`.
      .saturatesDots = true,
      .functions = functions(),
      .dots = dots(arch),
      .casts = casts(arch)};
}

} // namespace tilefuzz::harness::triton
