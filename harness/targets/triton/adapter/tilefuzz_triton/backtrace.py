"""Logs the native stack when Triton's library crashes, as `harness/workers/Backtrace.h` does.

MLIR replaces the signal handlers while a pass runs, and leaves its own by `longjmp`, so that the
stack is gone by the time that Python sees an exception. Just before that jump it calls
`sigprocmask` to unblock the signal. The library's import of that function is therefore pointed at
one that prints the stack first, which costs nothing until there is a crash.
"""

from __future__ import annotations

import ctypes
import mmap
import os
import signal
import struct
from pathlib import Path

_HEADING = b"Native stack:\n"
_DEPTH = 64
#: The crash may hold a lock that printing needs. SIGALRM then ends the process.
_PATIENCE_SECONDS = 5
_SIGNALS = (signal.SIGSEGV, signal.SIGABRT, signal.SIGBUS, signal.SIGFPE, signal.SIGILL)

_ELF64_LITTLE_ENDIAN = b"\x7fELF\x02\x01"
_SECTION = struct.Struct("<IIQQQQIIQQ")
_RELOCATION = struct.Struct("<QIIq")
_SYMBOL_BYTES = 24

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


def _import_slot(elf: mmap.mmap, function: bytes) -> int | None:
    """Where, from its start in memory, a library keeps the address of an imported function."""
    if elf[: len(_ELF64_LITTLE_ENDIAN)] != _ELF64_LITTLE_ENDIAN:
        return None
    table, count, titles = struct.unpack_from("<Q12xHH", elf, 0x28)
    sections = list(_SECTION.iter_unpack(elf[table : table + count * _SECTION.size]))

    def is_named(strings: int, offset: int, name: bytes) -> bool:
        start = sections[strings][4] + offset
        return elf[start : start + len(name) + 1] == name + b"\0"

    for title, _, _, _, start, size, link, *_ in sections:
        if is_named(titles, title, b".rela.plt"):
            symbols, _, strings = sections[link][4:7]
            for slot, _, symbol, _ in _RELOCATION.iter_unpack(elf[start : start + size]):
                (name,) = struct.unpack_from("<I", elf, symbols + symbol * _SYMBOL_BYTES)
                if is_named(strings, name, function):
                    return int(slot)
    return None


def trace_recovered_crashes(library: Path) -> None:
    """Covers the passes of MLIR, in the releases that recover from a crash in one."""
    # The first call loads the unwinder, which a signal handler must not.
    _libc.backtrace(_frames, 1)
    with library.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as elf:
        slot = _import_slot(elf, b"sigprocmask")
    if slot is None:
        return
    # The handle is a `link_map`, which begins with the library's address.
    address = ctypes.c_size_t.from_address(ctypes.CDLL(str(library))._handle).value + slot
    page = ctypes.c_void_p(address - address % mmap.PAGESIZE)
    if _libc.mprotect(page, mmap.PAGESIZE, mmap.PROT_READ | mmap.PROT_WRITE) == 0:
        hook = ctypes.cast(_CHANGE_MASK, ctypes.c_void_p)
        ctypes.c_void_p.from_address(address).value = hook.value


def trace_fatal_crashes(enabled: bool) -> None:
    """Must be off in MLIR's passes: in one of their threads, the handler would await the GIL."""
    for number in _SIGNALS:
        _libc.signal(number, _DIE if enabled else None)
