"""Lets CPU tensors stand for tensors on "cuda".

The user's code sees a tensor as being where it was put, and a move copies it. PyTorch's own code
sees the truth, and so stays on its CPU paths.
"""

from __future__ import annotations

import functools
import re
import sys
import threading
from typing import Any, Callable, Iterator

import torch
from torch.overrides import TorchFunctionMode
from torch.utils import _device as default_device

from . import memory, reports
from .torch_calls import GPU, on_cpu
from .torch_cuda import is_cuda, is_pytorchs

_Tensor = torch._C.TensorBase
#: How a tensor on the GPU answers.
_ANSWERS: dict[Any, Any] = {
    _Tensor.device.__get__: GPU,
    _Tensor.is_cuda.__get__: True,
    _Tensor.is_cpu.__get__: False,
    _Tensor.get_device: 0,
}
_EMPTIES = {
    torch.empty,
    torch.empty_like,
    torch.empty_strided,
    torch.empty_permuted,
    _Tensor.new_empty,
    _Tensor.new_empty_strided,
}
#: These take a device only to describe it.
_DESCRIBERS = {torch.device, torch._C._nn._parse_to}


def tensors_in(values: Any) -> Iterator[Any]:
    for value in values:
        if isinstance(value, torch.Tensor):
            yield value
        elif isinstance(value, (list, tuple)) and value and isinstance(value[0], torch.Tensor):
            yield from tensors_in(value)


def _allocation(tensor: Any) -> memory.Allocation | None:
    """None for one without plain memory, such as a sparse, fake or meta tensor."""
    if not torch._C._has_storage(tensor) or torch._C._functorch.is_functorch_wrapped_tensor(tensor):
        return None
    storage = _Tensor.untyped_storage(tensor)
    return memory.allocation_of(storage) if storage.device.type == "cpu" else None


def _where(tensor: Any) -> bool | None:
    """Whether it is on the host, if that is known."""
    allocation = _allocation(tensor)
    return allocation.is_on_host if allocation else True


def is_on_host(tensor: Any) -> bool:
    return bool(_where(tensor))


def _place(results: Any, on_host: bool | None, *, is_named: bool = True) -> None:
    """A place that no argument names yields to one that the storage has already."""
    for allocation in filter(None, map(_allocation, tensors_in([results]))):
        if is_named or allocation.is_on_host is None:
            allocation.is_on_host = on_host


def _follow(inputs: Any) -> bool | None:
    places = set(map(_where, tensors_in(inputs)))
    return False if False in places else None if None in places else True


def _call(asked: Any, args: tuple[Any, ...], options: dict[str, Any], caller: str) -> Any:
    func, args, kwargs, destination = on_cpu(asked, args, options)
    try:
        result = func(*args, **kwargs)
    except NotImplementedError as error:
        # PyTorch tells this case from others by its words alone.
        if missing := re.match(r"Could not run '(.*?)' with arguments from the 'CPU'", str(error)):
            reports.refuse(f"PyTorch's {missing[1]}, which has no CPU kernel")
        raise
    if not isinstance(result, (torch.Tensor, tuple, list)):
        return result
    to_host: bool | None = True
    if destination is None:
        to_host = _follow([*args, *kwargs.values()])
    elif isinstance(destination, torch.Tensor):
        to_host = is_on_host(destination)
    elif is_cuda(destination):
        to_host = False
    elif is_pytorchs(caller) and caller != "torch.nn.modules.module" and func is not _Tensor.cpu:
        # It may have read that device from a tensor on the GPU.
        return result
    if destination is not None and args and result is args[0] and _where(result) != to_host:
        result = result.clone()
    if func in _EMPTIES and not to_host and "out" not in kwargs and _allocation(result):
        memory.mark_unwritten(result)
    _place(result, to_host, is_named=destination is not None)
    if (asked is _Tensor.pin_memory or options.get("pin_memory")) and (own := _allocation(result)):
        own.is_pinned = True
    return result


def _address(tensor: Any) -> int:
    real = int(_Tensor.data_ptr(tensor))
    if not real or not _allocation(tensor):
        return real
    storage = tensor.untyped_storage()
    start = memory.device_address(storage)
    is_reached = memory.allocation_of(storage).is_reached()
    return start + real - memory.host_address(storage) if is_reached else real


class _CudaOnCpu(TorchFunctionMode):  # type: ignore[misc]
    def __torch_function__(
        self, func: Any, types: Any, args: tuple[Any, ...] = (), kwargs: Any = None
    ) -> Any:
        kwargs = kwargs or {}
        if torch.compiler.is_dynamo_compiling():
            func, args, kwargs, _ = on_cpu(func, args, kwargs)
            return func(*args, **kwargs)
        return _dispatch(func, args, kwargs, sys._getframe(1).f_globals.get("__name__", ""))


def _dispatch(func: Any, args: tuple[Any, ...], kwargs: dict[str, Any], caller: str) -> Any:
    if func in _ANSWERS:
        is_told = not is_pytorchs(caller) and not is_on_host(args[0])
        return _ANSWERS[func] if is_told else func(*args)
    if func is _Tensor.data_ptr and not is_pytorchs(caller):
        return _address(args[0])
    if func is _Tensor.is_pinned:
        return getattr(_allocation(args[0]), "is_pinned", False)
    if func is _Tensor.record_stream:
        return None
    if func in _DESCRIBERS:
        return func(*args, **kwargs)
    return _call(func, args, kwargs, caller)


def with_mode(function: Callable[..., Any]) -> Callable[..., Any]:
    """A mode holds for one thread, and not while it handles a call."""

    @functools.wraps(function)
    def entered(*args: Any, **kwargs: Any) -> Any:
        modes = torch.overrides._get_current_function_mode_stack()
        if any(isinstance(mode, _CudaOnCpu) for mode in modes):
            return function(*args, **kwargs)
        with _CudaOnCpu():
            return function(*args, **kwargs)

    return entered


def _with_default_device(
    self: Any, func: Any, types: Any, args: tuple[Any, ...] = (), kwargs: Any = None
) -> Any:
    """For the mode of `torch.set_default_device`."""
    kwargs = kwargs or {}
    if func not in default_device._device_constructors() or kwargs.get("device") is not None:
        return func(*args, **kwargs)
    kwargs = {**kwargs, "device": self.device}
    if torch.compiler.is_dynamo_compiling():
        return func(*args, **on_cpu(func, args, kwargs)[2])
    return _call(func, args, kwargs, "")


def _storage_address(storage: Any) -> int:
    real = memory.host_address(storage)
    caller = sys._getframe(1).f_globals.get("__name__", "")
    if not real or is_pytorchs(caller) or not memory.allocation_of(storage).is_reached():
        return real
    return memory.device_address(storage)


def _tag_saved(storage: Any) -> str | None:
    return str(GPU) if memory.allocation_of(storage).is_on_host is False else None


def _place_loaded(storage: Any, device: str) -> Any:
    if device != "cpu" and not is_cuda(device):
        return None
    memory.allocation_of(storage).is_on_host = not is_cuda(device)
    return storage


def install() -> None:
    from_numpy = torch.from_numpy

    @functools.wraps(from_numpy)
    def from_numpy_on_host(array: Any) -> Any:
        tensor = from_numpy(array)
        if not torch.compiler.is_dynamo_compiling():
            _place(tensor, on_host=True)
        return tensor

    torch.from_numpy = from_numpy_on_host
    torch.UntypedStorage.data_ptr = _storage_address
    torch.serialization.register_package(0, _tag_saved, _place_loaded)
    default_device.DeviceContext.__torch_function__ = _with_default_device
    torch.autograd._engine_run_backward = with_mode(torch.autograd._engine_run_backward)
    threading.Thread._bootstrap_inner = with_mode(threading.Thread._bootstrap_inner)  # type: ignore[attr-defined]
    _CudaOnCpu().__enter__()
