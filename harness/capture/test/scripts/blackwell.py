"""Kernels with scaled dots, and with descriptors from the host."""

import sys

import torch
import triton
import triton.language as tl
from triton.tools.tensor_descriptor import TensorDescriptor


@triton.jit
def scaled(packed, scales, weights, out, N: tl.constexpr, K: tl.constexpr):
    rows = tl.arange(0, N)[:, None]
    a = tl.load(packed + rows * (K // 2) + tl.arange(0, K // 2))
    s = tl.load(scales + rows * (K // 32) + tl.arange(0, K // 32))
    b = tl.load(weights + tl.arange(0, K)[:, None] * N + tl.arange(0, N))
    tl.store(out + rows * N + tl.arange(0, N), tl.dot_scaled(a, s, "e2m1", b, None, "bf16"))


def scale_by(byte, weight):
    packed = torch.randint(0, 256, (16, 32), dtype=torch.uint8)
    scales = torch.full((16, 2), byte, dtype=torch.uint8)
    weights = (torch.randn(64, 16) * weight).bfloat16()
    scaled[(1,)](packed, scales, weights, torch.empty(16, 16), 16, 64)


def usual_scale():
    scale_by(125, 1)


def least_scale():
    scale_by(0, 2.0**110)


@triton.jit
def add_rows(source, totals):
    totals.atomic_add([0, 0], source.load([tl.program_id(0) * 8, 0]))


def from_the_host():
    source = torch.randn(24, 48)[2:, 8:]
    totals = torch.ones(8, 40)
    add_rows[(3,)](*(TensorDescriptor.from_tensor(each, [8, 64]) for each in (source, totals)))


torch.manual_seed(0)
for name in sys.argv[1:]:
    globals()[name]()
