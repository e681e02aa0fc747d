"""An autotuned f16 matmul with grouped tiles, a transposed operand and a leaky ReLU.

Its arguments, all optional, are M, N and K.
"""

import sys

import torch
import triton
import triton.language as tl


@triton.jit
def leaky_relu(x):
    return tl.where(x >= 0, x, 0.01 * x)


@triton.autotune(
    configs=[
        triton.Config({"TM": 128, "TN": 128, "TK": 64}, num_warps=8, num_stages=3),
        triton.Config({"TM": 64, "TN": 128, "TK": 32}, num_warps=4, num_stages=4),
        triton.Config({"TM": 32, "TN": 64, "TK": 32}, num_warps=2, num_stages=2),
    ],
    key=["M", "N", "K"],
)
@triton.jit
def matmul(
    a_ptr, b_ptr, c_ptr, M, N, K, a_row, a_column, b_row, b_column, c_row, c_column,
    TM: tl.constexpr, TN: tl.constexpr, TK: tl.constexpr, GROUP: tl.constexpr = 4,
):  # fmt: skip
    # Neighbouring programs share rows of A and columns of B, for the cache's sake.
    per_group = GROUP * tl.cdiv(N, TN)
    first = tl.program_id(0) // per_group * GROUP
    height = min(tl.cdiv(M, TM) - first, GROUP)
    within = tl.program_id(0) % per_group
    rows = (first + within % height) * TM + tl.arange(0, TM)
    columns = within // height * TN + tl.arange(0, TN)

    depth = tl.arange(0, TK)
    a_ptrs = a_ptr + (rows % M)[:, None] * a_row + depth[None, :] * a_column
    b_ptrs = b_ptr + depth[:, None] * b_row + (columns % N)[None, :] * b_column
    total = tl.zeros((TM, TN), tl.float32)
    for step in range(tl.cdiv(K, TK)):
        a = tl.load(a_ptrs, mask=depth[None, :] < K - step * TK, other=0.0)
        b = tl.load(b_ptrs, mask=depth[:, None] < K - step * TK, other=0.0)
        total = tl.dot(a, b, total)
        a_ptrs += TK * a_column
        b_ptrs += TK * b_row

    c_ptrs = c_ptr + rows[:, None] * c_row + columns[None, :] * c_column
    inside = (rows[:, None] < M) & (columns[None, :] < N)
    tl.store(c_ptrs, leaky_relu(total).to(tl.float16), mask=inside)


if __name__ == "__main__":
    torch.manual_seed(0)
    M, N, K = map(int, sys.argv[1:] or (200, 176, 208))
    a = torch.randn(M, K, device="cuda", dtype=torch.float16)
    b = torch.randn(N, K, device="cuda", dtype=torch.float16).t()
    c = torch.empty(M, N, device="cuda", dtype=torch.float16)

    def grid(meta):
        return (triton.cdiv(M, meta["TM"]) * triton.cdiv(N, meta["TN"]),)

    for _ in range(3):
        matmul[grid](a, b, c, M, N, K, *a.stride(), *b.stride(), *c.stride())
    expected = torch.nn.functional.leaky_relu(a.float() @ b.float())
    torch.testing.assert_close(c.float(), expected, atol=1e-2, rtol=1e-2)
