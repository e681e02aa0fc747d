"""Gives the emulated GPU to the ops that users register with PyTorch's dispatcher."""

from __future__ import annotations

import functools
import weakref
from typing import Any, Callable

import torch

from .torch_tensors import is_on_host, tensors_in, with_mode

_PYTORCHS = ("aten", "prims")
#: For each op, the library that has its CPU entry, and its kernels by dispatch key.
_ops: dict[str, tuple[weakref.ref[Any], dict[str, Callable[..., Any]]]] = {}


def _choose(kernels: dict[str, Callable[..., Any]], /, *args: Any, **kwargs: Any) -> Any:
    stays = all(map(is_on_host, tensors_in([*args, *kwargs.values()])))
    return kernels.get("CPU" if stays else "CUDA", next(iter(kernels.values())))(*args, **kwargs)


def install() -> None:
    register = torch.library.Library.impl

    @functools.wraps(register)
    def impl(library: Any, op_name: Any, fn: Any, dispatch_key: str = "", **options: Any) -> None:
        key = dispatch_key or library.dispatch_key
        if library.ns in _PYTORCHS or fn is torch.library.fallthrough_kernel or key == "Meta":
            register(library, op_name, fn, dispatch_key, **options)
            return
        if key not in ("CPU", "CUDA"):
            register(library, op_name, with_mode(fn), dispatch_key, **options)
            return
        name = f"{library.ns}::{op_name}"
        owner = _ops[name][0]() if name in _ops else None
        if owner is None or owner.m is None:
            _ops[name] = weakref.ref(library), {}
            chooser = with_mode(functools.partial(_choose, _ops[name][1]))
            register(library, op_name, chooser, "CPU", **options)
        _ops[name][1][key] = fn

    torch.library.Library.impl = impl
