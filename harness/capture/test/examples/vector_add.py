"""Adds two vectors: into a third, in place, and between the halves of one storage."""

import torch
import triton
import triton.language as tl


@triton.jit
def add(x_ptr, y_ptr, out_ptr, n, BLOCK: tl.constexpr):
    offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = offsets < n
    x = tl.load(x_ptr + offsets, mask=inside)
    y = tl.load(y_ptr + offsets, mask=inside)
    tl.store(out_ptr + offsets, x + y, mask=inside)


def add_into(out, x, y):
    expected = x + y
    n = out.numel()
    add[lambda meta: (triton.cdiv(n, meta["BLOCK"]),)](x, y, out, n, BLOCK=1024)
    torch.testing.assert_close(out, expected)


if __name__ == "__main__":
    torch.manual_seed(0)
    x = torch.randn(50_021, device="cuda")
    y = torch.randn(50_021, device="cuda")
    add_into(torch.empty_like(x), x, y)
    add_into(x, x, y)
    add_into(y[:25_001], y[:25_001], y[25_001:50_002])
