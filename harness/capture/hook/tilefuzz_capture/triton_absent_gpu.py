"""Stands in for the GPU on a machine with none, so that a script gets as far as its launches."""

from __future__ import annotations

import functools
import importlib
import math
import sys
from typing import Any, Callable

from .record import ARCH


def _call_once(result: float) -> Callable[..., Any]:
    """In place of `do_bench`."""

    def bench(call: Callable[[], Any], *_: Any, quantiles: Any = None, **__: Any) -> Any:
        call()
        return [result] * len(quantiles) if quantiles else result

    return bench


class _Driver:
    """As much of Triton's CUDA driver as compiling and autotuning use."""

    def get_current_device(self) -> int:
        return 0

    def get_current_stream(self, device: int = 0) -> int:
        return 0

    def get_current_target(self) -> Any:
        return sys.modules["triton.backends.compiler"].GPUTarget("cuda", ARCH, 32)

    def get_active_torch_device(self) -> Any:
        return importlib.import_module("torch").device("cpu")

    def get_benchmarker(self) -> Callable[..., Any]:
        return _call_once(0.0)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"there is no GPU, so Triton's driver has no {name!r}")


@functools.lru_cache(maxsize=None)
def _has_device() -> bool:
    def is_active(backend: Any) -> bool:
        try:
            return bool(backend.driver.is_active())
        except ImportError:
            return False

    return any(map(is_active, sys.modules["triton.backends"].backends.values()))


def is_standing_in() -> bool:
    active = sys.modules["triton.runtime.driver"].driver.active
    return isinstance(active.get_current_target.__self__, _Driver)


def _unless_absent(real: Callable[..., Any], stand_in: Callable[..., Any]) -> Callable[..., Any]:
    # Asking for the device may start CUDA, so it waits until Triton itself would ask.
    @functools.wraps(real)
    def choose(*args: Any, **kwargs: Any) -> Any:
        return (real if _has_device() else stand_in)(*args, **kwargs)

    return choose


def install() -> None:
    module: Any = sys.modules["triton.runtime.driver"]
    module._create_driver = _unless_absent(module._create_driver, _Driver)
    if "default" in vars(module.driver):  # Early releases keep the function in a lazy proxy.
        module.driver.default._init_fn = module._create_driver

    testing: Any = importlib.import_module("triton.testing")
    testing.do_bench = _unless_absent(testing.do_bench, _call_once(math.nan))
    autotuner: Any = sys.modules["triton.runtime.autotuner"]
    if hasattr(autotuner, "do_bench"):
        autotuner.do_bench = _unless_absent(autotuner.do_bench, _call_once(0.0))
    if hasattr(autotuner.Autotuner, "check_disk_cache"):
        # The winner of a race that nobody ran must not reach the user's cache.
        autotuner.Autotuner.check_disk_cache = _unless_absent(
            autotuner.Autotuner.check_disk_cache, lambda self, key, configs, bench: bench()
        )
