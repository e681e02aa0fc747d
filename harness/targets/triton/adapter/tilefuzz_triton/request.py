"""A `compile` request, and what Triton makes of it short of assembling."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Callable

from tilefuzz_worker.protocol import Message


@dataclass(frozen=True)
class Parameter:
    name: str
    #: As in Triton's signatures: `*fp16`, `i32`.
    type: str
    divisible_by_16: bool = False
    equal_to_1: bool = False


@dataclass(frozen=True)
class Request:
    #: `python` or `gluon` for a module with a function named `kernel`, `ttir` or `ttgir`.
    language: str
    source: str
    parameters: list[Parameter]
    grid: list[int]
    warps: int
    stages: int
    ctas: int
    #: Further options of `triton.compile`.
    options: Message = field(default_factory=dict)
    #: Whether the GPU IR is printed and parsed again, as when a user overrides a kernel.
    reparse: bool = False
    #: What the kernel's arguments get, as in an artifact, if not simply the parameters.
    arguments: list[Message] | None = None
    #: What a printed kernel takes after its parameters, each with `name`, `type` and `arguments`.
    descriptors: list[Message] = field(default_factory=list)
    assemble: bool = True
    optimize_ptx: bool = True
    emit: list[str] = field(default_factory=list)
    skip: list[str] = field(default_factory=list)
    #: What `exhibits.py` is to save, and where.
    exhibits: Message | None = None
    #: Whether to measure what the compile reaches, and how to watch its lines.
    coverage: Message | None = None
    #: Whether to stop at the IR that the front end makes.
    only_front_end: bool = False

    @staticmethod
    def read(message: Message) -> Request:
        fields = {name: message[name] for name in message.keys() & Request.__dataclass_fields__}
        fields["parameters"] = [Parameter(**parameter) for parameter in fields["parameters"]]
        return Request(**fields)

    def is_python(self) -> bool:
        return self.language in ("python", "gluon")

    def divisible_by_16(self) -> tuple[int, ...]:
        return tuple(i for i, parameter in enumerate(self.parameters) if parameter.divisible_by_16)

    def equal_to_1(self) -> tuple[int, ...]:
        return tuple(i for i, parameter in enumerate(self.parameters) if parameter.equal_to_1)


@dataclass(frozen=True)
class Lowered:
    ptx: str
    #: Triton's own last stage, which runs ptxas.
    assemble: Callable[[], bytes]
    #: With those that warp specialisation adds.
    warps: int
    shared_bytes: int
    #: The blocks, in one cluster, that run each instance.
    ctas: int = 1
    tensor_memory_columns: int = 0
    #: For one block, in the order of the hidden arguments.
    scratch_bytes: list[int] = field(default_factory=list)
    #: Triton's record of the tensor map of each descriptor argument. Empty without tensor copies.
    tensor_maps: list[Message] = field(default_factory=list)


class Finished(BaseException):
    """Leaves `triton.compile` at the PTX: beyond it, some releases need a GPU or a C compiler."""

    def __init__(self, lowered: Lowered) -> None:
        super().__init__()
        self.lowered = lowered


class LeftFrontEnd(BaseException):
    """Leaves `triton.compile` before its first pass."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.text = text
