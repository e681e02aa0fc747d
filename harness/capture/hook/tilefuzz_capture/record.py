"""The launch record, and the spool folder through which it reaches `tilefuzz capture`.

Many processes and threads share the folder, and any may die at any time. So a file appears whole or
not at all, and a record is written before its launch starts. harness/capture/Record.h reads it.
"""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import sys
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Iterator

# Read once, since a test may clear the environment.
_SPOOL = Path(os.environ["TILEFUZZ_CAPTURE"])
_SETTINGS = json.loads((_SPOOL / "settings").read_text())
#: The architecture to assume where there is no GPU.
ARCH: int = _SETTINGS["arch"]
#: No case can hold more of one storage.
MOST_ELEMENTS: int = _SETTINGS["elements"]

_seen: set[str] = set()


@dataclass
class Storage:
    """A stretch of memory. `data` is its start, or None if only the kernel writes it."""

    size: int
    data: bytes | memoryview | None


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
    #: As the front end made it, with locations.
    ttir: str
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
    #: False where there is no GPU to run it.
    runs: bool = True
    #: A compile with no arguments, which is of interest only if it fails.
    only_compiles: bool = False


def _digest(data: str | bytes | memoryview) -> str:
    if isinstance(data, str):
        data = data.encode(errors="backslashreplace")
    return hashlib.sha256(data).hexdigest()[:32]


def _write(name: str, data: bytes | memoryview) -> None:
    partial = _SPOOL / f"{os.getpid()}-{threading.get_ident()}.partial"
    try:
        partial.write_bytes(data)
        partial.replace(_SPOOL / name)
    finally:
        partial.unlink(missing_ok=True)


def _claim(name: str) -> bool:
    """True for the first of all processes that asks."""
    try:
        (_SPOOL / f"{name}.claim").touch(exist_ok=False)
    except FileExistsError:
        return False
    return True


def report_problem(kernel: str, why: str, kind: str = "problem") -> None:
    """Tells the user, once, of a launch that was not saved.

    `kind` is "failure" if the compiler failed, and "limit" if it has saved enough like it.
    """
    text = f"{kernel}: {why}"
    try:
        _write(f"{_digest(text)}.{kind}", text.encode(errors="backslashreplace"))
    except OSError as error:
        print(f"tilefuzz: {text}; and {error}", file=sys.stderr)


class FrontEndError(Exception):
    """The compiler's front end raised its `__cause__`."""


@contextlib.contextmanager
def in_front_end(kernel: str) -> Iterator[None]:
    """Leaves a failure behind if the process dies or hangs in the block."""
    mark = f"{os.getpid()}-{threading.get_ident()}.failure"
    _write(mark, f"{kernel}: not saved: the program ended in the compiler's front end".encode())
    try:
        yield
    except Exception as error:
        raise FrontEndError from error
    finally:
        (_SPOOL / mark).unlink()


def is_new(key: str, *, kernel: str = "", variant: str = "") -> bool:
    """Whether no process has asked for `key` yet.

    A training run may launch one compiled `variant` of a kernel on thousands of shapes, so only its
    first few keys are new.
    """
    if key in _seen:
        return False
    _seen.add(key)
    if not _claim(_digest(key)):
        return False
    most = _SETTINGS["shapes"]
    if not variant or any(_claim(f"{_digest(variant)}-{slot}") for slot in range(most)):
        return True
    report_problem(
        kernel, f"only its first {most} shapes were saved; --shapes sets how many", "limit"
    )
    return False


def _save_storage(storage: Storage) -> dict[str, Any]:
    if storage.data is None:
        return {"size": storage.size, "file": None}
    name = f"{_digest(storage.data)}.bin"
    if not (_SPOOL / name).exists():
        _write(name, storage.data)
    return {"size": storage.size, "file": name}


def _describe(argument: Pointer | Scalar) -> dict[str, Any]:
    if isinstance(argument, Pointer):
        return vars(argument)
    value = argument.value
    # As text, since JSON has no infinity, and its readers round long integers.
    text = repr(float(value)) if isinstance(value, float) else str(int(value))
    return {"name": argument.name, "value": text}


@contextlib.contextmanager
def saving(launch: Launch) -> Iterator[None]:
    """Writes the record at once, and afterwards how the block ended."""
    stem = f"{time.time_ns():020}-{os.getpid()}-{threading.get_ident()}"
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
        _write(f"{stem}.json", json.dumps(record).encode())
    except OSError as error:
        report_problem(launch.name, f"{error}; set TMPDIR to a folder with more room")

    def end(failure: str) -> None:
        with contextlib.suppress(OSError):
            _write(f"{stem}.end", failure.encode(errors="backslashreplace"))

    try:
        yield
    except Exception as error:
        end(f"{type(error).__name__}: {error}")
        raise
    end("")
