"""Copies a warm worker into a new one, which is a child of the supervisor as any worker is."""

from __future__ import annotations

import ctypes
import os
import signal
import tempfile
from pathlib import Path

#: The number of `clone`, which has no wrapper that returns twice.
_CLONE = {"x86_64": 56, "aarch64": 220}.get(os.uname().machine)
_CLONE_PARENT, _CLONE_CHILD_CLEARTID, _CLONE_CHILD_SETTID = 0x8000, 0x200000, 0x1000000
_PR_GET_TID_ADDRESS = 40
_PAGE = 4096

#: Its calls keep the interpreter's lock.
_libc = ctypes.PyDLL(None, use_errno=True)
_libc.getenv.restype = ctypes.c_void_p


def _thread_id_address() -> ctypes.c_void_p:
    """Where the C library keeps the id of this thread. Null if the kernel does not tell."""
    address = ctypes.c_void_p()
    _libc.prctl(_PR_GET_TID_ADDRESS, ctypes.byref(address), 0, 0, 0)
    return address


def can_fork() -> bool:
    """Another thread might hold a lock, which the copy could never take."""
    threads = list(Path("/proc/self/task").iterdir())
    return bool(_CLONE and len(threads) == 1 and _thread_id_address())


def _overwrite_variable(name: str, value: str) -> None:
    """In place, since `/proc` shows only the memory in which the process got its environment."""
    encoded = os.fsencode(value)
    ctypes.memmove(_libc.getenv(os.fsencode(name)), encoded, len(encoded))
    os.environ[name] = value


def _shift_heap() -> None:
    """As a new process would, for the bugs that depend on the order of addresses."""
    for pages in os.urandom(4):
        _libc.malloc(pages % 32 * _PAGE)


def fork(parent: int, environment: dict[str, str]) -> int | None:
    """As `os.fork`, but the copy is a child of `parent`, and leads a group. None on failure."""
    fits = all(
        len(os.fsencode(os.environ.get(name, ""))) == len(os.fsencode(value))
        for name, value in environment.items()
    )
    if not (fits and os.getppid() == parent and can_fork()):
        return None
    flags = _CLONE_PARENT | _CLONE_CHILD_CLEARTID | _CLONE_CHILD_SETTID | signal.SIGCHLD
    address = _thread_id_address()
    ctypes.pythonapi.PyOS_BeforeFork()
    # Architectures differ in which of the last two arguments is the address.
    pid: int = _libc.syscall(_CLONE, ctypes.c_ulong(flags), None, None, address, address)
    if pid != 0:
        ctypes.pythonapi.PyOS_AfterFork_Parent()
        return pid if pid > 0 else None
    ctypes.pythonapi.PyOS_AfterFork_Child()
    os.setpgid(0, 0)
    for name, value in environment.items():
        _overwrite_variable(name, value)
    tempfile.tempdir = None
    _shift_heap()
    return 0
