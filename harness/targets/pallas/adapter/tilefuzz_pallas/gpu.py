"""Launches what XLA has compiled on the GPU."""

from __future__ import annotations

import base64
import importlib
import re
import sys
import traceback
from typing import Any

from tilefuzz_worker.protocol import AdapterError, Message

from .installation import INSTALL

_FAULT = re.compile(
    r"CUDA_ERROR_(ILLEGAL_\w+|MISALIGNED_ADDRESS|INVALID_ADDRESS_SPACE|INVALID_PC|LAUNCH_FAILED"
    r"|HARDWARE_STACK_ERROR)"
)
_SHORTAGE = re.compile(r"CUDA_ERROR_(LAUNCH_OUT_OF_RESOURCES|OUT_OF_MEMORY)|RESOURCE_EXHAUSTED")


def check_gpu(jax: Any, arch: int) -> None:
    try:
        device = jax.devices("cuda")[0]
    except (AssertionError, RuntimeError) as error:
        raise AdapterError(
            f"the JAX of {sys.executable} cannot use the GPU ({error}); install its CUDA plugin, "
            f"as with {INSTALL}, or pass --device emulator"
        ) from error
    found = re.sub(r"\D", "", device.compute_capability)
    if found != str(arch):
        raise AdapterError(
            f"JAX compiles for the GPU that it runs on, which is sm_{found}; "
            f"for sm_{arch}, pass --device emulator or --device none"
        )


class Kernel:
    def __init__(self, jax: Any, compiled: Any) -> None:
        self._jax = jax
        self._numpy = importlib.import_module("numpy")
        self._compiled = compiled

    def launch(self, arrays: list[Any]) -> list[bytes]:
        """Gives the outputs. They begin as their inputs, so what is not written stays."""
        outputs = self._compiled(*self._jax.device_put(arrays))
        return [self._numpy.asarray(output).tobytes() for output in outputs]

    def run(self, inputs: list[Any], shapes: list[Any], written: list[int]) -> Message:
        """Answers `run`. Arrays are made of bytes, so no NaN or poisoned bool is changed."""
        launches: list[list[str | None]] = []
        for memory in inputs:
            encoded = inputs[memory] if isinstance(memory, int) else memory
            arrays = [
                self._numpy.frombuffer(bytearray(base64.b64decode(text)), shape.dtype)
                for text, shape in zip(encoded, shapes)
            ]
            try:
                outputs = self.launch(arrays)
            except RuntimeError as error:
                traceback.print_exc()
                return {"type": "outputs", "outputs": launches, **judge(str(error))}
            launches.append([None] * len(shapes))
            for index, contents in zip(written, outputs):
                launches[-1][index] = base64.b64encode(contents).decode()
        return {"type": "outputs", "outputs": launches}


def judge(error: str) -> Message:
    """An error that names no cause in the kernel says nothing of the compiler."""
    for verdict, pattern in (("fault", _FAULT), ("resources", _SHORTAGE)):
        cause = pattern.search(error)
        if cause:
            return {"verdict": verdict, "message": cause.group()}
    first_line = error.partition("\n")[0]
    return {"verdict": "inconclusive", "message": f"JAX could not launch it: {first_line}"}
