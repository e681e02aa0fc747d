"""Answers for `torch.cuda`, as a machine with one GPU would."""

from __future__ import annotations

import collections
import contextlib
import functools
import math
import sys
from typing import Any, Callable

import torch

from . import reports
from .properties import ARCH, PROPERTIES

#: These parts of PyTorch ask only to decide whether Triton can be used, or a test be run.
_TOLD_OF_THE_GPU = ("torch._dynamo.device_interface", "torch.testing._internal")


def is_pytorchs(module: str) -> bool:
    return module == "torch" or module.startswith("torch.")


def is_cuda(device: Any) -> bool:
    if isinstance(device, torch.device):
        return bool(device.type == "cuda")
    return device.startswith("cuda") if isinstance(device, str) else type(device) is int


def _is_available() -> bool:
    caller = sys._getframe(1).f_globals.get("__name__", "")
    return not is_pytorchs(caller) or caller.startswith(_TOLD_OF_THE_GPU)


def _giving(value: Any) -> Callable[..., Any]:
    return lambda *_, **__: value


class _Nothing(contextlib.ContextDecorator):
    """A context that changes nothing."""

    def __init__(self, *_: Any, **__: Any) -> None:
        pass

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *_: Any) -> None:
        pass


class _Event(_Nothing):
    """A launch is over when it returns. It has no time that means anything for a GPU."""

    record = wait = synchronize = _giving(None)
    query = _giving(True)
    elapsed_time = _giving(math.nan)


class _Stream(_Nothing):
    cuda_stream = stream_id = device_index = priority = 0
    device = torch.device("cuda", 0)
    wait_event = wait_stream = synchronize = _giving(None)
    query = _giving(True)
    record_event = _giving(_Event())


class _Graph:
    def __init__(self, *_: Any, **__: Any) -> None:
        reports.refuse("CUDA graphs")


def _seed(seed: int) -> None:
    torch.default_generator.manual_seed(int(seed))


_DO_NOTHING = """init _lazy_init set_device set_stream synchronize empty_cache ipc_collect
    reset_peak_memory_stats reset_max_memory_allocated"""
_GIVE_ZERO = """current_device _exchange_device _maybe_exchange_device memory_allocated
    max_memory_allocated memory_reserved max_memory_reserved"""
_STAND_INS: dict[str, Any] = {
    **dict.fromkeys(_DO_NOTHING.split()),
    **dict.fromkeys(_GIVE_ZERO.split(), 0),
    "device_count": 1,
    "memory_stats": collections.defaultdict(int),
    "is_current_stream_capturing": False,
    "is_bf16_supported": ARCH >= 80,
    "get_arch_list": [f"sm_{ARCH}"],
    "get_device_name": PROPERTIES.name,
    "get_device_capability": (PROPERTIES.major, PROPERTIES.minor),
    "get_device_properties": PROPERTIES,
    "mem_get_info": (PROPERTIES.total_memory, PROPERTIES.total_memory),
    "current_stream": _Stream(),
    "default_stream": _Stream(),
}


def _install_generators() -> None:
    real = torch.Generator

    class Maker(type):
        def __instancecheck__(cls, instance: Any) -> bool:
            return isinstance(instance, real)

        def __call__(cls, device: Any = "cpu") -> Any:
            return real("cpu" if is_cuda(device) else device)

    class Generator(metaclass=Maker):
        pass

    torch.Generator = Generator
    torch.cuda.manual_seed = torch.cuda.manual_seed_all = _seed
    torch.cuda.initial_seed = torch.initial_seed
    torch.cuda.get_rng_state = lambda *_, **__: torch.get_rng_state()
    torch.cuda.set_rng_state = lambda state, *_, **__: torch.set_rng_state(state)


def _install_autocast() -> None:
    start = torch.autocast.__init__
    is_enabled, dtype_of = torch.is_autocast_enabled, torch.get_autocast_dtype

    def on_cpu(device_type: str) -> str:
        return "cpu" if device_type == "cuda" else device_type

    @functools.wraps(start)
    def init(self: Any, device_type: str, dtype: Any = None, *args: Any, **kwargs: Any) -> None:
        if device_type == "cuda" and dtype is None:
            dtype = torch.float16
        start(self, on_cpu(device_type), dtype, *args, **kwargs)

    torch.autocast.__init__ = init
    cast = torch.amp.autocast_mode._cast
    torch.amp.autocast_mode._cast = lambda value, device, dtype: cast(value, on_cpu(device), dtype)
    torch.is_autocast_enabled = lambda device_type="cuda": is_enabled(on_cpu(device_type))
    torch.get_autocast_dtype = lambda device_type: dtype_of(on_cpu(device_type))
    torch.get_autocast_gpu_dtype = lambda: dtype_of("cpu")


def _install_accelerator() -> None:
    def for_users(real: Callable[..., Any], answer: Any) -> Callable[..., Any]:
        @functools.wraps(real)
        def ask(*args: Any, **kwargs: Any) -> Any:
            caller = sys._getframe(1).f_globals.get("__name__", "")
            return real(*args, **kwargs) if is_pytorchs(caller) else answer

        return ask

    for name, answer in {
        "is_available": True,
        "current_accelerator": torch.device("cuda"),
        "device_count": 1,
        "current_device_index": 0,
        "synchronize": None,
    }.items():
        if real := getattr(getattr(torch, "accelerator", None), name, None):
            setattr(torch.accelerator, name, for_users(real, answer))


def install() -> None:
    cuda = torch.cuda
    for name, value in _STAND_INS.items():
        setattr(cuda, name, _giving(value))
    cuda.is_available = _is_available
    cuda.device = cuda.device_of = cuda.stream = cuda.nvtx.range = _Nothing
    cuda.nvtx.range_push = cuda.nvtx.range_pop = cuda.nvtx.mark = _giving(None)
    cuda.Stream, cuda.Event, cuda.CUDAGraph = _Stream, _Event, _Graph
    torch.version.cuda = torch.version.cuda or "12.8"
    _install_generators()
    _install_autocast()
    _install_accelerator()
