"""The launch record, which is written before its launch starts.

harness/capture/Record.h reads it.
"""

from __future__ import annotations

import contextlib
import fnmatch
import json
import sys
import time
from dataclasses import dataclass, field
from typing import Any, Iterator, Sequence

from tilefuzz_gpu.reports import KernelError
from tilefuzz_hook.spool import FOLDER, SETTINGS, digest, own_name, report_problem, write

#: No case can hold more of one storage.
MOST_ELEMENTS: int = SETTINGS["elements"]
#: An autotuner expects these, and goes on to its next configuration.
_REFUSALS = ("OutOfResources", "CompileTimeAssertionFailure")

_seen: set[str] = set()


@dataclass
class Storage:
    """A stretch of memory. `data` is its start, or None if only the kernel writes it."""

    size: int
    data: bytes | memoryview | None
    #: Whether the memory began earlier.
    starts_late: bool = False


@dataclass
class Pointer:
    """Points `offset` bytes into a storage, to a view that reaches over `span` bytes."""

    name: str
    storage: int
    offset: int
    span: int
    #: As the tile language names it. Needed where the IR cannot tell, as for `u8`.
    dtype: str = ""


@dataclass
class Scalar:
    name: str
    value: float


@dataclass
class Launch:
    name: str
    #: As the front end made it, with locations. Empty while that is still to come.
    ir: str
    grid: tuple[int, ...]
    warps: int
    stages: int
    ctas: int
    arch: int
    #: The user's `file:line`.
    caller: str
    #: One for each argument of the IR's entry.
    arguments: list[Pointer | Scalar] = field(default_factory=list)
    storages: list[Storage] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    #: Tells the kernel's launches apart, in the same words for every release.
    label: str = ""
    #: By Triton's names.
    options: dict[str, Any] = field(default_factory=dict)
    #: Compiles it, without the user's program.
    script: str = ""
    #: Whether an earlier launch, which did not run, may have left its inputs unwritten.
    is_stale: bool = False
    #: A compile with no arguments, which is of interest only if it fails.
    only_compiles: bool = False


def is_wanted(kernel: str) -> bool:
    return any(fnmatch.fnmatchcase(kernel, glob) for glob in SETTINGS["kernels"] or ["*"])


def _claim(name: str) -> bool:
    """True for the first of all processes that asks."""
    try:
        (FOLDER / f"{name}.claim").touch(exist_ok=False)
    except FileExistsError:
        return False
    return True


def cause_of(error: BaseException) -> str:
    # The front end wraps it in errors that quote the source.
    while error.__cause__:
        error = error.__cause__
    return f"{type(error).__name__}: {getattr(error, 'error_message', None) or error}"


def is_new(key: str, *, kernel: str = "", variant: str = "") -> bool:
    """Whether no process has asked for `key` yet.

    A training run may launch one compiled `variant` of a kernel on thousands of shapes, so only its
    first few keys are new.
    """
    if key in _seen:
        return False
    _seen.add(key)
    if not _claim(digest(key)):
        return False
    most = SETTINGS["shapes"]
    if not variant or any(_claim(f"{digest(variant)}-{slot}") for slot in range(most)):
        return True
    report_problem(
        kernel, f"only its first {most} shapes were saved; --shapes sets how many", "limit"
    )
    return False


def _save_storage(storage: Storage) -> dict[str, Any]:
    name = None if storage.data is None else f"{digest(storage.data)}.bin"
    if name and storage.data is not None and not (FOLDER / name).exists():
        write(name, storage.data)
    return {"size": storage.size, "file": name, "starts_late": storage.starts_late}


def _describe(argument: Pointer | Scalar) -> dict[str, Any]:
    if isinstance(argument, Pointer):
        return vars(argument)
    value = argument.value
    # As text, since JSON has no infinity, and its readers round long integers.
    text = repr(float(value)) if isinstance(value, float) else str(int(value))
    return {"name": argument.name, "value": text}


@contextlib.contextmanager
def saving(launch: Launch, reports: Sequence[Exception] = ()) -> Iterator[None]:
    """Writes the record at once, and later how the block ended and what it put in `reports`."""
    stem = f"{time.time_ns():020}-{own_name()}"
    try:
        record = {
            **vars(launch),
            "format": "tilefuzz-launch",
            "version": 1,
            "python": sys.executable,
            "grid": [*map(int, launch.grid), 1, 1][:3],
            "arguments": [_describe(argument) for argument in launch.arguments],
            "storages": [_save_storage(storage) for storage in launch.storages],
        }
        write(f"{stem}.json", json.dumps(record).encode())
    except OSError as error:
        report_problem(launch.name, f"{error}; set TMPDIR to a folder with more room")

    def end(failure: str, kind: str = "end") -> None:
        with contextlib.suppress(OSError):
            write(f"{stem}.{kind}", failure.encode(errors="backslashreplace"))

    try:
        yield
    except Exception as error:
        failure = cause_of(error)
        end(failure, "refusal" if failure.startswith(_REFUSALS) else "end")
        raise
    if faults := [each for each in reports if isinstance(each, KernelError)]:
        end(str(faults[0]).replace("\n  ", "; "), "incident")
    end("")
