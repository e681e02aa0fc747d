"""Has XLA's CUDA plugin compile a kernel, even with no GPU, and takes the PTX that it dumps."""

from __future__ import annotations

import importlib
import re
import tempfile
from pathlib import Path
from typing import Any

from tilefuzz_worker.protocol import AdapterError, Message

from .installation import INSTALL

#: How the dump gives a kernel's name, grid, threads and shared memory: in JAX 0.11, and in 0.12.
_LAUNCHES = (
    r"(\w+) grid: \[(\d+), (\d+), (\d+)\] threads: \[(\d+), 1, 1\]\s+shared_memory: (\d+)",
    r"kernel=(\w+),.*=blocks: \{(\d+), (\d+), (\d+)\}, threads/block: \{(\d+), 1, 1\},"
    r" cluster_dim=nullopt, shmem_bytes=(\d+)",
)


def has_plugin(jax: Any) -> bool:
    jax.devices("cpu")
    return bool(importlib.import_module("jaxlib.xla_client").pjrt_plugin_loaded("cuda"))


def on_absent_gpu(jax: Any, shapes: list[Any], description: str) -> list[Any]:
    [device] = (
        importlib.import_module("jax.experimental.topologies")
        .get_topology_desc("", "cuda", topology="1x1x1", target_config=description)
        .devices
    )
    return [each.update(sharding=jax.sharding.SingleDeviceSharding(device)) for each in shapes]


def options_for(request: Message) -> dict[str, Any]:
    return {} if request["optimize_ptx"] else {"xla_gpu_disable_gpuasm_optimizations": True}


def make_artifact(jax: Any, lowered: Any, request: Message, arch: str) -> Message:
    with tempfile.TemporaryDirectory() as folder:
        lowered.compile(
            {**options_for(request), "xla_dump_to": folder, "xla_dump_emitter_re": "ptx"}
        )
        modules, thunks = (
            [path.read_text(encoding="utf-8") for path in Path(folder).glob(pattern)]
            for pattern in ("*.ptx", "*.thunk_sequence.txt")
        )
    launches = [each for form in _LAUNCHES for each in re.findall(form, "".join(thunks))]
    if len(modules) != 1 or len(launches) != 1:
        raise AdapterError(
            f"the XLA of JAX {jax.__version__} did not dump one kernel with its launch; "
            f"try {INSTALL}, or use a GPU without --screen"
        )
    entry, *numbers = launches[0]
    *grid, threads, shared_bytes = map(int, numbers)
    return {
        "ptx": modules[0],
        "entry": entry,
        "arch": arch,
        "grid": grid,
        "threads": threads,
        "shared_bytes": shared_bytes,
        "arguments": [{"buffer": index} for index in request["arguments"]],
    }
