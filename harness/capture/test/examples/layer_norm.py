"""Layer normalisation in f16, in three passes over each row, keeping the statistics."""

import torch
import triton
import triton.language as tl


@triton.jit
def layer_norm(X, Y, Gain, Bias, Mean, Scale, stride, width, eps, BLOCK: tl.constexpr):
    row = tl.program_id(0)
    X += row * stride
    Y += row * stride

    total = tl.zeros([BLOCK], tl.float32)
    for start in range(0, width, BLOCK):
        at = start + tl.arange(0, BLOCK)
        total += tl.load(X + at, mask=at < width, other=0.0).to(tl.float32)
    mean = tl.sum(total) / width

    squares = tl.zeros([BLOCK], tl.float32)
    for start in range(0, width, BLOCK):
        at = start + tl.arange(0, BLOCK)
        x = tl.load(X + at, mask=at < width, other=0.0).to(tl.float32)
        centred = tl.where(at < width, x - mean, 0.0)
        squares += centred * centred
    scale = 1 / tl.sqrt(tl.sum(squares) / width + eps)
    tl.store(Mean + row, mean)
    tl.store(Scale + row, scale)

    for start in range(0, width, BLOCK):
        at = start + tl.arange(0, BLOCK)
        inside = at < width
        x = tl.load(X + at, mask=inside, other=0.0).to(tl.float32)
        y = (x - mean) * scale * tl.load(Gain + at, mask=inside) + tl.load(Bias + at, mask=inside)
        tl.store(Y + at, y, mask=inside)


if __name__ == "__main__":
    torch.manual_seed(0)
    rows, width, eps = 48, 1200, 1e-5
    x = torch.randn(rows, width, device="cuda", dtype=torch.float16)
    gain = torch.randn(width, device="cuda", dtype=torch.float16)
    bias = torch.randn(width, device="cuda", dtype=torch.float16)
    y = torch.empty_like(x)
    mean = torch.empty(rows, device="cuda")
    scale = torch.empty(rows, device="cuda")
    layer_norm[(rows,)](x, y, gain, bias, mean, scale, x.stride(0), width, eps, BLOCK=512)
    expected = torch.nn.functional.layer_norm(x, (width,), gain, bias, eps)
    torch.testing.assert_close(y, expected, atol=1e-2, rtol=1e-2)
