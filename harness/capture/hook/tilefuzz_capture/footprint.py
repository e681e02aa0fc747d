"""Finds the part of a huge tensor that a launch touches, by a rehearsal on the emulator.

The rehearsal has copies of the other tensors, and zeros for the huge ones. Where that misleads it,
the oracle finds that the case lacks what the kernel reaches, and blames nobody.
"""

from __future__ import annotations

import ctypes
import math
import mmap
from typing import Any, Sequence

from tilefuzz_gpu import memory
from tilefuzz_gpu.arguments import Packed
from tilefuzz_gpu.emulator import Buffer, Kernel
from tilefuzz_hook.triton_launch import Argument

from .record import MOST_ELEMENTS
from .tensors import Windows, read

#: About a second of the emulator's time.
_STEPS = 1 << 24
_MAP_NORESERVE = 0x4000


def _rehearse(compiled: Any, grid: Sequence[int], arguments: list[Argument]) -> Windows | None:
    stand_ins: list[mmap.mmap] = []
    most_bytes: dict[int, int] = {}

    def buffer_of(storage: Any, name: str, element_bytes: int) -> Buffer:
        size = storage.nbytes()
        stand_ins.append(mmap.mmap(-1, max(size, 1), flags=mmap.MAP_PRIVATE | _MAP_NORESERVE))
        most_bytes[id(storage)] = MOST_ELEMENTS * element_bytes
        if size <= most_bytes[id(storage)]:
            stand_ins[-1][:size] = read(storage, 0, size)
        start = ctypes.addressof(ctypes.c_char.from_buffer(stand_ins[-1]))
        return Buffer(name.encode(), start, size, memory.device_address(storage), element_bytes)

    packed = Packed(arguments, compiled.metadata, math.prod(grid), buffer_of)
    outcome = Kernel(compiled).launch(grid, packed.words, packed.buffers, _STEPS)
    touched = list(zip(packed.storages, outcome.touched))
    if outcome.status == "unemulated" or any(
        end - start > most_bytes[id(storage)] for storage, (start, end) in touched
    ):
        return None
    return {memory.host_address(storage): (start, end) for storage, (start, end) in touched}


def find_windows(compiled: Any, grid: Sequence[int], arguments: list[Argument]) -> Windows:
    """For the whole grid, or else for its first program. Empty if that too is too much."""
    whole = [*grid, 1, 1][:3]
    return _rehearse(compiled, whole, arguments) or _rehearse(compiled, (1, 1, 1), arguments) or {}
