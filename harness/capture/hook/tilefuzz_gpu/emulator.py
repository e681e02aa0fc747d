"""Calls harness/devices/EmulatorLibrary.cpp."""

from __future__ import annotations

import ctypes
import functools
import json
import weakref
from ctypes import c_char_p, c_int, c_uint32, c_uint64, c_void_p
from typing import Any, NamedTuple, Sequence

from tilefuzz_hook.spool import SETTINGS

from .properties import ARCH, PROPERTIES

_NO_LIMIT = (1 << 64) - 1


class Buffer(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("bytes", c_void_p),
        ("size", c_uint64),
        ("address", c_uint64),
        ("element_bytes", c_uint64),
        ("marks_unwritten", c_uint64),
    )


class _Launch(ctypes.Structure):
    _fields_ = (
        ("grid", c_uint64 * 3),
        ("arguments", c_char_p),
        ("argument_bytes", c_uint64),
        ("buffers", ctypes.POINTER(Buffer)),
        ("buffer_count", c_uint64),
        ("threads", c_uint64),
        ("resident_blocks", c_uint64),
        ("step_limit", c_uint64),
        ("is_interrupted", c_void_p),
    )


class Outcome(NamedTuple):
    #: `finished`, `fault`, `race`, `deadlock`, `unwritten`, `assertion` or `unemulated`.
    status: str
    message: str
    #: Whether a fault was at an address near no buffer.
    is_stray: bool = False
    #: For each instruction in the message: its file and line, and the last in the kernel's file.
    sites: Sequence[Sequence[tuple[str, int]]] = ()
    printed: str = ""
    #: For each buffer, the offsets between which it was accessed.
    touched: Sequence[tuple[int, int]] = ()


@functools.lru_cache(maxsize=None)
def _library() -> Any:
    # It keeps the interpreter's lock, so no tensor is freed during a launch, and it raises what
    # a signal's handler raised.
    library = ctypes.PyDLL(SETTINGS["library"])
    library.tilefuzzLoad.argtypes = (c_char_p, c_char_p, c_int, c_uint32, c_uint32, c_uint32)
    library.tilefuzzLoad.restype = c_void_p
    library.tilefuzzUnload.argtypes = (c_void_p,)
    library.tilefuzzLaunch.argtypes = (c_void_p, ctypes.POINTER(_Launch))
    library.tilefuzzLaunch.restype = c_char_p
    return library


def unwritten_word() -> int:
    return int(_library().tilefuzzUnwrittenWord())


class Kernel:
    """Decoded once."""

    def __init__(self, compiled: Any) -> None:
        about = compiled.metadata
        threads = about.num_warps * PROPERTIES.warp_size
        self._ctas = getattr(about, "num_ctas", 1)
        self._resident_blocks = PROPERTIES.resident_blocks(threads, about.shared)
        self._handle = _library().tilefuzzLoad(
            compiled.asm["ptx"].encode(),
            about.name.encode(),
            ARCH,
            threads,
            about.shared,
            self._ctas,
        )
        weakref.finalize(self, _library().tilefuzzUnload, self._handle).atexit = False  # type: ignore[misc]

    def launch(
        self,
        grid: Sequence[int],
        arguments: Sequence[bytes],
        buffers: Sequence[Buffer],
        step_limit: int = _NO_LIMIT,
    ) -> Outcome:
        packed = b"".join(bytes([len(each)]) + each for each in arguments)
        launch = _Launch(
            (grid[0] * self._ctas, grid[1], grid[2]),
            packed,
            len(packed),
            (Buffer * len(buffers))(*buffers),
            len(buffers),
            SETTINGS["threads"],
            self._resident_blocks,
            step_limit,
            ctypes.cast(ctypes.pythonapi.PyErr_CheckSignals, c_void_p),
        )
        return Outcome(**json.loads(_library().tilefuzzLaunch(self._handle, launch)))
