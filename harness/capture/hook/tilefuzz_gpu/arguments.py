"""Turns the arguments of a launch into the bytes and the buffers that the emulator takes."""

from __future__ import annotations

import ctypes
import math
import mmap
import re
import struct
import sys
from typing import Any, Callable, Iterable, Sequence

from tilefuzz_hook.triton_launch import Argument

from . import memory
from .emulator import Buffer

_FLOATS = {"fp16": "e", "f16": "e", "fp32": "f", "f32": "f", "fp64": "d", "f64": "d"}
_MOST_AXES = 5
#: Among the element types of a tensor map.
_TF32 = 11
#: No storage has it, and the emulator's own variables stay far below it.
_SCRATCH_REGION = 1 << 15


class UnknownMemoryError(Exception):
    """A pointer into something that is no storage of PyTorch's."""


def _word(value: int) -> bytes:
    return (int(value) % (1 << 64)).to_bytes(8, "little")


def _scalar(kind: str, value: Any) -> bytes:
    if kind == "bf16":  # Triton's launcher truncates.
        return _scalar("fp32", value)[2:]
    if kind not in _FLOATS:
        return _word(value.__index__())
    try:
        return struct.pack(_FLOATS[kind], value)
    except OverflowError:
        return struct.pack(_FLOATS[kind], math.copysign(math.inf, value))


def _tensor_map(address: int, descriptor: Any, about: dict[str, Any]) -> bytes:
    """In the layout of emulator/machine/TensorMap.h, whose first axis is the contiguous one."""

    def axes(values: Sequence[int], count: int = _MOST_AXES) -> list[int]:
        return [*reversed(values), *[0] * count][:count]

    strides = [stride * about["elem_size"] for stride in descriptor.strides[:-1]]
    *outer, inner = descriptor.shape
    rounds = getattr(descriptor, "round_f32_to_tf32", False)
    box, is_im2col = about["block_size"], about.get("is_im2col", False)
    if is_im2col:
        corners = zip(descriptor.pixel_box_lower_corner, descriptor.pixel_box_upper_corner)
        box = [*(lower & 0xFFFF | (upper & 0xFFFF) << 16 for lower, upper in corners), *box]
    return struct.pack(
        "<5Q21I4x",
        address,
        *axes(strides, _MOST_AXES - 1),
        # Triton counts padded fp4 in bytes, and the map in elements.
        *axes([*outer, inner * 2 if about.get("fp4_padded") else inner]),
        *axes(box),
        *axes(getattr(descriptor, "element_strides", None) or [1] * _MOST_AXES),
        len(descriptor.shape) - 1,
        _TF32 if rounds else about["elem_type"],
        0,
        about["swizzle"],
        getattr(descriptor, "padding", "zero") == "nan",
        is_im2col,
    )


class Packed:
    """Keeps alive the memory that its buffers point to."""

    def __init__(
        self,
        arguments: Iterable[Argument],
        metadata: Any,
        instances: int,
        buffer_of: Callable[[Any, str, int], Buffer] = memory.buffer_of,
    ) -> None:
        self.words: list[bytes] = []
        self.buffers: list[Buffer] = []
        #: That of each buffer, but for scratch memory, which comes last.
        self.storages: list[Any] = []
        self._buffer_of = buffer_of
        descriptors = iter(getattr(metadata, "tensordesc_meta", None) or ())
        for name, kind, value in arguments:
            if kind.startswith("tensordesc"):
                self._add_descriptor(name, kind, value, next(descriptors, None))
            elif kind.startswith("*"):
                self.words.append(_word(self._address(name, kind, value)))
            else:
                self.words.append(_scalar(kind, value))
        self._scratch: list[mmap.mmap] = []
        blocks = instances * getattr(metadata, "num_ctas", 1)
        for size in ("global_scratch_size", "profile_scratch_size"):
            self._add_scratch((getattr(metadata, size, 0) or 0) * blocks)

    def _address(self, name: str, kind: str, pointer: Any) -> int:
        if pointer is None:
            return 0
        if not isinstance(pointer, int) and not hasattr(pointer, "data_ptr"):
            raise TypeError("Pointer argument must be either uint64 or have data_ptr method")
        found = memory.locate(pointer)
        if found is None:
            address = pointer if isinstance(pointer, int) else int(pointer.data_ptr())
            if address and not isinstance(pointer, int):
                raise UnknownMemoryError(f"{name} points to memory that is not PyTorch's")
            return address
        storage, offset = found
        if not any(storage is each for each in self.storages):
            bits = re.search(r"\d+", kind)
            self.storages.append(storage)
            self.buffers.append(
                self._buffer_of(storage, f"`{name}`", max(int(bits[0]) // 8, 1) if bits else 1)
            )
        return memory.device_address(storage) + offset

    def _add_descriptor(self, name: str, kind: str, descriptor: Any, about: Any) -> None:
        address = self._address(name, kind, descriptor.base)
        if about:
            rest = [*descriptor.shape, *descriptor.strides]
            self.words.append(_tensor_map(address, descriptor, about))
        else:  # Without tensor copies, it is taken apart in a way that depends on the release.
            driver = sys.modules["triton.backends.nvidia.driver"]
            nothing = [None] * (driver.make_tensordesc_arg.__code__.co_argcount - 1)
            rest = driver.make_tensordesc_arg(descriptor, *nothing)[1:]
            self.words.append(_word(address))
        self.words += map(_word, rest)

    def _add_scratch(self, size: int) -> None:
        address = 0
        if size:
            address = memory.start_of(_SCRATCH_REGION + len(self._scratch))
            self._scratch.append(mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE))
            start = ctypes.addressof(ctypes.c_char.from_buffer(self._scratch[-1]))
            self.buffers.append(Buffer(b"scratch memory", start, size, address, 4, False))
        self.words.append(_word(address))
