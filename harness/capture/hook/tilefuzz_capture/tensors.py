"""Finds the memory behind PyTorch tensors, and which of them share it."""

from __future__ import annotations

import ctypes
import gc
import sys
from dataclasses import dataclass
from typing import Any, Dict, Tuple

from tilefuzz_gpu import memory

from .record import MOST_ELEMENTS, Pointer, Storage

#: A stretch starts at a multiple of this, so that each pointer into it stays as aligned as it was.
_ALIGNMENT = 256

#: From the address of a huge storage to the offsets between which a launch touches it.
Windows = Dict[int, Tuple[int, int]]


def is_tensor(value: Any) -> bool:
    return hasattr(value, "data_ptr") and hasattr(value, "dtype")


@dataclass
class View:
    """The bytes of its storage over which a tensor's elements lie."""

    storage: Any
    start: int
    end: int
    element_bytes: int
    #: Its shape and strides, if it has any.
    layout: Any = None

    @staticmethod
    def of(pointer: Any) -> View:
        """Triton itself asks only for `data_ptr()` and `dtype`, so this takes what it can find."""
        tensor = pointer
        # `triton.reinterpret` wraps a tensor.
        while not hasattr(tensor, "untyped_storage") and hasattr(tensor, "base"):
            tensor = tensor.base
        size = getattr(tensor.dtype, "itemsize", 1)
        if hasattr(tensor, "storage_offset") and hasattr(tensor, "untyped_storage"):
            start = tensor.storage_offset() * size
            last = sum((extent - 1) * step for extent, step in zip(tensor.shape, tensor.stride()))
            end = start if 0 in tensor.shape else start + (last + 1) * size
            layout = (tuple(tensor.shape), tensor.stride())
            return View(tensor.untyped_storage(), start, end, size, layout)
        found = memory.locate(pointer) or _find_among_tensors(pointer.data_ptr())
        if found is None:
            raise TypeError(f"a {type(pointer).__name__} points into no tensor of PyTorch's")
        return View(found[0], found[1], found[0].nbytes(), size)

    def owner(self) -> tuple[str, int]:
        return str(self.storage.device), memory.host_address(self.storage)

    def most_bytes(self) -> int:
        return MOST_ELEMENTS * self.element_bytes

    def is_huge(self) -> bool:
        return bool(self.storage.nbytes() > self.most_bytes())


def _find_among_tensors(address: int) -> tuple[Any, int] | None:
    tensor_type = sys.modules["torch"].Tensor
    for each in gc.get_objects():
        if type(each) is tensor_type and each.is_cuda and not each.is_sparse:
            storage = each.untyped_storage()
            if 0 <= address - memory.host_address(storage) < storage.nbytes():
                return storage, address - memory.host_address(storage)
    return None


def read(storage: Any, start: int, end: int) -> bytes:
    if storage.device.type != "cpu":
        torch = sys.modules["torch"]
        whole = torch.empty(0, dtype=torch.uint8, device=storage.device).set_(storage)
        storage, start, end = whole[start:end].cpu().untyped_storage(), 0, end - start
    return ctypes.string_at(memory.host_address(storage) + start, end - start)


@dataclass
class _Stretch:
    first: View
    start: int
    end: int


def _stretch_around(view: View, windows: Windows) -> _Stretch:
    """A kernel may reach all of a storage. Of one that no case could hold, only a part counts."""
    size = view.storage.nbytes()
    if not view.is_huge():
        return _Stretch(view, 0, size)
    start, end = windows.get(view.owner()[1], (view.start, view.end))
    start -= start % _ALIGNMENT
    return _Stretch(view, start, min(max(end, start + _ALIGNMENT), size))


def _place(views: list[View], windows: Windows) -> tuple[list[Pointer], list[_Stretch]]:
    """A nameless pointer for each view, and the stretches that they point into."""
    pointers: dict[int, Pointer] = {}
    stretches: list[_Stretch] = []
    wanted = [_stretch_around(view, windows) for view in views]
    for index in sorted(range(len(views)), key=lambda i: (views[i].owner(), wanted[i].start)):
        view, stretch = views[index], wanted[index]
        last = stretches[-1] if stretches else None
        if last and last.first.owner() == view.owner() and stretch.start < last.end:
            last.end = max(last.end, stretch.end)
        else:
            stretches.append(stretch)
        offset = view.start - stretches[-1].start
        pointers[index] = Pointer("", len(stretches) - 1, offset, view.end - view.start)
    return [pointers[index] for index in range(len(views))], stretches


def snapshot(views: list[View], windows: Windows) -> tuple[list[Pointer], list[Storage]]:
    """The pointers of `_place`, and what the stretches hold now."""
    pointers, stretches = _place(views, windows)
    storages = []
    for stretch in stretches:
        storage, start = stretch.first.storage, stretch.start
        end = min(stretch.end, start + stretch.first.most_bytes())
        data = read(storage, start, end) if end > start else None
        storages.append(Storage(storage.nbytes() - start, data, starts_late=start > 0))
    return pointers, storages


def sharing(views: list[View]) -> list[tuple[int, int]]:
    """For each view, the first with the same storage and how far from that it starts."""
    owners = [view.owner() for view in views]
    firsts = [owners.index(owner) for owner in owners]
    return [(first, view.start - views[first].start) for first, view in zip(firsts, views)]


def _cuda() -> Any:
    """PyTorch's `cuda`, if the program uses it."""
    cuda = getattr(sys.modules.get("torch"), "cuda", None)
    return cuda if cuda and cuda.is_initialized() else None


def is_recording_graph() -> bool:
    """A copy from the GPU would then break the CUDA graph."""
    return bool(_cuda() and _cuda().is_current_stream_capturing())


def wait_for_gpu() -> None:
    if _cuda():
        _cuda().current_stream().synchronize()
