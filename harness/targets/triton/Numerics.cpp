// Triton's numerics contract, with the source of each entry.
//
// "Triton Semantics" says that Triton follows NumPy but for the exceptions that
// it lists. So an op with one right answer, such as a cast, `floor` or an
// integer sum, gets no entry unless its own documentation grants one.

#include "harness/targets/triton/Numerics.h"

#include "harness/targets/triton/Refusals.h"
#include "oracle/Libdevice.h"

namespace tilefuzz::harness::triton {

using oracle::Approximation;

/// Triton promises no accuracy for these. They get the error that the PTX ISA
/// or the CUDA C++ Programming Guide states for the instruction or the
/// libdevice function that computes them. The compile option
/// `enable_reflect_ftz`, which is on by default, selects the f32 approximations
/// that flush subnormals.
static std::map<std::string, Approximation> functions() {
  return oracle::withFlushingLibdevice({
      // PTX ISA, div.full. `tl.div_rn` is documented as the precise division.
      {"div.f32", {.ulps = 2}},
      // PTX ISA, sqrt.approx. `tl.sqrt` is documented as the fast square root.
      {"sqrt.f32", {.ulps = 2, .flushesSubnormals = true}},
      // The softmax tutorial calls `tl.exp` approximate, like CUDA's __expf:
      // ex2.approx of a rounded product with a rounded log2(e).
      {"exp.f32", {.ulps = 2, .ulpsPerUnit = 1.25}},
  });
}

oracle::Contract contractFor(Arch arch) {
  return {
      // Triton's README, TRITON_DEFAULT_FP_FUSION; PTX ISA, mul and add.
      .fusesMultiplyAdd = true,
      // The descriptions of the passes `triton-combine`, which makes an addend
      // a dot's accumulator, and `tritongpu-optimize-thread-locality`, which
      // ends a reduction after its loop.
      .regroupsSums = true,
      // `tl.dot` says that operands may be truncated to tf32, not that they
      // are.
      .roundsToTf32 = true,
      // `tl.dot_scaled` says that, without native support, microscaled operands
      // are upcast to bf16.
      .narrowsScaledFactors = true,
      .functions = functions(),
      .dots = arch.tensorCoreSums()};
}

oracle::Contract contractFor(Arch arch, const TargetInfo &build) {
  oracle::Contract contract = contractFor(arch);
  // Triton's README: the variable decides whether fusion is allowed.
  auto fusion = build.identity.find("TRITON_DEFAULT_FP_FUSION");
  if (fusion != build.identity.end() && fusion->second == "0" &&
      releaseNumber(build.release) >= Release(3, 2))
    contract.fusesMultiplyAdd = false;
  return contract;
}

} // namespace tilefuzz::harness::triton
