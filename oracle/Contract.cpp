// The contracts for unknown targets and unknown tensor cores. docs/oracle.md
// gives the source of each figure.

#include "oracle/Contract.h"

#include "oracle/Libdevice.h"
#include "program/Advice.h"

namespace tilefuzz::oracle {

Contract Contract::unstated() {
  // One bit fewer than the least precise known units keep.
  constexpr BlockSum wideCore = {
      .products = 4, .alignedBits = 22, .keptBits = 22};
  constexpr BlockSum fp8Core = {
      .products = 16, .alignedBits = 13, .keptBits = 13};
  return {
      .fusesMultiplyAdd = true,
      .regroupsSums = true,
      .roundsToTf32 = true,
      .functions = withFlushingLibdevice({
          {"div.f32",
           {.ulps = 2, .flushesSubnormals = true, .flushesReciprocal = true}},
          {"sqrt.f32", {.ulps = 2, .flushesSubnormals = true}},
          {"exp.f32",
           {.ulps = 3, .ulpsPerUnit = 1.25, .flushesSubnormals = true}},
          {"log.f32",
           {.ulps = 3, .absolute = 0x1p-21, .flushesSubnormals = true}},
      }),
      .dots = {{"f16", wideCore},
               {"bf16", wideCore},
               {"tf32", wideCore},
               {"f8e4m3", fp8Core},
               {"f8e5m2", fp8Core}},
  };
}

Contract Contract::weakest() {
  using enum program::DType;
  Contract contract = unstated();
  contract.saturatesDots = true;
  contract.narrowsScaledFactors = true;
  for (const char *function : {"floor.f32", "ceil.f32"})
    contract.functions[function] = {.flushesSubnormals = true};
  contract.casts = {
      {.via = F32},
      {.to = F8E4M3,
       .via = F16,
       .viaTruncates = true,
       .tiesAway = true,
       .overflows = true,
       .manglesSubnormals = true},
      {.to = F8E5M2,
       .via = F16,
       .viaTruncates = true,
       .tiesAway = true,
       .overflows = true,
       .manglesSubnormals = true,
       .manglesNonFinite = true},
      {.from = F8E4M3, .manglesSubnormals = true},
      {.from = F8E5M2,
       .to = BF16,
       .manglesSubnormals = true,
       .manglesNonFinite = true},
  };
  return contract;
}

Contract Contract::onUnknownTensorCores() const {
  Contract loose = *this;
  loose.roundsToTf32 |= dots.contains("tf32");
  for (const auto &[operands, least] : unstated().dots)
    if (auto own = loose.dots.find(operands); own != loose.dots.end())
      own->second = {std::min(own->second.products, least.products),
                     std::min(own->second.alignedBits, least.alignedBits),
                     std::min(own->second.keptBits, least.keptBits)};
  return loose;
}

Contract Contract::advisedBy(const program::Program &program) const {
  Contract advised = *this;
  advised.fusesMultiplyAdd &=
      !takesFusionAdvice ||
      adviceOf(program.launch, program::AdviceKind::Fusion).empty();
  return advised;
}

} // namespace tilefuzz::oracle
