"""Has Inductor write Triton kernels for the CPU tensors that stand for "cuda" ones."""

from __future__ import annotations

import sys
from typing import Any

from .properties import ARCH, PROPERTIES


def install() -> None:
    import torch._inductor.config as config

    config.cpu_backend = "triton"
    # These would rewrite convolutions and products for a CPU's own libraries.
    config.layout_optimization = False
    described = sys.modules["torch._inductor.runtime.hints"].DeviceProperties

    def create(device: Any) -> Any:
        known = {**vars(PROPERTIES), "type": "cuda", "index": 0, "cc": ARCH}
        return described(**{name: known[name] for name in described._fields if name in known})

    described.create = staticmethod(create)
