"""Exits 0 if Triton still fails on kernel.py with the given text. C-Vise's test."""

from __future__ import annotations

import ast
import os
import re
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path


def compile_kernel(printed: str) -> None:
    """`printed` is the unreduced kernel, whose comments give the launch and the types."""
    import triton

    kernel = runpy.run_path("kernel.py")["kernel"]
    notes = dict(re.findall(r"^# (\w+): (.*)", printed, re.MULTILINE))
    signature = {name: notes[name].split(",")[0] for name in kernel.arg_names}
    ones = {name: 1 for name in signature if "equal to 1" in notes[name]}
    hints = {
        (index,): [["tt.divisibility", 16]]
        for index, name in enumerate(signature)
        if "divisible" in notes[name]
    }
    signature.update(dict.fromkeys(ones, "constexpr"))
    launch = re.findall(r"^# grid=.*", printed, re.MULTILINE)[0]
    triton.compile(
        triton.compiler.ASTSource(kernel, signature, ones, hints),
        target=triton.backends.compiler.GPUTarget("cuda", 90, 32),
        options={key: int(count) for key, count in re.findall(r"(num_\w+)=(\d+)", launch)},
    )


def still_fails(folder: Path) -> bool:
    """Only a candidate that is Python reaches the compiler, and counts as a call."""
    try:
        ast.parse(Path("kernel.py").read_text(encoding="utf-8"))
    except (SyntaxError, ValueError):
        return False
    with (folder / "calls").open("a", encoding="utf-8") as calls:
        calls.write("\n")
    with tempfile.TemporaryDirectory() as cache:
        log = subprocess.run(
            [sys.executable, __file__, str(folder), "compile"],
            env={**os.environ, "TRITON_CACHE_DIR": cache},
            capture_output=True,
            check=False,
        ).stderr
    return (folder / "text").read_bytes() in log


if __name__ == "__main__":
    if len(sys.argv) > 2:
        compile_kernel((Path(sys.argv[1]) / "printed.py").read_text(encoding="utf-8"))
    else:
        sys.exit(0 if still_fails(Path(sys.argv[1])) else 1)
