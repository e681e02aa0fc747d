"""Turns a call of PyTorch's for the GPU into one that does the same on the CPU."""

from __future__ import annotations

import functools
from typing import Any

import torch
from torch.nn import functional

from .torch_cuda import is_cuda

_Tensor = torch._C.TensorBase
CPU, GPU = torch.device("cpu"), torch.device("cuda", 0)
#: Only CUDA gives these an `out_dtype`.
_PRODUCTS = {torch.mm, torch.bmm, torch.addmm, torch.baddbmm}
#: CUDA sums these gradients in f32, and the CPU in the tensors' own dtype.
_NORMS = {functional.layer_norm, functional.group_norm}
_HALVES = (torch.float16, torch.bfloat16)


def _in_f32(func: Any, first: Any, *args: Any, **kwargs: Any) -> Any:
    def widen(value: Any) -> Any:
        return value.float() if isinstance(value, torch.Tensor) else value

    wide = {name: widen(value) for name, value in kwargs.items()}
    return func(first.float(), *map(widen, args), **wide).to(first.dtype)


def on_cpu(
    func: Any, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> tuple[Any, tuple[Any, ...], dict[str, Any], Any]:
    """The call, and the device or the tensor that it names as its destination, if any."""
    if func is _Tensor.cuda:
        kept = {name: value for name, value in kwargs.items() if name == "memory_format"}
        return _Tensor.to, (args[0], CPU), kept, GPU
    if func is _Tensor.cpu:
        return func, args, kwargs, CPU
    if func is _Tensor.pin_memory:
        return _Tensor.clone, args[:1], {}, None
    if func in _PRODUCTS and kwargs.get("out_dtype"):
        wide = tuple(each.to(kwargs["out_dtype"]) for each in args)
        return func, wide, {k: v for k, v in kwargs.items() if k != "out_dtype"}, None
    # Inductor takes these apart itself.
    if func in _NORMS and args[0].dtype in _HALVES and not torch.compiler.is_compiling():
        return functools.partial(_in_f32, func), args, kwargs, None
    destination = kwargs.get("device")
    kwargs = {name: value for name, value in kwargs.items() if name != "pin_memory"}
    if is_cuda(destination):
        kwargs["device"] = CPU
    moves = func is _Tensor.to or func is _Tensor.type_as
    if moves and len(args) > 1 and not isinstance(args[1], torch.dtype):
        destination = args[1]
        if is_cuda(destination):
            args = (args[0], CPU, *args[2:])
    return func, args, kwargs, destination
