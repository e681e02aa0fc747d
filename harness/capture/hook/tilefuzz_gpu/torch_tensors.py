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
from .torch_cuda import is_cuda, is_pytorchs

_Tensor = torch._C.TensorBase
_CPU, _GPU = torch.device("cpu"), torch.device("cuda", 0)
#: How a tensor on the GPU answers.
_ANSWERS: dict[Any, Any] = {
    _Tensor.device.__get__: _GPU,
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
_PRODUCTS = {torch.mm, torch.bmm, torch.addmm, torch.baddbmm}
#: These take a device only to describe it.
_DESCRIBERS = {torch.device, torch._C._nn._parse_to}


def _tensors(values: Any) -> Iterator[Any]:
    for value in values:
        if isinstance(value, torch.Tensor):
            yield value
        elif isinstance(value, (list, tuple)) and value and isinstance(value[0], torch.Tensor):
            yield from _tensors(value)


def _allocation(tensor: Any) -> memory.Allocation | None:
    """None for one without plain memory, such as a sparse, fake or meta tensor."""
    if not torch._C._has_storage(tensor) or torch._C._functorch.is_functorch_wrapped_tensor(tensor):
        return None
    storage = _Tensor.untyped_storage(tensor)
    return memory.allocation_of(storage) if storage.device.type == "cpu" else None


def _is_on_host(tensor: Any) -> bool:
    allocation = _allocation(tensor)
    return allocation is None or bool(allocation.is_on_host)


def _place(results: Any, is_on_host: bool, *, is_named: bool = True) -> None:
    """A place that no argument names yields to one that the storage has already."""
    for allocation in filter(None, map(_allocation, _tensors([results]))):
        if is_named or allocation.is_on_host is None:
            allocation.is_on_host = is_on_host


def _without_cuda(
    func: Any, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> tuple[Any, tuple[Any, ...], dict[str, Any], Any]:
    """The same call for the CPU, and the device or the tensor that it names as its destination."""
    if func is _Tensor.cuda:
        return _Tensor.to, (args[0], _CPU), {}, _GPU
    if func is _Tensor.cpu:
        return func, args, kwargs, _CPU
    if func is _Tensor.pin_memory:
        return _Tensor.clone, args[:1], {}, None
    if func in _PRODUCTS and kwargs.get("out_dtype"):  # Only CUDA has these.
        wide = tuple(each.to(kwargs["out_dtype"]) for each in args)
        return func, wide, {k: v for k, v in kwargs.items() if k != "out_dtype"}, None
    destination = kwargs.get("device")
    kwargs = {name: value for name, value in kwargs.items() if name != "pin_memory"}
    if is_cuda(destination):
        kwargs["device"] = _CPU
    moves = func is _Tensor.to or func is _Tensor.type_as
    if moves and len(args) > 1 and not isinstance(args[1], torch.dtype):
        destination = args[1]
        if is_cuda(destination):
            args = (args[0], _CPU, *args[2:])
    return func, args, kwargs, destination


def _call(func: Any, args: tuple[Any, ...], kwargs: dict[str, Any], caller: str) -> Any:
    func, args, kwargs, destination = _without_cuda(func, args, kwargs)
    try:
        result = func(*args, **kwargs)
    except NotImplementedError as error:
        # PyTorch tells this case from others by its words alone.
        if missing := re.match(r"Could not run '(.*?)' with arguments from the 'CPU'", str(error)):
            reports.refuse(f"PyTorch's {missing[1]}, which has no CPU kernel")
        raise
    if not isinstance(result, (torch.Tensor, tuple, list)):
        return result
    if isinstance(destination, torch.Tensor):
        to_host = _is_on_host(destination)
    elif is_cuda(destination):
        to_host = False
    elif destination is None:
        to_host = all(map(_is_on_host, _tensors([*args, *kwargs.values()])))
    elif is_pytorchs(caller) and caller != "torch.nn.modules.module" and func is not _Tensor.cpu:
        # It may have read that device from a tensor on the GPU.
        return result
    else:
        to_host = True
    if destination is not None and args and result is args[0] and _is_on_host(result) != to_host:
        result = result.clone()
    if func in _EMPTIES and not to_host and "out" not in kwargs and _allocation(result):
        memory.mark_unwritten(result)
    if to_host or destination is not None:
        _place(result, to_host, is_named=destination is not None)
    return result


def _address(tensor: Any) -> int:
    real = int(_Tensor.data_ptr(tensor))
    if not real or not _allocation(tensor):
        return real
    storage = tensor.untyped_storage()
    start = memory.device_address(storage)
    return real if _is_on_host(tensor) else start + real - memory.host_address(storage)


class _CudaOnCpu(TorchFunctionMode):
    def __torch_function__(
        self, func: Any, types: Any, args: tuple[Any, ...] = (), kwargs: Any = None
    ) -> Any:
        kwargs = kwargs or {}
        if torch.compiler.is_dynamo_compiling():
            func, args, kwargs, _ = _without_cuda(func, args, kwargs)
            return func(*args, **kwargs)
        return _dispatch(func, args, kwargs, sys._getframe(1).f_globals.get("__name__", ""))


def _dispatch(func: Any, args: tuple[Any, ...], kwargs: dict[str, Any], caller: str) -> Any:
    if func in _ANSWERS:
        is_told = not is_pytorchs(caller) and not _is_on_host(args[0])
        return _ANSWERS[func] if is_told else func(*args)
    if func is _Tensor.data_ptr and not is_pytorchs(caller):
        return _address(args[0])
    if func is _Tensor.record_stream:
        return None
    if func in _DESCRIBERS:
        return func(*args, **kwargs)
    return _call(func, args, kwargs, caller)


def _with_mode(function: Callable[..., Any]) -> Callable[..., Any]:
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
        return func(*args, **_without_cuda(func, args, kwargs)[2])
    return _call(func, args, kwargs, "")


def _storage_address(storage: Any) -> int:
    real = memory.host_address(storage)
    caller = sys._getframe(1).f_globals.get("__name__", "")
    if not real or is_pytorchs(caller) or memory.allocation_of(storage).is_on_host:
        return real
    return memory.device_address(storage)


def install() -> None:
    from_numpy = torch.from_numpy

    @functools.wraps(from_numpy)
    def from_numpy_on_host(array: Any) -> Any:
        tensor = from_numpy(array)
        if not torch.compiler.is_dynamo_compiling():
            _place(tensor, is_on_host=True)
        return tensor

    torch.from_numpy = from_numpy_on_host
    torch.UntypedStorage.data_ptr = _storage_address
    torch.serialization.register_package(
        0, lambda _: None, lambda storage, device: storage if is_cuda(device) else None
    )
    default_device.DeviceContext.__torch_function__ = _with_default_device
    torch.autograd._engine_run_backward = _with_mode(torch.autograd._engine_run_backward)
    threading.Thread._bootstrap_inner = _with_mode(threading.Thread._bootstrap_inner)  # type: ignore[attr-defined]
    _CudaOnCpu().__enter__()
