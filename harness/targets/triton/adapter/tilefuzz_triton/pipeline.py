"""What the two generations of Triton's compile interface have in common."""

from __future__ import annotations

import importlib
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

from tilefuzz_worker.protocol import AdapterError, Channel

from .backtrace import trace_fatal_crashes
from .coverage import combinations
from .exhibits import Exhibits
from .passes import Step, is_optional
from .request import Finished, LeftFrontEnd, Lowered, Request

#: The names under which `emit` asks for the output of Triton's stages.
_TEXT_NAMES = {"ttir": "optimized-ttir", "ttgir": "ttgir", "llir": "llvm"}


def first_module(*names: str) -> Any:
    """The first of these that can be imported."""
    for name in names[:-1]:
        try:
            return importlib.import_module(name)
        except ImportError:
            continue
    return importlib.import_module(names[-1])


class Pipeline(ABC):
    """Calls `triton.compile` as the JIT would, and watches its stages go by."""

    #: Whether it reads the Triton IR that tilefuzz prints.
    reads_ir = False

    def __init__(self, triton: Any, arch: int, channel: Channel, home: Path) -> None:
        self.triton = triton
        self.arch = arch
        self.channel = channel
        self.home = home
        #: Those that the latest request asked for, even if it then failed.
        self.texts: dict[str, str] = {}
        #: Each stage and pass that `skip` may name, in the order in which they first ran.
        self.optional_passes: list[tuple[str, str]] = []
        #: Those in the GPU IR, if the latest request asked for coverage.
        self.combinations: list[int] = []
        #: By pass, the dotted names of the functions that add it.
        self.pass_functions: dict[str, list[str]] = {}
        self.request: Request
        self._exhibits: Exhibits | None = None

    @abstractmethod
    def ptxas(self) -> str:
        """The path of the assembler that this Triton uses for the architecture."""

    @abstractmethod
    def call_compile(self) -> None:
        """Compiles `self.request`, and raises Finished."""

    @abstractmethod
    def spell_call(self) -> str:
        """Python that makes `compiled` from `kernel` as `call_compile` would, for a script."""

    def _spell_skips(self) -> str:
        return "".join(
            f"{function} = lambda *_, **__: None  # The failure needs this pass to be left out.\n"
            for name in self.request.skip
            for function in self.pass_functions.get(name, [])
            if ".amd." not in function
        )

    def lower(self, request: Request) -> Lowered:
        self.request = request
        self.texts = {}
        self.combinations = []
        # The harness skips the front end, by sending the same program as IR.
        has_other_route = request.language == "python" and self.reads_ir
        self.optional_passes = [("frontend", "frontend")] if has_other_route else []
        self._exhibits = Exhibits(request.exhibits, self.home) if request.exhibits else None
        if self._exhibits:
            self._exhibits.save_call(self._spell_skips() + self.spell_call())
        trace_fatal_crashes(True)
        self.channel.enter_stage("frontend")
        try:
            self.call_compile()
        except Finished as finished:
            return finished.lowered
        raise AdapterError("triton.compile returned without reaching its cubin stage")

    def run_step(self, step: Step) -> Any:
        stage = self.channel.stage
        optional = is_optional(stage, step.name)
        if optional and step.name in self.request.skip:
            return None
        if not optional or any(name == step.name for _, name in self.optional_passes):
            return self._announce_and_run(stage, step)
        # Printing the module around each pass would slow a campaign, which asks for no texts.
        before = str(step.module) if self.request.emit else None
        result = self._announce_and_run(stage, step)
        if before is None or before != str(step.module):
            self.optional_passes.append((stage, step.name))
        return result

    def _announce_and_run(self, stage: str, step: Step) -> Any:
        if self._exhibits:
            self._exhibits.before_step(stage, step)
        self.channel.enter_pass(step.name)
        result = step.run()
        if self._exhibits:
            self._exhibits.after_step(step)
        return result

    def enter_passes(self) -> None:
        trace_fatal_crashes(False)

    def leave_passes(self) -> None:
        trace_fatal_crashes(True)
        self.channel.enter_pass("")

    def watched(self, stage: str, step: Any) -> Any:
        def run(*args: Any, **kwargs: Any) -> Any:
            if self.request.only_front_end:
                raise LeftFrontEnd(str(args[0]))
            self.channel.enter_stage(stage)
            output = step(*args, **kwargs)
            if _TEXT_NAMES.get(stage) in self.request.emit:
                self.texts[_TEXT_NAMES[stage]] = str(output)
            if stage == "ttgir" and self.request.coverage is not None:
                self.combinations = combinations(str(output))
            if self._exhibits:
                self._exhibits.after_stage(stage, output)
            return output

        return run
