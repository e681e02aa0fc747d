"""Gets the Triton IR that JAX makes of a `pallas_call`, with no GPU."""

from __future__ import annotations

import importlib
from typing import Any, Iterator


def lower_without_gpu(jax: Any, call: Any, shapes: list[Any], model: str) -> Any:
    gpu = jax.sharding.AbstractDevice(model, None, "gpu")
    with jax.sharding.use_abstract_mesh(jax.sharding.AbstractMesh((), (), abstract_device=gpu)):
        return call.trace(*shapes).lower(lowering_platforms=("cuda",))


def _operations(operation: Any) -> Iterator[Any]:
    for region in operation.regions:
        for block in region:
            for inner in block:
                yield inner.operation
                yield from _operations(inner.operation)


def triton_ir(lowered: Any) -> str:
    """Of the one kernel in what `lower` gave. The Triton in jaxlib parses and verifies it."""
    [config] = [
        operation.attributes["mhlo.backend_config"]
        for operation in _operations(lowered.compiler_ir("stablehlo").operation)
        if operation.name == "stablehlo.custom_call"
    ]
    lowering = importlib.import_module("jax._src.pallas.triton.lowering")
    with lowering._new_ir_context():
        return str(lowering.ir.Module.parse(config["ir"].value_bytes))
