"""Stands in for a compiled kernel, by playing back a launch that a test recorded."""

from __future__ import annotations

import struct
from pathlib import Path
from typing import Any, Callable

#: How Triton's launcher reads each scalar.
_FORMATS = dict(
    zip(["i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "fp32", "fp64"], "BhiqBHIQfd")
)


class Kernel:
    """Each parameter has its type, and in hexadecimal its bytes before and after."""

    def __init__(self, recording: str) -> None:
        self._parameters = [line.split() for line in Path(recording).read_text().splitlines()]

    def __getitem__(self, grid: tuple[int, int, int]) -> Callable[..., None]:
        assert len(grid) == 3
        return self._launch

    def _launch(self, *arguments: Any) -> None:
        assert len(arguments) == len(self._parameters)
        for argument, (kind, before, after) in zip(arguments, self._parameters):
            if kind.startswith("*"):
                assert argument.is_cuda
                assert argument.data == bytes.fromhex(before), f"a {kind} has other bits"
                argument.data[:] = bytes.fromhex(after)
            else:
                passed = struct.pack("<" + _FORMATS[kind], argument)
                assert passed == bytes.fromhex(before), f"a {kind} has other bits"
