"""A row softmax in Pallas, under `jit` and `vmap`."""

import jax
import jax.numpy as jnp
import numpy as np
from jax.experimental import pallas as pl
from jax.experimental.pallas import triton as plgpu

ROWS, COLUMNS, BLOCK = 8, 100, 128


def softmax_kernel(x_ref, out_ref):
    columns = jnp.arange(BLOCK)
    inside = columns < COLUMNS
    row = plgpu.load(x_ref.at[columns], mask=inside, other=-jnp.inf)
    weights = jnp.exp(row - jnp.max(row))
    plgpu.store(out_ref.at[columns], weights / jnp.sum(weights), mask=inside)


@jax.jit
@jax.vmap
def softmax(row):
    return pl.pallas_call(
        softmax_kernel,
        out_shape=jax.ShapeDtypeStruct(row.shape, row.dtype),
        compiler_params=plgpu.CompilerParams(num_warps=2),
    )(2 * row)


if __name__ == "__main__":
    x = np.arange(ROWS * COLUMNS, dtype=np.float32).reshape(ROWS, COLUMNS) / 64
    np.testing.assert_allclose(softmax(x), jax.nn.softmax(2 * x), rtol=1e-5)
    print("softmax agrees with JAX")
