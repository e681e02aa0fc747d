"""Turns printed Python into a `triton.jit` function, with no file on disk."""

from __future__ import annotations

import linecache
import sys
import types
from typing import Any

#: Fixed, because it ends up in the line tables of the PTX.
_FILE = "/tilefuzz/kernel.py"
_MODULE = "tilefuzz_kernel"


def load_kernel(source: str) -> Any:
    # Triton reads a function's source through `inspect`, which looks here first.
    linecache.cache[_FILE] = (len(source), None, source.splitlines(keepends=True), _FILE)
    module = types.ModuleType(_MODULE)
    module.__file__ = _FILE
    sys.modules[_MODULE] = module
    exec(compile(source, _FILE, "exec", dont_inherit=True), vars(module))
    return module.kernel
