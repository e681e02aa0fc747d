"""Turns Triton's CUDA driver into one that launches on the emulator."""

from __future__ import annotations

import functools
import importlib
import inspect
import math
import re
import sys
from typing import Any, Callable

from tilefuzz_hook.triton_launch import arguments, by_name

from . import memory, reports
from .arguments import Packed, UnknownMemoryError
from .emulator import Kernel, Outcome
from .properties import ARCH, PROPERTIES

#: pytest then leaves this file out of a traceback.
__tracebackhide__ = True

#: In a cubin's `.nv.info`, an attribute's format, its number and its size, then a symbol and this.
_REGISTER_COUNT = re.compile(rb"\x04\x2f\x08\x00.{4}(.)\x00{3}", re.DOTALL)
_FRAME_BYTES = re.compile(rb"\x04\x11\x08\x00.{4}(..)\x00{2}", re.DOTALL)


class _Utils:
    def get_device_properties(self, device: int = 0) -> dict[str, int]:
        return {
            "max_shared_mem": PROPERTIES.shared_memory_per_block_optin,
            "max_num_regs": PROPERTIES.regs_per_multiprocessor,
            "multiprocessor_count": PROPERTIES.multi_processor_count,
            "warpSize": PROPERTIES.warp_size,
            "sm_clock_rate": 1_000_000,
            "mem_clock_rate": 1_000_000,
            "mem_bus_width": 5120,
        }

    def load_binary(self, name: str, cubin: bytes, *_: Any) -> tuple[int, ...]:
        def largest(attribute: re.Pattern[bytes]) -> int:
            return max((int.from_bytes(n, "little") for n in attribute.findall(cubin)), default=0)

        registers = largest(_REGISTER_COUNT)
        # A warp gets its registers in units of 256, and warps come four at a time.
        warps = PROPERTIES.regs_per_multiprocessor // (256 * max(math.ceil(registers / 8), 1))
        threads = min(warps // 4 * 4 * PROPERTIES.warp_size, PROPERTIES.max_threads_per_block)
        loaded = (1, 1, registers, largest(_FRAME_BYTES) // 4, threads)
        load = inspect.unwrap(sys.modules["triton"].compiler.CompiledKernel._init_handles)
        return loaded if "n_max_threads" in load.__code__.co_names else loaded[:4]

    def unload_module(self, *_: Any) -> None:
        pass

    set_printf_fifo_size = unload_module


class _Launcher:
    """Its `function` is an emulator's Kernel."""

    def __init__(self, source: Any, metadata: Any) -> None:
        self._source, self._metadata = source, metadata
        self._follows_pointers = False

    def __call__(self, *everything: Any) -> None:
        x, y, z, stream, kernel, _, launch_metadata, enter, leave, *args = everything
        self._ask_for_scratch(x * y * z, stream)
        if enter:
            enter(launch_metadata)
        if x * y * z > 0:
            self._launch(kernel, (x, y, z), args)
        if leave:
            leave(launch_metadata)

    def _ask_for_scratch(self, instances: int, stream: int) -> None:
        """The emulator has its own, but a program that sets no allocator would fail on a GPU."""
        about = self._metadata
        if size := getattr(about, "global_scratch_size", 0):
            allocator = sys.modules["triton.runtime._allocation"]._allocator
            allocate = allocator.get() if hasattr(allocator, "get") else allocator
            allocate(size * instances * about.num_ctas, about.global_scratch_align, stream)

    def _launch(self, kernel: Kernel, grid: tuple[int, int, int], args: list[Any]) -> None:
        if grid[0] >= 1 << 31 or max(grid[1:]) >= 1 << 16:
            raise RuntimeError("Triton Error [CUDA]: invalid argument")
        name = self._metadata.name
        try:
            packed = Packed(
                arguments(self._source, by_name(self._source, args)),
                self._metadata,
                math.prod(grid),
            )
        except UnknownMemoryError as error:
            reports.conclude(name, Outcome("unemulated", str(error)))
            return
        # Most kernels stay within their arguments, so only the others get all the storages.
        while True:
            others = [
                memory.buffer_of(storage, "a tensor that is no argument", 1)
                for storage in (memory.addressed_storages() if self._follows_pointers else ())
            ]
            outcome = kernel.launch(grid, packed.words, packed.buffers + others)
            if self._follows_pointers or not outcome.is_stray:
                break
            self._follows_pointers = True
        on_host = not all(memory.allocation_of(each).is_reached() for each in packed.storages)
        reports.conclude(name, outcome, on_host)


def _call_once(call: Callable[[], Any], *_: Any, quantiles: Any = None, **options: Any) -> Any:
    """In place of a benchmark: the emulator's speed says nothing of a GPU's."""
    call()
    if quantiles and len(quantiles) > 1:
        return [math.nan] * len(quantiles)
    return [math.nan] if options.get("return_mode") == "all" else math.nan


class _Cublas:
    """For the reference results that Triton's tests and tutorials ask of cuBLAS."""

    def __init__(self, workspace: Any) -> None:
        pass

    def matmul(self, a: Any, b: Any, out: Any) -> None:
        out.copy_(a.float() @ b.float().T)

    def gemm(self, a: Any, b: Any, c: Any, out: Any, alpha: float, beta: float) -> None:
        out.copy_(alpha * (a.float() @ b.float().T) + beta * c.float())


def _start_driver(driver: Any) -> None:
    driver.utils, driver.launcher_cls = _Utils(), _Launcher
    driver.get_device_capability = lambda *_: divmod(ARCH, 10)
    driver.get_current_device = driver.get_current_stream = lambda *_: 0
    driver.set_current_device = lambda *_: None


def install() -> None:
    triton = sys.modules["triton"]
    driver = triton.backends.backends["nvidia"].driver
    driver.__init__, driver.is_active = _start_driver, staticmethod(lambda: True)

    if hasattr(triton._C.libtriton.nvidia, "cublas"):
        triton._C.libtriton.nvidia.cublas.CublasLt = _Cublas

    testing: Any = importlib.import_module("triton.testing")
    testing.do_bench = testing.do_bench_cudagraph = _call_once
    autotuner: Any = sys.modules["triton.runtime.autotuner"]
    if hasattr(autotuner, "do_bench"):
        autotuner.do_bench = _call_once

    compiled = triton.compiler.CompiledKernel
    load = compiled._init_handles

    @functools.wraps(load)
    def load_ptx(self: Any) -> None:
        load(self)
        if not isinstance(self.function, Kernel):
            self.function = Kernel(self)

    compiled._init_handles = load_ptx
