"""Launches for CaptureTest.cpp, which names one of these functions on the command line."""

import os
import signal
import subprocess
import sys
import time

import torch
import triton
import triton.language as tl


@triton.jit
def scale(x_ptr, out_ptr, factor, n, bias_ptr=None, BLOCK: tl.constexpr = 64):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    x = tl.load(x_ptr + at)  # No mask.
    tl.store(out_ptr + at, x * factor, mask=at < n)


@triton.jit
def assembly(x_ptr):
    x = tl.load(x_ptr)
    y = tl.inline_asm_elementwise("mov.b32 $0, $1;", "=r,r", [x], tl.float32, True, 1)
    tl.store(x_ptr, y)


def launch(n=128, factor=0.5):
    scale[(triton.cdiv(n, 64),)](torch.arange(n).float(), torch.empty(n), factor, n)


def repeats():
    for step in range(3):
        launch(factor=step + 0.5)
    subprocess.run([sys.executable, __file__, "shapes"], check=True)


def shapes():
    for n in (128, 192, 256):
        launch(n)


def many_shapes():
    for blocks in range(1, 18):
        launch(64 * blocks)


def faulty():
    assembly[(1,)](torch.ones(1), num_warps=2)
    launch(100)


def only_assembly():
    assembly[(1,)](torch.ones(1), num_warps=2)


def launch_after_breaking_the_front_end(disaster):
    launch()
    triton.compiler.ASTSource.make_ir = lambda self: disaster()
    launch(256)


def front_end_raises():
    launch_after_breaking_the_front_end(lambda: [][0])


def front_end_dies():
    launch_after_breaking_the_front_end(lambda: os.kill(os.getpid(), signal.SIGKILL))


def exits_early():
    launch()
    sys.exit(1)


def launch_until(disaster):
    triton.knobs.runtime.jit_cache_hook = lambda **_: disaster()
    launch()


def crash():
    launch_until(lambda: os.kill(os.getpid(), signal.SIGKILL))


def hang():
    def press_control_c():
        os.kill(os.getppid(), signal.SIGINT)
        time.sleep(600)

    launch_until(press_control_c)


def test_launch():
    launch()


if __name__ == "__main__":
    globals()[sys.argv[1]]()
