"""Finds the memory behind PyTorch tensors, and which of them share it."""

from __future__ import annotations

import ctypes
import sys
from dataclasses import dataclass
from typing import Any

from .record import MOST_ELEMENTS, Pointer, Storage

#: A stretch starts at a multiple of this, so that each pointer into it stays as aligned as it was.
_ALIGNMENT = 256


def is_tensor(value: Any) -> bool:
    return hasattr(value, "data_ptr") and hasattr(value, "dtype")


@dataclass
class View:
    """The bytes of its storage over which a tensor's elements lie."""

    tensor: Any
    storage: Any
    start: int
    end: int

    @staticmethod
    def of(tensor: Any) -> View:
        # `triton.reinterpret` wraps a tensor.
        while not hasattr(tensor, "untyped_storage"):
            if not hasattr(tensor, "base"):
                raise TypeError(f"the contents of a {type(tensor).__name__} cannot be read")
            tensor = tensor.base
        size = tensor.element_size()
        start = tensor.storage_offset() * size
        last = sum((extent - 1) * step for extent, step in zip(tensor.shape, tensor.stride()))
        end = start if 0 in tensor.shape else start + (last + 1) * size
        return View(tensor, tensor.untyped_storage(), start, end)

    def owner(self) -> tuple[str, int]:
        return str(self.tensor.device), self.storage.data_ptr()

    def most_bytes(self) -> int:
        return int(MOST_ELEMENTS * self.tensor.element_size())

    def read(self, start: int, end: int) -> bytes:
        """These bytes of the storage."""
        torch = sys.modules["torch"]
        whole = torch.empty(0, dtype=torch.uint8, device=self.tensor.device).set_(self.storage)
        copy = whole[start:end].cpu()
        return ctypes.string_at(copy.data_ptr(), end - start)


@dataclass
class _Stretch:
    first: View
    start: int
    end: int


def _stretch_around(view: View) -> _Stretch:
    """A kernel may reach all of a storage. Of one that no case could hold, only its views count."""
    if view.storage.nbytes() <= view.most_bytes():
        return _Stretch(view, 0, view.storage.nbytes())
    return _Stretch(view, view.start - view.start % _ALIGNMENT, view.end)


def place(views: list[View]) -> tuple[list[Pointer], list[_Stretch]]:
    """A nameless pointer for each view, and the stretches that they point into."""
    pointers: dict[int, Pointer] = {}
    stretches: list[_Stretch] = []
    wanted = [_stretch_around(view) for view in views]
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


def snapshot(views: list[View]) -> tuple[list[Pointer], list[Storage]]:
    """The pointers of `place`, and what the stretches hold now."""
    pointers, stretches = place(views)
    storages = []
    for stretch in stretches:
        end = min(stretch.end, stretch.start + stretch.first.most_bytes())
        data = stretch.first.read(stretch.start, end) if end > stretch.start else None
        storages.append(Storage(stretch.end - stretch.start, data))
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
