// The table of probes.

#include "harness/targets/triton/Probes.h"

#include "program/Text.h"

#include <fmt/format.h>

namespace tilefuzz::harness::triton {

static constexpr std::string_view blockLoad =
    "b = block_ptr in shape(32, 32) strides(32, 1) offsets(0, 0) "
    ": block<f32>[32, 32]\n"
    "y = load_block b";
static constexpr std::string_view descriptorLoad =
    "d = descriptor in shape(32, 32) strides(32, 1) : desc<f32>[32, 32]\n"
    "y = load_desc d offsets(0, 0)";
static constexpr std::string_view fp8Widening = "y = cast x : f16[32, 32]";

static constexpr auto table = std::to_array<Probe>({
    {copyCapability, "y = xor x, offsets", "i32"},
    {.capability = "tl.full for scalars",
     .statements = "s = const 2 : f32\n"
                   "y = splat s : f32[32, 32]",
     .spelling = &Dialect::fullOfAnyType,
     .route = Route::Python},
    {.capability = "tl.make_block_ptr",
     .statements = blockLoad,
     .spelling = &Dialect::blockPointers,
     .route = Route::Python},
    {.capability = "tt.make_tensor_ptr",
     .statements = blockLoad,
     .spelling = &Dialect::blockPointers,
     .route = Route::Ir},
    {"f8e5m2", fp8Widening, "f8e5m2", "f16"},
    {"f8e4m3", fp8Widening, "f8e4m3", "f16"},
    {"the IR type f8E4M3FN", fp8Widening, "f8e4m3", "f16",
     &Dialect::standardE4M3, "f8E4M3FN>", "e4m3 has another name"},
    {.capability = "tl.where on fp8",
     .statements = "c = lt rows, cols\n"
                   "t = transpose x\n"
                   "y = where c, x, t",
     .from = "f8e5m2",
     .spelling = &Dialect::fp8Where,
     .route = Route::Python},
    {.capability = "tt.fp_to_fp on scalars",
     .statements = "s = load in\n"
                   "t = cast s rounding(zero) : f16\n"
                   "y = splat t : f16[32, 32]",
     .to = "f16",
     .spelling = &Dialect::scalarFpToFp,
     .route = Route::Ir},
    {.capability = "float negation",
     .statements = "y = neg x",
     .spelling = &Dialect::negf,
     .route = Route::Ir},
    {nanCapability, "t = add x, x\ny = max x, t", "f32", "f32", nullptr,
     "arith.maxnumf", "minimum and maximum treat NaN in another way"},
    {"exp2", "y = exp2 x"},
    {"rounding.zero", "y = cast x rounding(zero) : f16[32, 32]", "f32", "f16"},
    {.capability = "tl.dot with acc",
     .statements = "c = const 0 : f32[32, 32]\n"
                   "y = dot x, x, c",
     .from = "f16",
     .to = "f32",
     .spelling = &Dialect::dotAccumulator,
     .route = Route::Python},
    {.capability = "tl.dot with input_precision",
     .statements = "y = dot x, x, x precision(tf32)",
     .spelling = &Dialect::inputPrecision,
     .route = Route::Python},
    {"dot.shallow", "a = const 1 : f32[32, 4]\n"
                    "b = transpose a\n"
                    "y = dot a, b, x"},
    {"dot.f64", "y = dot x, x, x", "f64"},
    {.capability = "tl.make_tensor_descriptor",
     .statements = descriptorLoad,
     .spelling = &Dialect::descriptors},
    {.capability = "the IR type tensordesc<tensor>",
     .statements = descriptorLoad,
     .spelling = &Dialect::descriptorOfTensor,
     .route = Route::Ir},
    {.capability = "tt.reshape without allow_reorder",
     .statements = "flat = reshape x : f32[1024]\n"
                   "y = reshape flat : f32[32, 32]",
     .spelling = &Dialect::orderedReshape,
     .route = Route::Ir},
    {.capability = "tl.flip on any axis",
     .statements = "pair = range : i32[2]\n"
                   "wide = expand pair axis(1)\n"
                   "flipped = flip wide axis(0)\n"
                   "tall = reduce_max flipped axis(1)\n"
                   "top = reduce_max tall axis(0)\n"
                   "y = splat top : i32[32, 32]",
     .from = "i32",
     .spelling = &Dialect::flip,
     .route = Route::Python},
    {"gather", "y = gather x, rows axis(1)"},
    {"library", "y = tanh x"},
    {"dot.tf32x3", "y = dot x, x, x precision(tf32x3)"},
    {"dot_scaled",
     "s = const 127 : u8[32, 1]\n"
     "c = const 0 : f32[32, 32]\n"
     "wide = cast x : bf16[32, 32]\n"
     "y = dot_scaled x, wide, c scale_a(s)",
     "f8e5m2", "f32"},
    {"histogram",
     "flat = reshape rows : i32[1024]\n"
     "counts = histogram flat : i32[32]\n"
     "line = expand counts axis(0)\n"
     "y = broadcast line : i32[32, 32]",
     "i32"},
    {"histogram.mask",
     "few = lt lanes, lanes\n"
     "counts = histogram lanes mask(few) : i32[32]\n"
     "line = expand counts axis(0)\n"
     "y = broadcast line : i32[32, 32]",
     "i32"},
    {"assume", "id = program_id axis(0)\n"
               "zero = const 0 : i32\n"
               "holds = ge id, zero\n"
               "assume holds\n"
               "y = add x, x"},
    {"atomic_add.bf16", "atomic_add sources, x\ny = add x, x", "bf16"},
    {.capability = "tl.range with num_stages",
     .statements = "for i from 0 to 2 step 1 stages(2) {\n}\ny = add x, x",
     .spelling = &Dialect::loopStages},
    {.capability = "tl.range with loop_unroll_factor",
     .statements = "for i from 0 to 2 step 1 unroll(2) {\n}\ny = add x, x",
     .spelling = &Dialect::loopUnroll},
    {.capability = "tl.range with flatten",
     .statements = "for i from 0 to 2 step 1 flatten {\n}\ny = add x, x",
     .spelling = &Dialect::loopFlatten},
    {.capability = "tl.range with warp_specialize",
     .statements = "for i from 0 to 2 step 1 specialize {\n}\ny = add x, x",
     .spelling = &Dialect::loopSpecialize},
    // The newest of the spellings that advice can ask for.
    {.capability = "tl.range with disable_licm",
     .statements = "for i from 0 to 2 step 1 licm(off) {\n}\ny = add x, x",
     .spelling = &Dialect::advice},
    {.capability = "tl.atomic_load",
     .statements = "y = load sources spell(atomic)",
     .spelling = &Dialect::atomicAccess,
     .route = Route::Python},
    {.capability = "the IR attribute cache_policy",
     .statements = "y = load sources cache(cg)",
     .spelling = &Dialect::cachePolicy,
     .route = Route::Ir},
    {"topk",
     "few = range : i32[4]\n"
     "top = topk few : i32[2]\n"
     "sum = reduce_sum top axis(0)\n"
     "y = splat sum : i32[32, 32]",
     "i32"},
});

llvm::ArrayRef<Probe> probes() { return table; }

program::Program Probe::program() const {
  return program::parse(fmt::format(R"(# The probe for this capability: {0}.
tile 2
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
