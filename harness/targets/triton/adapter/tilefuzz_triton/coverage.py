"""What a compile reaches: lines of Triton's C++, and combinations in its GPU IR."""

from __future__ import annotations

import ctypes
import itertools
import mmap
import re
import zlib
from pathlib import Path

from tilefuzz_worker.protocol import Message

from .linking import address_of, redirect

_ALIAS = re.compile(r"^(#\w+) = #\w+\.(\w+)", re.MULTILINE)
_OP = re.compile(r'^ +(?:%[^=\n]*= )?"?((?:tt|ttg|ttng|nvws)\.\w+)(.*)', re.MULTILINE)
_TYPE = re.compile(r"<((?:\d+x)+)[^#]*?, (#[\w.]+)")


def code_base(library: Path) -> Message:
    """Triton's own C++ on the way from Python to NVIDIA code."""
    return {
        "library": str(library),
        "landmark": "lib/Dialect/Triton/IR/Ops.cpp",
        "included": r"^(lib|third_party/nvidia)/.*\.cpp$",
        "excluded": "Instrument|Proton|Test|LLVMDI|Plugin",
    }


def combinations(ttgir: str) -> list[int]:
    """Numbers each op with its types' ranks and kinds of layout, and each pair of passes' traces.

    Passes leave their traces as layouts, and as ops of the GPU dialects.
    """
    kinds = dict(_ALIAS.findall(ttgir))
    found = set()
    traces = set(kinds.values())
    for op, rest in set(_OP.findall(ttgir)):
        types = [f"{dims.count('x')}{kinds.get(name, name)}" for dims, name in _TYPE.findall(rest)]
        found.add(" ".join([op, *dict.fromkeys(types)]))
        if not op.startswith("tt."):
            traces.add(op)
    found.update(map("+".join, itertools.combinations(sorted(traces), 2)))
    return [zlib.crc32(each.encode()) for each in found]


class Breakpoints:
    """The worker's end of `harness/run/LineWatch.h`."""

    def __init__(self, library: Path, coverage: Message) -> None:
        self._planter = ctypes.CDLL(coverage["planter"])
        self._library = ctypes.c_void_p(address_of(library))
        with Path(coverage["file"]).open("r+b") as file:
            self._file = ctypes.c_char.from_buffer(mmap.mmap(file.fileno(), 0))
        redirect(library, b"sigaction", self._planter.tilefuzzSigaction)

    def plant(self) -> None:
        self._planter.tilefuzzPlant(ctypes.byref(self._file), self._library)

    def enter_step(self, stage: str, name: str) -> None:
        self._planter.tilefuzzEnterStep(f"{stage}/{name}".encode())
