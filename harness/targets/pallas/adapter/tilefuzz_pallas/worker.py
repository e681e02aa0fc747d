"""Answers `hello`, `lower`, `compile`, `load` and `run` until stdin closes."""

from __future__ import annotations

import linecache
import traceback
from typing import Any

from tilefuzz_worker.protocol import AdapterError, Channel, Message, refusal, serve

from . import gpu, xla
from .installation import INSTALL, identify, import_jax
from .lowering import lower_without_gpu, triton_ir

_FILE = "kernel.py"
_IR = "pallas-ir"
_NO_PLUGIN = (
    "this checks only that JAX lowers each kernel to valid Triton IR, since it has no CUDA plugin; "
    f"{INSTALL} adds that, and needs no GPU"
)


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
        self._arch = hello["arch"]
        if self._on_gpu:
            gpu.check_gpu(self._jax, int(self._arch[len("sm_") :]))
        self._compiles = xla.has_plugin(self._jax)
        self._loaded: tuple[gpu.Kernel, list[Any], list[int]] | None = None

    def hello(self) -> Message:
        return {
            "name": "pallas",
            "release": self._jax.__version__,
            "identity": identify(self._jax),
            "runs": self._on_gpu,
            "artifacts": self._compiles,
            "notices": [] if self._compiles else [_NO_PLUGIN],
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
        except (AdapterError, OSError):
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
        shapes = module["shapes"]
        outputs = request["arguments"][len(shapes) :]
        # With its inputs given away, XLA runs the kernel and nothing else.
        call = jax.jit(module["call"], donate_argnums=outputs)
        if self._on_gpu:
            lowered = call.lower(*shapes)
        else:
            placed = xla.on_absent_gpu(jax, shapes, request["gpu"]) if self._compiles else shapes
            lowered = lower_without_gpu(jax, call, placed, request["model"])
        if request["type"] == "lower" or (request["type"] == "compile" and not self._compiles):
            return {"type": "compiled", "texts": {_IR: triton_ir(lowered)}}
        texts = {_IR: triton_ir(lowered)} if _IR in request["emit"] else {}
        self._channel.enter_stage("xla")
        if request["type"] == "compile":
            artifact = xla.make_artifact(jax, lowered, request, self._arch)
            return {"type": "artifact", "artifact": artifact, "texts": texts}
        kernel = gpu.Kernel(jax, lowered.compile(xla.options_for(request)))
        self._loaded = (kernel, shapes, outputs)
        return {"type": "compiled"}


def main() -> None:
    serve(Worker)
