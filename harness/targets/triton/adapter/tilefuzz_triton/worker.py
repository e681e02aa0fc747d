"""Answers `hello`, `compile`, and the requests on raw IR, until stdin closes."""

from __future__ import annotations

import os
import resource
import shutil
import sys
import tempfile
import traceback
from pathlib import Path
from typing import Callable

from tilefuzz_worker.forking import can_fork
from tilefuzz_worker.protocol import AdapterError, Channel, Message, refusal, serve

from .artifact import assemble_unoptimized, check_assembler, find_shortage, make_artifact
from .backtrace import trace_recovered_crashes
from .coverage import Breakpoints, code_base
from .identity import identify
from .installation import import_triton, set_home
from .legacy import LegacyPipeline
from .parsing import reprint
from .passes import INDEPENDENT, intercept_passes, role_of
from .pipeline import Pipeline, first_module
from .request import LeftFrontEnd, Lowered, Request
from .staged import StagedPipeline
from .stamp import stamp
from .variables import read_variables, recorded


def _child_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def describe(error: BaseException) -> str:
    """The first cause: the front end wraps it in errors that quote the source."""
    while error.__cause__ is not None:
        error = error.__cause__
    text = getattr(error, "error_message", None) or str(error)
    if not text:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        text = f"{frame.line} in {frame.name}"
    return f"{type(error).__name__}: {text}".partition("\n")[0]


def _describe_passes(passes: list[tuple[str, str]]) -> list[Message]:
    return [{"stage": stage, "pass": name, "role": role_of(stage, name)} for stage, name in passes]


class Worker:
    def __init__(self, channel: Channel, hello: Message, name: str, home: Path) -> None:
        self._name = name
        arch = int(hello["arch"][len("sm_") :])
        self._most_shared: int = hello["shared_bytes"]
        self._channel = channel
        self._home = home
        triton = import_triton(home)
        pipeline_type = StagedPipeline if hasattr(triton.compiler, "ASTSource") else LegacyPipeline
        self._pipeline: Pipeline = pipeline_type(triton, arch, channel, home)
        self._ptxas = self._pipeline.ptxas()
        self._library = Path(first_module("triton._C.libtriton").__file__)
        self._breakpoints: Breakpoints | None = None
        trace_recovered_crashes(self._library)
        self._pipeline.pass_functions = intercept_passes(
            first_module("triton._C.libtriton.triton", "triton._C.libtriton"), self._pipeline
        )
        self._variables = read_variables(triton, first_module("triton._C.libtriton"))
        self._first_pid = os.getpid()

    def hello(self) -> Message:
        triton = self._pipeline.triton
        if self._name == "triton-ir" and not self._pipeline.reads_ir:
            raise AdapterError(
                f"Triton {triton.__version__} has another syntax for its IR; "
                "use --target triton, or release 3.0 or later"
            )
        is_fork = os.getpid() != self._first_pid
        if is_fork:
            self._home = self._pipeline.home = Path(tempfile.mkdtemp()) / "home"
            set_home(self._home)
        else:
            check_assembler(self._ptxas, self._home.parent)
        package = Path(triton.__file__).resolve().parent
        return {
            "name": self._name,
            "release": triton.__version__,
            "code": code_base(self._library),
            # A fork reads the disk again, and so notices a Triton that has been rebuilt.
            "identity": {
                **identify(package, self._library, self._ptxas),
                **recorded(self._variables),
            },
            "stamp": "" if is_fork else stamp(package, self._ptxas, self._variables),
            "forks": can_fork(),
            "optional_passes": _describe_passes(self._independent_passes()),
        }

    def compile(self, request: Request) -> Message:
        if request.coverage:
            self._breakpoints = self._breakpoints or Breakpoints(self._library, request.coverage)
            self._breakpoints.plant()
            self._channel.on_step = self._breakpoints.enter_step
        reply = self._attempt(lambda: self._finish(request, self._pipeline.lower(request)))
        self._channel.on_step = None
        return {**reply, "texts": self._pipeline.texts, "coverage": self._pipeline.combinations}

    def answer(self, request: Message) -> Message:
        if request["type"] == "parse":
            return self._attempt(lambda: self._parse(request["source"], request["generic"]))
        if request["type"] == "check":
            return self._attempt(lambda: self._check(Request.read(request)))
        return self.compile(Request.read(request))

    def _attempt(self, work: Callable[[], Message]) -> Message:
        self._home.mkdir()
        try:
            return work()
        except LeftFrontEnd as left:
            return {"type": "module", "text": left.text}
        except (AdapterError, OSError):
            raise
        except Exception as error:
            traceback.print_exc()
            return refusal("compile-error", describe(error))
        finally:
            shutil.rmtree(self._home)

    def _parse(self, source: str, generic: bool) -> Message:
        path = self._home / "dump.mlir"
        path.write_text(source, encoding="utf-8")
        return {"type": "module", "text": reprint(path, self._pipeline.arch, generic)}

    def _check(self, request: Request) -> Message:
        """As `compile`, for IR whose arguments are not known, so with no artifact."""
        lowered = self._pipeline.lower(request)
        shortage = find_shortage(lowered, self._pipeline.arch, self._most_shared)
        if shortage:
            return refusal("resources", shortage)
        if request.assemble:
            self._assemble(request, lowered)
        return {"type": "compiled"}

    def _finish(self, request: Request, lowered: Lowered) -> Message:
        arch = self._pipeline.arch
        shortage = find_shortage(lowered, arch, self._most_shared)
        if shortage:
            return refusal("resources", shortage)
        start = _child_seconds()
        cubin = self._assemble(request, lowered) if request.assemble else None
        return {
            "type": "artifact",
            "artifact": make_artifact(request, lowered, arch, cubin),
            "assemble_seconds": _child_seconds() - start,
            "optional_passes": _describe_passes(self._pipeline.optional_passes),
        }

    def _independent_passes(self) -> list[tuple[str, str]]:
        """Gluon runs next to none of them, and the passes before 3.0 are others."""
        if self._name == "gluon" or not self._pipeline.reads_ir:
            return []
        functions = self._pipeline.pass_functions
        return [(stage, name) for name, stage in INDEPENDENT.items() if name in functions]

    def _assemble(self, request: Request, lowered: Lowered) -> bytes:
        self._channel.enter_stage("ptxas")
        try:
            if request.optimize_ptx:
                return lowered.assemble()
            return assemble_unoptimized(self._ptxas, lowered.ptx, self._home)
        except Exception:
            check_assembler(self._ptxas, self._home)
            raise


def main() -> None:
    if sys.argv[1:] not in (["triton"], ["triton-ir"], ["gluon"]):
        sys.exit(f"usage: {sys.argv[0]} triton|triton-ir|gluon")
    with tempfile.TemporaryDirectory(prefix="tilefuzz-triton-") as scratch:
        serve(lambda channel, hello: Worker(channel, hello, sys.argv[1], Path(scratch) / "home"))
