// The text of printed kernels. PallasTargetTest.cpp gives them to JAX.

#include "harness/targets/pallas/Printer.h"

#include "program/Text.h"

#include <gmock/gmock.h>

namespace tilefuzz::harness::pallas {
namespace {

using testing::HasSubstr;

TEST(PrintPallas, PointersAreIndicesAndOutputsAliasTheirInputs) {
  EXPECT_THAT(printPallas(program::parse(R"(tile 1
launch grid(1) warps(2) stages(3)
buffer x : f16[100] = normal(seed 1)
buffer out : f16[128]
scalar n : i32 = 100
i = range : i32[128]
limit = splat n : i32[128]
inside = lt i, limit
from = splat x : ptr<f16>[128]
sources = addptr from, i
value = load sources mask(inside)
to = splat out : ptr<f16>[128]
places = addptr to, i
store places, value mask(inside)
)")),
              HasSubstr(R"(
def kernel(x_ref, out_ref_in, n_ref, out_ref):
    n = n_ref[0]
    i = jnp.arange(128, dtype=jnp.int32)
    limit = jnp.broadcast_to(n, (128,))
    inside = i < limit
    value = plgpu.load(x_ref.at[i], mask=inside)
    plgpu.store(out_ref.at[i], value, mask=inside)


shapes = [
    jax.ShapeDtypeStruct((100,), jnp.float16),  # x_ref
    jax.ShapeDtypeStruct((128,), jnp.float16),  # out_ref
    jax.ShapeDtypeStruct((1,), jnp.int32),  # n_ref
]
call = pl.pallas_call(
    kernel,
    out_shape=[shapes[1]],
    input_output_aliases={1: 0},
    grid=(1,),
    compiler_params=plgpu.CompilerParams(num_warps=2, num_stages=3),
)
)"));
}

TEST(PrintPallas, NoNameOfTheCaseHidesAModuleARefOrAKeyword) {
  EXPECT_THAT(printPallas(program::parse(R"(tile 1
buffer out : i32[1]
jnp = program_id axis(2)
out_ref = add jnp, jnp
lambda = add out_ref, jnp
store out, lambda
)")),
              HasSubstr(R"(
    vjnp = pl.program_id(2)
    out_ref = vjnp + vjnp
    lambda_ = out_ref + vjnp
    plgpu.store(out_ref_.at[jnp.int32(0)], lambda_)
)"));
}

} // namespace
} // namespace tilefuzz::harness::pallas
