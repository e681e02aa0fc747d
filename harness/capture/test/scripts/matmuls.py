"""The products that Hopper and Blackwell are built for. Their small integers sum exactly."""

import pytest
import torch
import triton
import triton.language as tl
from triton.tools.tensor_descriptor import TensorDescriptor

MAJOR = torch.cuda.get_device_capability()[0]
FP4 = [0, 0.5, 1, 1.5, 2, 3, 4, 6]


@triton.jit
def product(left, right, out, depth, ROWS: tl.constexpr, SPECIALISE: tl.constexpr):
    total = tl.zeros((ROWS, 128), tl.float32)
    for k in tl.range(0, depth, 32, warp_specialize=SPECIALISE):
        total = tl.dot(left.load([0, k]), right.load([k, 0]), total)
    out.store([0, 0], total)


@triton.jit
def scaled(left, left_scales, right, right_scales, out, KIND: tl.constexpr, BYTES: tl.constexpr):
    line = tl.arange(0, 128)[:, None]
    value_at = line * BYTES + tl.arange(0, BYTES)
    scale_at = line * 4 + tl.arange(0, 4)
    a, a_scales = tl.load(left + value_at), tl.load(left_scales + scale_at)
    b, b_scales = tl.load(right + value_at), tl.load(right_scales + scale_at)
    tl.store(out + line * 128 + line.T, tl.dot_scaled(a, a_scales, KIND, b.T, b_scales, KIND))


def integers(low, high, *shape):
    return torch.randint(low, high, shape, device="cuda")


@pytest.mark.parametrize("way", ["plain", "specialised", "clustered"])
def test_descriptors(way):
    if (way, MAJOR) in (("clustered", 12), ("specialised", 9)):
        pytest.skip("Triton 3.6.0 does not compile it there")
    rows = 256 if way == "clustered" else 128
    left, right = integers(-4, 5, rows, 160).half(), integers(-4, 5, 160, 128).half()
    out = torch.empty(rows, 128, device="cuda")
    blocks = ((left, [rows, 32]), (right, [32, 128]), (out, [rows, 128]))
    kernel = product[(1,)](
        *(TensorDescriptor.from_tensor(*each) for each in blocks),
        160,
        rows,
        way == "specialised",
        num_ctas=rows // 128,
    )
    assert torch.equal(out, left.float() @ right.float())
    assert ("tcgen05.mma" in kernel.asm["ptx"]) == (MAJOR == 10)
    assert ("setmaxnreg" in kernel.asm["ptx"]) == (way == "specialised")


@pytest.mark.parametrize("kind", ["e4m3", "e2m1"])
def test_scales(kind):
    def operand():
        codes, scales = integers(0, 16, 128, 128), integers(126, 129, 128, 4)
        values = torch.tensor(FP4 + [-each for each in FP4], device="cuda")[codes]
        packed = (codes[:, ::2] | codes[:, 1::2] << 4).to(torch.uint8)
        stored = packed if kind == "e2m1" else values.to(torch.float8_e4m3fn)
        factors = torch.exp2(scales - 127.0).repeat_interleave(32, 1)
        return stored, scales.to(torch.uint8), values * factors

    (*left, a), (*right, b) = operand(), operand()
    out = torch.empty(128, 128, device="cuda")
    scaled[(1,)](*left, *right, out, kind, left[0].shape[1])
    assert torch.equal(out, a @ b.T)
