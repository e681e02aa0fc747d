"""Launches whose own IR matters, for OwnIrTest.cpp, which names one of these functions."""

import os
import sys

import torch
import triton
import triton.language as tl
from triton.experimental import gluon
from triton.experimental.gluon import language as gl


def random(*shape):
    return torch.randn(shape, device="cuda")


@triton.jit(do_not_specialize=["n"])
def affine(x, out, n, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    value = tl.load(x + at, at < n)
    tl.store(out + at, value * value + tl.num_programs(0), at < n)


def options():
    affine[(1,)](random(512), random(512), 496, 512, maxnreg=40, enable_fp_fusion=False)


def cut_views():
    both = random(2, 64 * 100 + 1)
    affine[(100,)](both[0, 1:], both[1], 64 * 100 - 3, 64)


@triton.jit
def mirror(x, out):
    side = tl.arange(0, 32)
    at = 32 * side[:, None] + side[None, :]
    tl.store(out + at, tl.trans(tl.load(x + at)))


@triton.jit(noinline=True)
def mirror_apart(x, out):
    mirror(x, out)
    tl.debug_barrier()


@triton.jit
def mirror_twice(x, y, first, second, unused):
    tl.store(unused, tl.exp(tl.load(x) * 3 + 1))
    mirror(x, first)
    mirror_apart(y, second)


def call():
    """Triton 3.6.0 puts no barrier between the caller's use of shared memory and the callee's."""
    mirror_twice[(1,)](*(random(32, 32) for _ in range(4)), random(1))


@triton.jit
def through_assembly(x, out, step):
    value = tl.inline_asm_elementwise("mov.b32 $0, $1;", "=r,r", [tl.load(x)], tl.float32, True, 1)
    tl.store(out + tl.program_id(0) * step, value + tl.program_id(0))


def outside():
    for step in (2, 0, 16):
        through_assembly[(2,)](random(1), random(8), step)


@gluon.jit
def in_gluon(x):
    at = gl.arange(0, 32, gl.BlockedLayout([1], [32], [1], [0]))
    gl.store(x + at, gl.load(x + at) + 1)


def with_gluon():
    in_gluon[(1,)](random(32), num_warps=1)


@triton.jit
def pick_row(table, rows, out, width, WIDE: tl.constexpr):
    row = tl.load(rows).to(tl.int64 if WIDE else tl.int32)
    at = tl.arange(0, 64)
    tl.store(out + at, tl.load(table + row * width + at))


def huge():
    table = torch.empty(1 << 17, (1 << 14) + 16, dtype=torch.int8, device="cuda")
    table[-1] = 5
    rows = torch.tensor([len(table) - 1], dtype=torch.int32, device="cuda")
    for wide in (False, True):
        pick_row[(1,)](table, rows, table.new_empty(64), table.stride(0), wide)


ONE = tl.constexpr(1)


@triton.jit
def greatest(values, COUNT: tl.constexpr):
    return tl.topk(values, COUNT * ONE)


@triton.jit
def keep_greatest(x, out, COUNT: tl.constexpr):
    tl.store(out + tl.arange(0, COUNT), greatest(tl.load(x + tl.arange(0, 16)), COUNT))


def top():
    """The front end of Triton 3.6.0 fails on the second."""
    for count in (4, 1):
        keep_greatest[(1,)](random(16), random(count), count)


def tuned():
    """With NEWER set, it stands for a Triton that fails on one configuration."""
    real = triton.compiler.ASTSource.make_ir

    def make_ir(self, target, options, codegen_fns, module_map, context):
        assert not (os.environ.get("NEWER") and 64 in self.constants.values()), "a new bug"
        return real(self, target, options, codegen_fns, module_map, context)

    triton.compiler.ASTSource.make_ir = make_ir
    configs = [triton.Config({"BLOCK": size}) for size in (32, 64, 128)]
    grid = lambda meta: (128 // meta["BLOCK"],)  # noqa: E731
    triton.autotune(configs, ["n"])(affine)[grid](random(128), random(128), 128)


if __name__ == "__main__":
    torch.manual_seed(0)
    for name in sys.argv[1:]:
        globals()[name]()
