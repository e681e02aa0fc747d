"""A digest that changes whenever what this worker does to a program may have changed."""

from __future__ import annotations

import hashlib
import os
import sys
import time
from pathlib import Path
from typing import Iterator

#: A file that changed since may have been read before. The margin covers the interpreter's start,
#: and file systems with coarse clocks.
_SETTLED = time.time() - 3
#: The first is derived, and no compile reads the second.
_IDLE_FOLDERS = ("__pycache__", "include")


def _package_files(package: Path) -> Iterator[str]:
    for folder, folders, names in os.walk(package, followlinks=True):
        folders[:] = [name for name in folders if name not in _IDLE_FOLDERS]
        yield from (f"{folder}/{name}" for name in names)


def _loaded_files() -> Iterator[str]:
    for module in list(sys.modules.values()):
        yield str(getattr(module, "__dict__", {}).get("__file__"))
    for mapping in os.fsdecode(Path("/proc/self/maps").read_bytes()).splitlines():
        yield "".join(mapping.partition("/")[1:])


def stamp(package: Path, ptxas: str, variables: dict[str, str]) -> str:
    """Empty while a file is too new to tell. A variable may name a file, such as libdevice."""
    digest = hashlib.sha256(ascii(variables).encode())
    for path in sorted({*_package_files(package), *_loaded_files(), ptxas, *variables.values()}):
        try:
            status = os.stat(path)  # noqa: PTH116
        except OSError:
            continue
        if status.st_ctime > _SETTLED:
            return ""
        state = (path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        digest.update(ascii(state).encode())
    return digest.hexdigest()
