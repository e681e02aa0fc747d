"""What shipping kernels do, for IdiomsTest.cpp, which names some of these functions."""

import sys

import torch
import triton
import triton.language as tl
from triton.language.extra import libdevice


def random(*shape):
    return torch.randn(shape, device="cuda")


@triton.jit
def reverse(x, spare, out, ORDERED: tl.constexpr):
    at = tl.arange(0, 256)
    tl.store(spare + at, tl.load(x + at))
    if ORDERED:
        tl.debug_barrier()
    tl.store(out + at, tl.load(spare + 255 - at))


@triton.jit
def first_nan_or_greater(left, right):
    wins = left > right
    if (left + tl.zeros((1,), tl.int1)).dtype.is_floating():
        wins |= left != left
    return tl.where(wins, left, right)


@triton.jit
def sum_each(a, b, c, d, e, f):
    return a + d, b + e, c + f


@triton.jit
def statistics(x, out, n):
    at = tl.arange(0, 64)
    value = tl.load(x + at, at < n, 0.0)
    first, second, third = tl.reduce((value, value * value, libdevice.tanh(value)), 0, sum_each)
    tl.store(out, first + second + third + tl.reduce(value, 0, first_nan_or_greater))


@triton.jit
def only_negative(x, out, n):
    at = tl.arange(0, 64)
    value = tl.load(x + at, at < n)
    tl.store(out + at, value, (value < 0) & (at < n))


@triton.jit
def shuffle(order):
    at = tl.arange(0, 64)
    tl.store(order + at, at * 5 % 64)


@triton.jit
def tally(order, counts):
    place = tl.load(order + tl.arange(0, 64))
    tl.store(counts + tl.arange(0, 8), tl.histogram(tl.load(order + place) % 8, 8))


@triton.jit
def tail_sum(x, out, n):
    total = 0.0
    for at in range(tl.program_id(0).to(tl.int64) * n, n):
        total += tl.load(x + at)
    tl.store(out, total)


class Handle:
    """As little as Triton asks of a tensor."""

    def __init__(self, tensor):
        self.dtype, self.data_ptr = tensor.dtype, tensor.data_ptr


def right():
    reverse[(1,)](random(256), random(256), random(256), True)
    statistics[(1,)](random(50), random(1), 50)
    only_negative[(1,)](Handle(random(50)), random(50), 50)
    order = torch.empty(64, dtype=torch.int32, device="cuda")
    shuffle[(1,)](order)
    tally[(1,)](order, order.new_empty(8))
    compiled = tail_sum[(1,)](random(5), random(1), 5)
    compiled[(1, 1, 1)](random(7), random(1), 7)


def unordered():
    reverse[(1,)](random(256), random(256), random(256), False)


@triton.jit
def gather_rows(x, out, m, WIDTH: tl.constexpr):
    row = tl.arange(0, 512)
    clamped = tl.where(row < m, row, 0)
    clamped = tl.max_contiguous(tl.multiple_of(clamped, 512), 512)  # The hint.
    column = tl.arange(0, WIDTH)
    values = tl.load(x + clamped[:, None] * WIDTH + column)
    tl.store(out + row[:, None] * WIDTH + column, values, row[:, None] < m)


@triton.jit
def every_other(x, out):
    at = tl.arange(0, 512)
    tl.store(out + at, tl.load(x + tl.max_contiguous(tl.multiple_of(at * 2, 512), 512)))


def hints():
    gather_rows[(1,)](random(300, 16), random(300, 16), 300, 16)
    every_other[(1,)](random(1024), random(512))


if __name__ == "__main__":
    torch.manual_seed(0)
    for name in sys.argv[1:]:
        globals()[name]()
