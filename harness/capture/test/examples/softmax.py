"""A row-wise softmax whose programs stride over the rows, on a slice of a wider matrix."""

import torch
import triton
import triton.language as tl


@triton.jit
def softmax(out_ptr, x_ptr, out_stride, x_stride, rows, columns, BLOCK: tl.constexpr):
    column = tl.arange(0, BLOCK)
    inside = column < columns
    for row in tl.range(tl.program_id(0), rows, tl.num_programs(0), num_stages=2):
        x = tl.load(x_ptr + row * x_stride + column, mask=inside, other=-float("inf"))
        weights = tl.exp(x - tl.max(x, axis=0))
        tl.store(out_ptr + row * out_stride + column, weights / tl.sum(weights), mask=inside)


if __name__ == "__main__":
    torch.manual_seed(0)
    x = torch.randn(123, 800, device="cuda")[:, 7:788]
    rows, columns = x.shape
    out = torch.empty(rows, columns, device="cuda")
    block = triton.next_power_of_2(columns)
    softmax[(32,)](out, x, out.stride(0), x.stride(0), rows, columns, BLOCK=block, num_warps=8)
    torch.testing.assert_close(out, torch.softmax(x, dim=1))
