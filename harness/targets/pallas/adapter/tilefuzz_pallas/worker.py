"""Answers `hello`, `compile`, `load` and `run` until stdin closes."""

from __future__ import annotations

import linecache
import traceback
from typing import Any

from tilefuzz_worker.protocol import AdapterError, Channel, Message, refusal, serve

from . import gpu
from .installation import identify, import_jax
from .lowering import lower_without_gpu, triton_ir

_FILE = "kernel.py"


def _first_cause(error: BaseException) -> BaseException:
    """JAX adds one more, which only says where the kernel has the op."""
    while error.__cause__ and type(error.__cause__).__name__ != "JaxStackTraceBeforeTransformation":
        error = error.__cause__
    return error


def _message(error: BaseException) -> str:
    """As a script's traceback would have it, or else the statement that raised it."""
    cause = _first_cause(error)
    text = traceback.format_exception_only(type(cause), cause)[0].partition("\n")[0]
    frame = traceback.extract_tb(cause.__traceback__)[-1]
    return text if str(cause) else f"{text}: {frame.line} in {frame.name}"


def _primitive(error: BaseException) -> str:
    """The innermost one that Pallas was lowering, if any."""
    name = ""
    for frame, _ in traceback.walk_tb(_first_cause(error).__traceback__):
        if frame.f_code.co_name == "lower_jaxpr_to_triton_ir" and "eqn" in frame.f_locals:
            name = frame.f_locals["eqn"].primitive.name
    return name


class Worker:
    def __init__(self, channel: Channel, hello: Message) -> None:
        self._channel = channel
        self._on_gpu = bool(hello.get("gpu"))
        self._jax = import_jax(self._on_gpu)
        if self._on_gpu:
            gpu.check_gpu(self._jax, int(hello["arch"][len("sm_") :]))
        self._loaded: tuple[gpu.Kernel, list[Any], list[int]] | None = None

    def hello(self) -> Message:
        return {
            "name": "pallas",
            "release": self._jax.__version__,
            "identity": identify(self._jax),
            "runs": self._on_gpu,
            "artifacts": False,
        }

    def answer(self, request: Message) -> Message:
        if request["type"] == "run":
            if self._loaded is None:
                raise AdapterError("'run' came before any 'load'")
            kernel, shapes, written = self._loaded
            return kernel.run(request["inputs"], shapes, written)
        self._loaded = None
        try:
            return self._compile(request)
        except OSError:
            raise
        except Exception as error:
            traceback.print_exc()
            self._channel.enter_pass(_primitive(error))
            # The front end is Python, and keeps nothing of a kernel that it has refused.
            intact = self._channel.stage == "frontend"
            return {**refusal("compile-error", _message(error)), "intact": intact}

    def _compile(self, request: Message) -> Message:
        jax, source = self._jax, request["source"]
        self._channel.enter_stage("frontend")
        # So that a traceback quotes the kernel.
        linecache.cache[_FILE] = (len(source), None, source.splitlines(keepends=True), _FILE)
        module: dict[str, Any] = {"__name__": "kernel"}
        exec(compile(source, _FILE, "exec"), module)
        # With its inputs given away, XLA runs the kernel and nothing else.
        call = jax.jit(module["call"], donate_argnums=request["outputs"])
        if self._on_gpu:
            lowered = call.lower(*module["shapes"])
        else:
            lowered = lower_without_gpu(jax, call, module["shapes"], request["model"])
        if request["type"] == "compile":
            return {"type": "compiled", "texts": {"pallas-ir": triton_ir(lowered)}}
        self._channel.enter_stage("xla")
        kernel = gpu.Kernel(jax, lowered, request["optimize_ptx"])
        self._loaded = (kernel, module["shapes"], request["outputs"])
        return {"type": "compiled"}


def main() -> None:
    serve(Worker)
