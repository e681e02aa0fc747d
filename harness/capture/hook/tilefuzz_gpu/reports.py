"""Tells tilefuzz, and the user's program, what became of each launch.

harness/capture/Events.h reads the lines that this writes.
"""

from __future__ import annotations

import atexit
import json
import linecache
import os
import re
import sys
import threading
from dataclasses import dataclass
from typing import Any, NoReturn

from tilefuzz_hook.spool import FOLDER, SETTINGS
from tilefuzz_hook.triton_launch import caller, is_library

from .emulator import Outcome

#: pytest then leaves this file out of a traceback.
__tracebackhide__ = True

_HEADLINES = {
    "fault": "illegal access",
    "race": "race",
    "deadlock": "deadlock",
    "unwritten": "use of unwritten memory",
    "unemulated": "not emulated",
}


class KernelError(RuntimeError):
    """The kernel did something that a GPU would refuse, or would hide."""


class NotEmulatedError(RuntimeError):
    #: Whether it is of a launch, which then wrote nothing.
    is_of_launch = False


def is_unemulated(error: BaseException | None) -> bool:
    """Whether that is its cause."""
    return isinstance(error, NotEmulatedError) or (
        error is not None and is_unemulated(error.__cause__ or error.__context__)
    )


class _DeviceAssertionError(RuntimeError):
    pass


@dataclass
class _State:
    #: Set while pytest runs a test.
    test: str = ""
    #: Collects them, for a test or for a captured launch.
    errors: list[Exception] | None = None
    #: Whether any launch has left its outputs unwritten.
    has_lost_results: bool = False


STATE = _State()


def _log(**event: Any) -> None:
    with (FOLDER / f"{os.getpid()}.events").open("a", encoding="utf-8") as file:
        file.write(json.dumps(event) + "\n")


def _quote(place: str) -> str:
    file, _, line = place.rpartition(":")
    shown = os.path.relpath(file) if file.startswith(f"{os.getcwd()}/") else file  # noqa: PTH109
    return f"{shown}:{line}: {linecache.getline(file, int(line)).strip()}".rstrip(": ")


def _lines(outcome: Outcome) -> list[str]:
    chosen = (in_kernel if is_library(own[0]) else own for own, in_kernel in outcome.sites)
    return [_quote(place) for place in dict.fromkeys(f"{f}:{n}" for f, n in chosen if n)]


def _raise(kernel: str, outcome: Outcome) -> None:
    lines, place = _lines(outcome), caller()
    headline = _HEADLINES[outcome.status] + (f" in {kernel}" if kernel else "")
    text = [headline, *lines, *re.split(r"(?<=\.) (?=PTX ISA)", outcome.message)]
    if place and kernel:
        text.append(f"launched at {_quote(place)}")
    error: Exception = KernelError("\n  ".join(text))
    if outcome.status == "unemulated":
        error = NotEmulatedError(str(error))
        error.is_of_launch = bool(kernel)
    _log(
        status=outcome.status,
        kernel=kernel,
        lines=lines,
        message=outcome.message,
        text=str(error),
        test=STATE.test,
    )
    STATE.has_lost_results |= outcome.status in ("fault", "deadlock", "unemulated")
    if STATE.errors is not None:
        STATE.errors.append(error)
    # A capture goes on to the later launches.
    if not SETTINGS["captures"] or not kernel:
        raise error


def install() -> None:
    """Tells tilefuzz of the errors that the user's program did not catch."""
    in_thread = threading.excepthook

    def note_in_thread(arguments: Any) -> None:
        if isinstance(error := arguments.exc_value, _DeviceAssertionError):
            text = "\n  ".join(str(error).splitlines())
            _log(status="uncaught", kernel="", message=str(error), text=text)
        in_thread(arguments)

    def note_ending() -> None:
        if is_unemulated(getattr(sys, "last_value", None)):
            _log(status="gave up", kernel="")

    threading.excepthook = note_in_thread
    atexit.register(note_ending)


def refuse(feature: str) -> NoReturn:
    _raise("", Outcome("unemulated", feature))
    raise AssertionError("unreachable")


def conclude(kernel: str, outcome: Outcome, has_host_tensors: bool = False) -> None:
    if outcome.printed:
        # A GPU's driver writes to the descriptor too, whatever `sys.stdout` has become.
        sys.stdout.flush()
        with open(1, "w", encoding="utf-8", closefd=False) as stdout:
            stdout.write(outcome.printed)
    if outcome.status in _HEADLINES:
        _raise(kernel, outcome)
        return
    _log(status=outcome.status, kernel=kernel, has_host_tensors=has_host_tensors)
    if outcome.status == "assertion":
        # A GPU does not hide this, and a test may expect it.
        print(outcome.message, file=sys.stderr)
        raise _DeviceAssertionError(f"CUDA error: device-side assert triggered\n{outcome.message}")
