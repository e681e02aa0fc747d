"""Tests that a GPU may well pass, for EmulateTest.cpp. A comment marks each guilty line."""

import contextlib

import pytest
import torch
import triton
import triton.language as tl


def zeros(n=128, dtype=torch.float32):
    return torch.zeros(n, dtype=dtype, device="cuda")


@triton.jit
def copy(x, out):
    at = tl.arange(0, 128)
    value = tl.load(x + at)  # The load.
    tl.store(out + at, value + 1)


@triton.jit
def count(total):
    tl.store(total, tl.load(total) + 1)  # The sum.


@triton.jit
def wait(flag):
    while tl.atomic_add(flag, 0) == 0:  # The wait.
        pass


def test_right():
    copy[(1,)](zeros(), zeros())


def test_overrun():
    copy[(1,)](zeros(127), zeros())


def test_overrun_that_is_caught():
    with contextlib.suppress(Exception):
        copy[(1,)](zeros(127), zeros())


@pytest.mark.xfail
def test_unwritten():
    copy[(1,)](torch.empty(128, device="cuda"), zeros())


def test_unwritten_end_of_a_large_tensor():
    x = torch.empty(1 << 28, device="cuda")
    x[-128:-1] = 0
    copy[(1,)](x[-128:], zeros())


def test_race():
    count[(2,)](zeros(), num_warps=1)


def test_deadlock():
    wait[(2,)](zeros(dtype=torch.int32))


def test_texture():
    @triton.jit
    def ask(out):
        text: tl.constexpr = "txq.width.b32 $0, [$1];"
        tl.store(
            out, tl.inline_asm_elementwise(text, "=r,l", [out.to(tl.int64)], tl.int32, False, 1)
        )

    ask[(1,)](zeros(dtype=torch.int32))


def test_own_failure_after_a_detour():
    with contextlib.suppress(RuntimeError):
        torch.cuda.CUDAGraph()
    assert zeros().any()
