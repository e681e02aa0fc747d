"""The emulated GPU's memory: PyTorch's CPU storages, each at a device address of its own.

As in emulator/machine/AddressMap.h, storages lie far apart, so that no overrun of one reaches
another, and an address says which storage it belongs to.
"""

from __future__ import annotations

import ctypes
import functools
import itertools
import mmap
import os
import sys
import weakref
from dataclasses import dataclass
from typing import Any, Iterator

from .emulator import Buffer, unwritten_word

_REGION_BITS = 40
#: Those below are the host's and the emulator's own. The last keeps addresses positive in an i64.
_REGIONS = range(1 << 16, 1 << 23)
#: PyTorch's CUDA allocator aligns this far.
_ALIGNMENT = 512
#: Larger storages are marked as unwritten without a byte being committed.
_CHUNK_BYTES = 16 << 20
_MAP_FIXED = 0x10


@dataclass
class Allocation:
    """What is known of a storage. It is kept on the storage, and so lasts as long."""

    #: None counts as the device: PyTorch makes gradients where no hook sees it.
    is_on_host: bool | None = None
    is_pinned: bool = False
    marks_unwritten: bool = False
    #: Zero until it is asked for.
    address: int = 0

    def is_reached(self) -> bool:
        """Whether a GPU could access it."""
        return self.is_pinned or not self.is_on_host


_regions = (_REGIONS[count % len(_REGIONS)] for count in itertools.count())
_storages: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()


def allocation_of(storage: Any) -> Allocation:
    allocation: Allocation = vars(storage).setdefault("_tilefuzz", Allocation())
    return allocation


def host_address(storage: Any) -> int:
    return int(sys.modules["torch"]._C.StorageBase.data_ptr(storage))


def region_of(address: int) -> int:
    return address >> _REGION_BITS


def start_of(region: int) -> int:
    return (region << _REGION_BITS) + (1 << _REGION_BITS - 1) + _ALIGNMENT


def device_address(storage: Any) -> int:
    allocation = allocation_of(storage)
    if _storages.get(region_of(allocation.address)) is not storage:
        region = next(each for each in _regions if each not in _storages)
        allocation.address = start_of(region)
        _storages[region] = storage
    return allocation.address


def addressed_storages() -> Iterator[Any]:
    """All whose address anyone has asked for, and so all that a table of pointers may name."""
    return iter(list(_storages.values()))


def locate(pointer: Any) -> tuple[Any, int] | None:
    """The storage and the offset that an address, or anything with a `data_ptr`, points to."""
    if isinstance(pointer, getattr(sys.modules.get("torch"), "Tensor", ())):
        return pointer.untyped_storage(), pointer.storage_offset() * pointer.element_size()
    address = pointer if isinstance(pointer, int) else pointer.data_ptr()
    storage = _storages.get(region_of(address))
    if storage is not None:
        return storage, address - device_address(storage)
    for storage in addressed_storages():
        if 0 <= address - host_address(storage) < storage.nbytes():
            return storage, address - host_address(storage)
    return None


def buffer_of(storage: Any, name: str, element_bytes: int) -> Buffer:
    return Buffer(
        name.encode(),
        host_address(storage),
        storage.nbytes(),
        device_address(storage),
        element_bytes,
        allocation_of(storage).marks_unwritten,
    )


@functools.lru_cache(maxsize=None)
def _unwritten_chunk() -> bytes:
    return unwritten_word().to_bytes(4, "little") * (_CHUNK_BYTES // 4)


@functools.lru_cache(maxsize=None)
def _unwritten_file() -> int:
    file: int = ctypes.CDLL(None).memfd_create(b"tilefuzz-unwritten", 1)
    os.write(file, _unwritten_chunk())
    return file


def _map_unwritten(size: int) -> mmap.mmap:
    """Private mappings of one file, end to end. A page is copied when it is first written."""
    size += -size % _CHUNK_BYTES
    whole = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
    start = ctypes.addressof(ctypes.c_char.from_buffer(whole))
    remap = ctypes.CDLL(None, use_errno=True).mmap
    remap.restype = ctypes.c_void_p
    for address in range(start, start + size, _CHUNK_BYTES):
        if address != remap(
            ctypes.c_void_p(address),
            ctypes.c_size_t(_CHUNK_BYTES),
            mmap.PROT_READ | mmap.PROT_WRITE,
            mmap.MAP_PRIVATE | _MAP_FIXED,
            _unwritten_file(),
            ctypes.c_long(0),
        ):
            raise MemoryError(os.strerror(ctypes.get_errno()))
    return whole


def mark_unwritten(tensor: Any) -> None:
    """For one that `torch.empty` has just made."""
    torch, storage = sys.modules["torch"], tensor.untyped_storage()
    size = storage.nbytes()
    if size > _CHUNK_BYTES:
        storage = torch.frombuffer(_map_unwritten(size), dtype=torch.uint8, count=size)
        storage = storage.untyped_storage()
        with torch.no_grad():
            tensor.set_(storage, 0, tensor.shape, tensor.stride())
    elif size:
        ctypes.memmove(host_address(storage), _unwritten_chunk(), size)
    allocation_of(storage).marks_unwritten = True
