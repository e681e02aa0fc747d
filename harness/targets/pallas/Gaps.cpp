// The one table of what makes a program `unsupported` on Pallas.
//
// A row needs a ground in JAX's lowering: a primitive that has no rule, or a
// refusal in so many words. Or it says that the printer lacks the feature. What
// JAX means to lower, and fails at, is a finding.

#include "harness/targets/pallas/Gaps.h"

#include "harness/emit/Gaps.h"
#include "harness/targets/pallas/Prepare.h"

namespace tilefuzz::harness::pallas {

using namespace program;
using emit::hasOp;

namespace {

bool isOtherReduce(const Program &, const Op &op) {
  return op.kind == OpKind::Reduce && !plainReduction(op);
}

bool isOtherScan(const Program &, const Op &op) {
  return op.kind == OpKind::Scan && plainReduction(op) != OpKind::ReduceSum;
}

bool isSmallF64Dot(const Program &program, const Op &op) {
  if (op.kind != OpKind::Dot || subjectDType(program, op) != DType::F64)
    return false;
  const Shape &left = program.typeOf(op.operands[0]).shape;
  return left[0] < 16 || left[1] < 16 ||
         program.typeOf(op.result()).shape[1] < 8;
}

bool isWrite(const Program &, const Op &op) { return writesMemory(op); }

constexpr std::string_view noIntrinsics = "JAX has no fast intrinsics";
constexpr std::string_view noFloatExtremes =
    "Triton IR has this atomic only on integers";
constexpr std::string_view notPrinted = "tilefuzz does not print it as Pallas";

const auto gaps = std::to_array<emit::Gap>({
    {"gather", "Pallas does not lower lax.gather"},
    {"erf", "Pallas does not lower lax.erf"},
    {"erfc", "Pallas does not lower lax.erfc"},
    {"log2", "JAX makes it a quotient of logarithms"},
    {"log10", "JAX makes it a product with a logarithm"},
    {"trunc", "JAX has no primitive for it"},
    {"round", "Pallas does not lower lax.round"},
    {"rint", "Pallas does not lower lax.round"},
    {"fmod", "Pallas does not call libdevice for it"},
    {"fast_exp", noIntrinsics},
    {"fast_log", noIntrinsics},
    {"fast_log2", noIntrinsics},
    {"fast_div", noIntrinsics},
    {"histogram", "Pallas has no histogram"},
    {"dot_scaled", "Pallas has no scaled dot"},
    {"barrier", notPrinted},
    {"sort", notPrinted},
    {"topk", notPrinted},
    {"randint", notPrinted},
    {"rand", notPrinted},
    {"atomic.fetch", notPrinted},
    {"atomic_xchg", notPrinted},
    {"atomic_cas", notPrinted},
    {"atomic_add.bf16", notPrinted},
    {"atomic_add_desc.bf16", notPrinted},
    {"atomic_min.f32", noFloatExtremes},
    {"atomic_min.f64", noFloatExtremes},
    {"atomic_max.f32", noFloatExtremes},
    {"atomic_max.f64", noFloatExtremes},
    {"dot.tf32x3", notPrinted},
    {"dot.batch", "Pallas takes only matrices in a dot"},
    {"reduce.other",
     "Pallas does not lower lax.reduce, so it has only sums and extremes",
     hasOp<isOtherReduce>},
    {"scan.other", "Pallas lowers no scan but cumsum", hasOp<isOtherScan>},
    {"dot.f64.small", "Pallas refuses an f64 dot under 16 x 16 by 16 x 8",
     hasOp<isSmallF64Dot>},
    {.name = "f8e4m3",
     .reason = "Pallas refuses e4m3 before sm_89",
     .closedFrom = 89},
    emit::pointerChoice,
    {"no.store", "JAX drops a call that has no output",
     [](const Program &program) { return !hasOp<isWrite>(program); }},
});

} // namespace

std::map<std::string, std::string> gapsOn(Arch arch) {
  return emit::gapsOn(gaps, arch);
}

std::optional<std::string> findGap(const Program &program, Arch arch) {
  return emit::findGap(gaps, program, arch);
}

} // namespace tilefuzz::harness::pallas
