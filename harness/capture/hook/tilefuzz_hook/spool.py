"""The folder through which the hooks and tilefuzz talk.

Many processes and threads share it, and any may die at any time. So a file appears whole or not at
all.
"""

from __future__ import annotations

import hashlib
import json
import os
import sys
import threading
from pathlib import Path
from typing import Any

# Read once, since a test may clear the environment.
FOLDER = Path(os.environ["TILEFUZZ_SPOOL"])
#: harness/capture/Watch.cpp writes these.
SETTINGS: dict[str, Any] = json.loads((FOLDER / "settings").read_text(encoding="utf-8"))


def digest(data: str | bytes | memoryview) -> str:
    if isinstance(data, str):
        data = data.encode(errors="backslashreplace")
    return hashlib.sha256(data).hexdigest()[:32]


def own_name() -> str:
    return f"{os.getpid()}-{threading.get_ident()}"


def write(name: str, data: bytes | memoryview) -> None:
    partial = FOLDER / f"{own_name()}.partial"
    try:
        partial.write_bytes(data)
        partial.replace(FOLDER / name)
    finally:
        partial.unlink(missing_ok=True)


def report_problem(subject: str, why: str, kind: str = "problem") -> None:
    """Tells the user, once, of something that went unchecked.

    `kind` is "limit" for a launch of which enough like it were saved, and "choice" for what an
    option of the user's left out.
    """
    text = f"{subject}: {why}"
    try:
        write(f"{digest(text)}.{kind}", text.encode(errors="backslashreplace"))
    except OSError as error:
        print(f"tilefuzz: {text}; and {error}", file=sys.stderr)
