"""Logs the native stack when Triton's library crashes, as `harness/workers/Backtrace.h` does.

MLIR replaces the signal handlers while a pass runs, and leaves its own by `longjmp`, so that the
stack is gone by the time that Python sees an exception. Just before that jump it calls
`sigprocmask` to unblock the signal. The library's import of that function is therefore pointed at
one that prints the stack first, which costs nothing until there is a crash.
"""

from __future__ import annotations

import ctypes
import os
import signal
from pathlib import Path

from .linking import redirect

_HEADING = b"Native stack:\n"
_DEPTH = 64
#: The crash may hold a lock that printing needs. SIGALRM then ends the process.
_PATIENCE_SECONDS = 5
_SIGNALS = (signal.SIGSEGV, signal.SIGABRT, signal.SIGBUS, signal.SIGFPE, signal.SIGILL)

_libc = ctypes.CDLL(None)
_frames = (ctypes.c_void_p * _DEPTH)()


def _print_stack() -> None:
    signal.alarm(_PATIENCE_SECONDS)
    os.write(2, _HEADING)
    _libc.backtrace_symbols_fd(_frames, _libc.backtrace(_frames, _DEPTH), 2)
    signal.alarm(0)


def _die(number: int) -> None:
    _print_stack()
    _libc.signal(number, None)
    os.kill(os.getpid(), number)


def _change_mask(how: int, mask: int, old: int) -> int:
    if how == signal.SIG_UNBLOCK:
        _print_stack()
    return int(_libc.sigprocmask(how, ctypes.c_void_p(mask), ctypes.c_void_p(old)))


_DIE = ctypes.CFUNCTYPE(None, ctypes.c_int)(_die)
_CHANGE_MASK = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int, *[ctypes.c_void_p] * 2)(_change_mask)


def trace_recovered_crashes(library: Path) -> None:
    """Covers the passes of MLIR, in the releases that recover from a crash in one."""
    # The first call loads the unwinder, which a signal handler must not.
    _libc.backtrace(_frames, 1)
    redirect(library, b"sigprocmask", _CHANGE_MASK)


def trace_fatal_crashes(enabled: bool) -> None:
    """Must be off in MLIR's passes: in one of their threads, the handler would await the GIL."""
    for number in _SIGNALS:
        _libc.signal(number, _DIE if enabled else None)
