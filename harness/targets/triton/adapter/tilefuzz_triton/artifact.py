"""Makes the Artifact of a lowered kernel, and says when no GPU could launch it."""

from __future__ import annotations

import base64
import dataclasses
import importlib
import math
import re
import subprocess
from pathlib import Path

from tilefuzz_worker.protocol import AdapterError, Message

from .request import Lowered, Request

_WARP_SIZE = 32
_MOST_THREADS = 1024
_MOST_TENSOR_MEMORY_COLUMNS = 512
_EMPTY_KERNEL = ".version 7.0\n.target sm_80\n.address_size 64\n.entry empty() { ret; }\n"


def find_shortage(lowered: Lowered, arch: int, most_shared: int) -> str | None:
    """What Triton's launcher would refuse on a GPU of this architecture."""
    for needed, limit, what in (
        (lowered.shared_bytes, most_shared, "bytes of shared memory"),
        (lowered.warps * _WARP_SIZE, _MOST_THREADS, "threads in a block"),
        (lowered.tensor_memory_columns, _MOST_TENSOR_MEMORY_COLUMNS, "columns of tensor memory"),
    ):
        if needed > limit:
            return f"needs {needed} {what}, and sm_{arch} has {limit}"
    return None


def assemble_unoptimized(ptxas: str, ptx: str, folder: Path) -> bytes:
    """Triton's own switch for this is missing from some releases, and adds debug code in others."""
    source, cubin = folder / "kernel.ptx", folder / "kernel.cubin"
    source.write_text(ptx, encoding="utf-8")
    target = re.findall(r"^\.target (sm_\w+)", ptx, re.MULTILINE)[0]
    command = [ptxas, "--opt-level=0", f"--gpu-name={target}", str(source), "-o", str(cubin)]
    status = subprocess.run(command, check=False).returncode
    if status != 0:
        raise RuntimeError(f"ptxas failed with status {status}")
    return cubin.read_bytes()


def check_assembler(ptxas: str, folder: Path) -> None:
    """So that a broken ptxas is not taken for a bug that every program shows."""
    try:
        assemble_unoptimized(ptxas, _EMPTY_KERNEL, folder)
    except (OSError, RuntimeError) as error:
        raise AdapterError(
            f"{ptxas} cannot assemble an empty kernel ({error}); "
            "name another with TRITON_PTXAS_PATH"
        ) from error


def _with_tensor_maps(arguments: list[Message], lowered: Lowered) -> list[Message]:
    """A request says which arguments are descriptors, and the compile how each is passed."""
    records = iter(lowered.tensor_maps)
    passed: list[Message] = []
    for index, argument in enumerate(arguments):
        if "tensor_map" not in argument:
            passed.append(argument)
        elif record := next(records, None):
            passed.append(
                {
                    **argument,
                    "box": list(record["block_size"]),
                    "element_type": record["elem_type"],
                    "element_bytes": record["elem_size"],
                    "swizzle": record["swizzle"],
                }
            )
        else:
            # A pointer, its sizes once more, and a flag for each option that the release has.
            descriptor = importlib.import_module("triton.tools.tensor_descriptor").TensorDescriptor
            passed.append({"buffer": argument["tensor_map"], "offset": argument["offset"]})
            passed += arguments[index + 1 : index + 1 + 2 * len(argument["box"])]
            passed += [
                {"constant": 0}
                for option in dataclasses.fields(descriptor)
                if option.default is not dataclasses.MISSING
            ]
    return passed


def _arguments(request: Request, lowered: Lowered, count: int) -> list[Message]:
    """Constants are dropped from the entry point, and pointers to scratch memory follow."""
    passed: list[Message] = request.arguments or [
        {"buffer" if parameter.type.startswith("*") else "scalar": index}
        for index, parameter in enumerate(request.parameters)
        if not parameter.equal_to_1
    ]
    described = [argument for each in request.descriptors for argument in each["arguments"]]
    passed = _with_tensor_maps(passed + described, lowered)
    blocks = math.prod(request.grid) * lowered.ctas
    hidden = [{"scratch": size * blocks} for size in lowered.scratch_bytes]
    if not len(passed) <= count <= len(passed) + len(hidden):
        raise AdapterError(
            f"this Triton gave a kernel of {len(passed)} arguments an entry point with {count}, "
            "and the adapter does not know what to pass for them"
        )
    return (passed + hidden)[:count]


def make_artifact(request: Request, lowered: Lowered, arch: int, cubin: bytes | None) -> Message:
    entry, parameters = re.findall(r"\.entry\s+(\w+)\s*\(([^)]*)\)", lowered.ptx)[0]
    artifact = {
        "ptx": lowered.ptx,
        "entry": entry,
        "arch": f"sm_{arch}",
        "grid": [request.grid[0] * lowered.ctas, *request.grid[1:]],
        "cluster": lowered.ctas,
        "threads": lowered.warps * _WARP_SIZE,
        "shared_bytes": lowered.shared_bytes,
        "arguments": _arguments(request, lowered, parameters.count(".param")),
    }
    if cubin is not None:
        artifact["cubin"] = base64.b64encode(cubin).decode()
    return artifact
