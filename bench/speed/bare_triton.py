"""Triton's own compile loop, with nothing of the adapter: a kernel for each line of stdin."""

from __future__ import annotations

import json
import os
import resource
import runpy
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import triton


def source_of(request: dict[str, Any], path: Path) -> Any:
    """As Triton's JIT would specialise it, from release 3.3 on."""
    path.write_text(request["source"], encoding="utf-8")
    parameters = request["parameters"]
    ones = {each["name"]: 1 for each in parameters if each.get("equal_to_1")}
    signature = {each["name"]: each["type"] for each in parameters}
    signature.update({each["name"]: each["type"] for each in request.get("descriptors", [])})
    signature.update(dict.fromkeys(ones, "constexpr"))
    hints = {
        (index,): [["tt.divisibility", 16]]
        for index, each in enumerate(parameters)
        if each.get("divisible_by_16")
    }
    return triton.compiler.ASTSource(runpy.run_path(str(path))["kernel"], signature, ones, hints)


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def serve(folder: Path, arch: int) -> None:
    target = triton.backends.compiler.GPUTarget("cuda", arch, 32)
    backend = type(triton.compiler.compiler.make_backend(target))
    make_cubin = backend.make_cubin
    reached_ptx: list[float] = []

    def note_and_make_cubin(*args: Any) -> Any:
        reached_ptx.append(cpu_seconds())
        return make_cubin(*args)

    backend.make_cubin = note_and_make_cubin
    # The first compile would hash Triton's library, for the keys of its cache.
    triton.runtime.cache.triton_key()
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)
    sys.stdin.readline()
    print(json.dumps({"type": "hello", "protocol": 1}), file=replies, flush=True)
    for index, line in enumerate(sys.stdin):
        request = json.loads(line)
        options = {f"num_{name}": request[name] for name in ("warps", "stages", "ctas")}
        reached_ptx.clear()
        start = cpu_seconds()
        try:
            source = source_of(request, folder / f"kernel{index}.py")
            triton.compile(source, target=target, options={**options, **request["options"]})
            reply = {
                "type": "compiled",
                "to_ptx": reached_ptx[0] - start,
                "to_cubin": cpu_seconds() - start,
            }
        except Exception as error:
            reply = {"type": "refused", "message": repr(error)}
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TRITON_CACHE_DIR"] = scratch
        serve(Path(scratch), int(sys.argv[1]))
