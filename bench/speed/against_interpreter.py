"""Times three kernels on `tilefuzz emulate` and under TRITON_INTERPRET=1, and weighs a fourth.

    python against_interpreter.py TILEFUZZ

It needs Triton and PyTorch. Each figure is the least CPU time of some launches on one core, after
the launch that compiles.
"""

from __future__ import annotations

import json
import os
import resource
import subprocess
import sys
import time
from typing import Any, Callable

import torch
import triton
import triton.language as tl

_LAUNCHES = 5


@triton.jit
def add(x: tl.tensor, y: tl.tensor, out: tl.tensor, n: tl.tensor, block: tl.constexpr) -> None:
    at = tl.program_id(0) * block + tl.arange(0, block)
    tl.store(out + at, tl.load(x + at, at < n) + tl.load(y + at, at < n), at < n)


@triton.jit
def softmax(x: tl.tensor, out: tl.tensor, n: tl.tensor, block: tl.constexpr) -> None:
    at, start = tl.arange(0, block), tl.program_id(0) * n
    row = tl.load(x + start + at, at < n, -float("inf"))
    powers = tl.exp(row - tl.max(row, 0))
    tl.store(out + start + at, powers / tl.sum(powers, 0), at < n)


@triton.jit
def matmul(
    a: tl.tensor,
    b: tl.tensor,
    out: tl.tensor,
    n: tl.constexpr,
    side: tl.constexpr,
    depth: tl.constexpr,
) -> None:
    rows = (tl.program_id(0) * side + tl.arange(0, side))[:, None]
    columns = (tl.program_id(1) * side + tl.arange(0, side))[None, :]
    total = tl.zeros((side, side), tl.float32)
    for first in range(0, n, depth):
        k = first + tl.arange(0, depth)
        left, right = tl.load(a + rows * n + k[None, :]), tl.load(b + k[:, None] * n + columns)
        total = tl.dot(left, right, total)
    tl.store(out + rows * n + columns, total.to(tl.float16))


def _time(launch: Callable[[], Any], out: Any, expected: Any) -> float:
    times = []
    for _ in range(1 + _LAUNCHES):
        start = time.process_time()
        launch()
        times.append(time.process_time() - start)
    torch.testing.assert_close(out, expected.to(out.dtype), atol=1e-3, rtol=2e-3)
    return min(times[1:])


def _measure_speed(device: str) -> dict[str, float]:
    x, y = torch.randn(2, 1024, 1024, device=device)
    a, b = torch.randn(2, 512, 512, device=device).half()
    out, product = torch.empty_like(x), torch.empty_like(a)
    return {
        "add, 2^20 elements": _time(lambda: add[(1024,)](x, y, out, 1 << 20, 1024), out, x + y),
        "softmax, 1024 x 1024": _time(
            lambda: softmax[(1024,)](x, out, 1024, 1024), out, x.softmax(1)
        ),
        "f16 matmul, 512 cubed": _time(
            lambda: matmul[(4, 4)](a, b, product, 512, 128, 64), product, a.float() @ b.float()
        ),
    }


def _measure_memory(device: str) -> int:
    row = torch.empty(1 << 17, 8192, device=device)[-1].fill_(1)
    add[(8,)](row, row, row, 8192, 1024)
    assert row.eq(2).all()
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def _run(prefix: list[str], measure: str, device: str) -> Any:
    command = [*prefix, sys.executable, __file__, measure, device]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def main() -> None:
    if len(sys.argv) == 3:
        measure = _measure_speed if sys.argv[1] == "speed" else _measure_memory
        print(json.dumps(measure(sys.argv[2])))
        return
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    emulate = [sys.argv[1], "emulate", "-j", "1", "--"]
    emulated = _run(emulate, "speed", "cuda")
    interpreted = _run(["env", "TRITON_INTERPRET=1"], "speed", "cpu")
    print(f"{'CPU seconds':24}{'emulate':>9}{'interpreter':>13}{'ratio':>8}")
    for name, seconds in emulated.items():
        print(f"{name:24}{seconds:9.3f}{interpreted[name]:13.3f}{interpreted[name] / seconds:8.1f}")
    peak = _run(emulate, "memory", "cuda")
    print(f"one row of a 4 GiB tensor: the process peaks at {peak / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
