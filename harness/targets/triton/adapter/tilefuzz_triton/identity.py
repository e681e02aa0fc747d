"""What tells one build of Triton from another, cheaply enough to check at every start."""

from __future__ import annotations

import functools
import hashlib
import mmap
import re
import shutil
import subprocess
import zlib
from pathlib import Path

from tilefuzz_worker.protocol import AdapterError

#: The head of the ELF note in which the linker leaves its hash of the library.
_BUILD_ID_NOTE = re.compile(rb"\x04\0\0\0([\x08-\x40])\0\0\0\x03\0\0\0GNU\0")
_NOTES_END = 1 << 16


def library_hash(path: Path) -> str:
    with path.open("rb") as file:
        head = file.read(_NOTES_END)
        note = _BUILD_ID_NOTE.search(head)
        if note:
            return "build-id:" + head[note.end() : note.end() + note.group(1)[0]].hex()
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as contents:
            return f"crc32:{zlib.crc32(contents):08x}"


def _python_hash(package: Path) -> str:
    """The front end and the order of the passes are Python, which changes with no rebuild."""
    digest = hashlib.sha256()
    for pattern in ("compiler.py", "compiler/**/*.py", "language/*.py", "backends/nvidia/*.py"):
        for path in sorted(package.glob(pattern)):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:40]


def _output(*command: str) -> str:
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()
    except (OSError, subprocess.CalledProcessError):
        return ""


def git_commit(package: Path) -> str:
    """From the checkout that holds `python/triton`, or from a wheel named `VERSION+gitCOMMIT`."""
    checkout = package.parent.parent
    if (checkout / ".git").exists():
        return _output("git", "-C", str(checkout), "rev-parse", "HEAD")
    wheels = " ".join(sorted(path.name for path in package.parent.glob("*triton*.dist-info")))
    named = re.search(r"\+git([0-9a-f]+)", wheels)
    return named.group(1) if named else ""


@functools.lru_cache(maxsize=1)
def _version_of(ptxas: str, _changed: int) -> str:
    """A fork asks again only if the file has changed."""
    version = re.search(r"V(\d[\d.]*)", _output(ptxas, "--version"))
    if not version:
        raise AdapterError(f"{ptxas} does not run; name a ptxas with TRITON_PTXAS_PATH")
    return version.group(1)


def identify(package: Path, library: Path, ptxas: str) -> dict[str, str]:
    identity = {
        "library": library_hash(library),
        "python_sources": _python_hash(package),
        "commit": git_commit(package),
        "import_path": str(package),
        "ptxas": ptxas,
        "ptxas_version": _version_of(ptxas, Path(shutil.which(ptxas) or "/").stat().st_ctime_ns),
    }
    return {key: value for key, value in identity.items() if value}
