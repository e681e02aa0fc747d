"""Finds a loaded library in memory, and redirects the functions that it imports."""

from __future__ import annotations

import ctypes
import mmap
import struct
from pathlib import Path
from typing import Any

_ELF64_LITTLE_ENDIAN = b"\x7fELF\x02\x01"
_SECTION = struct.Struct("<IIQQQQIIQQ")
_RELOCATION = struct.Struct("<QIIq")
_SYMBOL_BYTES = 24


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


def address_of(library: Path) -> int:
    # The handle is a `link_map`, which begins with the library's address.
    return ctypes.c_size_t.from_address(ctypes.CDLL(str(library))._handle).value


def redirect(library: Path, function: bytes, replacement: Any) -> None:
    """Has the library call a C function in place of another, if it imports that."""
    with library.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as elf:
        slot = _import_slot(elf, function)
    if slot is None:
        return
    address = address_of(library) + slot
    page = ctypes.c_void_p(address - address % mmap.PAGESIZE)
    if ctypes.CDLL(None).mprotect(page, mmap.PAGESIZE, mmap.PROT_READ | mmap.PROT_WRITE) == 0:
        target = ctypes.cast(replacement, ctypes.c_void_p)
        ctypes.c_void_p.from_address(address).value = target.value
