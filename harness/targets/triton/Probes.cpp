// The table of probes.

#include "harness/targets/triton/Probes.h"

#include "program/Text.h"

#include <fmt/format.h>

namespace tilefuzz::harness::triton {

static constexpr std::string_view floatDot = "c = const 0 : f32[32, 32]\n"
                                             "y = dot x, x, c";

static constexpr auto table = std::to_array<Probe>({
    {copyCapability, "y = xor x, offsets", "i32"},
    {.capability = "scalar tl.full",
     .statements = "s = const 2 : f32\n"
                   "t = splat s : f32[32, 32]\n"
                   "y = add x, t",
     .spelling = &Dialect::scalarFull},
    {.capability = "block pointers",
     .statements = "b = block_ptr in shape(32, 32) strides(32, 1) "
                   "offsets(0, 0) : block<f32>[32, 32]\n"
                   "y = load_block b",
     .spelling = &Dialect::blockPointers},
    {"f8e5m2", "y = cast x : f16[32, 32]", "f8e5m2", "f16"},
    {"f8e4m3", "y = cast x : f16[32, 32]", "f8e4m3", "f16"},
    {"f8E4M3FN", "y = cast x : f16[32, 32]", "f8e4m3", "f16",
     &Dialect::standardE4M3, "f8E4M3FN>", "its IR has another name for e4m3"},
    {.capability = "tl.where on fp8",
     .statements = "c = lt rows, cols\n"
                   "t = transpose x\n"
                   "y = where c, x, t",
     .from = "f8e5m2",
     .spelling = &Dialect::fp8Where},
    {"float negation", "y = neg x", "f32", "f32", &Dialect::floatNegation,
     "arith.negf", "it subtracts from zero instead"},
    {nanCapability, "t = add x, x\ny = max x, t", "f32", "f32", nullptr,
     "arith.maxnumf", "its minimum and maximum treat NaN in another way"},
    {"exp2", "y = exp2 x"},
    {"rounding.zero", "y = cast x rounding(zero) : f16[32, 32]", "f32", "f16"},
    {"tl.dot with an accumulator", floatDot, "f16", "f32",
     &Dialect::dotAccumulator},
    {"tl.dot with input_precision", "y = dot x, x, x precision(tf32)", "f32",
     "f32", &Dialect::inputPrecision},
    {"dot.f64", "y = dot x, x, x", "f64"},
});

std::span<const Probe> probes() { return table; }

program::Program Probe::program() const {
  return program::parse(fmt::format(R"(# The probe for this capability: {0}.
tile 1
buffer in : {1}[1024] = whole(seed 1, -2, 2)
buffer out : {2}[1024]
lanes = range : i32[32]
row = expand lanes axis(1)
col = expand lanes axis(0)
rows = broadcast row : i32[32, 32]
cols = broadcast col : i32[32, 32]
width = const 32 : i32[32, 32]
starts = mul rows, width
offsets = add starts, cols
in_base = splat in : ptr<{1}>[32, 32]
sources = addptr in_base, offsets
x = load sources
{3}
out_base = splat out : ptr<{2}>[32, 32]
destinations = addptr out_base, offsets
store destinations, y
)",
                                    capability, from, to, statements));
}

} // namespace tilefuzz::harness::triton
