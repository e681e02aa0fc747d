"""Has Inductor write Triton kernels for the CPU tensors that stand for "cuda" ones."""

from __future__ import annotations

import importlib
from typing import Any

from .properties import ARCH, PROPERTIES


def _call_once(self: Any, call: Any, *_: Any, **__: Any) -> float:
    """The first of a kernel's configurations then wins."""
    call()
    return 1.0


def install() -> None:
    importlib.import_module("torch._inductor.config").cpu_backend = "triton"  # type: ignore[attr-defined]
    interfaces = importlib.import_module("torch._dynamo.device_interface")
    interfaces.CudaInterface.get_raw_stream = staticmethod(lambda _: 0)
    helpers: Any = importlib.import_module("torch._inductor.runtime.triton_helpers")
    helpers.set_driver_to_cpu = helpers.set_driver_to_gpu
    benchmarking = importlib.import_module("torch._inductor.runtime.benchmarking")
    type(benchmarking.benchmarker).benchmark_gpu = _call_once
    type(benchmarking.benchmarker).benchmark_cpu = _call_once

    described = importlib.import_module("torch._inductor.runtime.hints").DeviceProperties

    def create(device: Any) -> Any:
        known = {**vars(PROPERTIES), "type": "cuda", "index": 0, "cc": ARCH}
        return described(**{name: known[name] for name in described._fields if name in known})

    described.create = staticmethod(create)
