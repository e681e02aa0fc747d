"""Parses and verifies IR with Triton's own parser, and prints it again."""

from __future__ import annotations

import importlib
from pathlib import Path

_WARP_SIZE = 32


def reprint(path: Path, arch: int, generic: bool) -> str:
    """Raises if the IR is not valid. MLIR then has its diagnostic on stderr."""
    ir = importlib.import_module("triton._C.libtriton").ir
    target = importlib.import_module("triton.backends.compiler").GPUTarget("cuda", arch, _WARP_SIZE)
    context = ir.context()
    ir.load_dialects(context)
    importlib.import_module("triton.compiler.compiler").make_backend(target).load_dialects(context)
    module = ir.parse_mlir_module(str(path), context)
    module.context = context
    if generic:
        # The bindings have no switch for the generic form, but MLIR prints it for a module that
        # does not verify, as one with an attribute of no dialect does not.
        module.set_attr("generic", ir.builder(context).get_int32_attr(1))
    return str(module.str())
