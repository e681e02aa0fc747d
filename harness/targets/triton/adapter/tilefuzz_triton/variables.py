"""The environment variables that bear on a compile, in a form that a public report may hold."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import Any, Iterator

from tilefuzz_worker.secrets import publishable

#: The groups in `triton.knobs` for what the adapter never does: caching, tuning, launching.
_IDLE_KNOBS = ("amd", "autotuning", "build", "cache", "proton", "redis")
#: The adapter has folders of its own for the first two, and loads and disassembles nothing.
_IDLE_NAMES = re.compile(r"TRITON_(HOME|CACHE_DIR|(LIBCUDA|CUOBJDUMP|NVDISASM)_PATH)")
#: Where a release reads a variable without a knob.
_SOURCES = (
    "compiler.py",
    "compiler/**/*.py",
    "language/*.py",
    "backends/nvidia/compiler.py",
    "common/backend.py",
    "runtime/jit.py",
    "knobs.py",
)
_READ = re.compile(r"""(?:environ(?:\.get\(|\[)|getenv\(|env_[a-z_]+\()\s*["']([A-Z]\w+)["']""")


def _knob_names(triton: Any) -> Iterator[tuple[str, bool]]:
    """Each with whether it is idle."""
    for group, knobs in getattr(getattr(triton, "knobs", None), "__dict__", {}).items():
        if not isinstance(knobs, type):
            for knob in getattr(knobs, "knob_descriptors", {}).values():
                yield knob.key, group in _IDLE_KNOBS


def _known_names(triton: Any, library: Any) -> set[str]:
    package = Path(triton.__file__).parent
    names = set(getattr(library, "get_cache_invalidating_env_vars", dict)())
    for pattern in _SOURCES:
        for path in package.glob(pattern):
            names.update(_READ.findall(path.read_text(encoding="utf-8")))
    is_idle = dict(_knob_names(triton))
    names.update(is_idle)
    return {name for name in names if not is_idle.get(name) and not _IDLE_NAMES.fullmatch(name)}


def read_variables(triton: Any, library: Any) -> dict[str, str]:
    """Those that are set and that this Triton reads, as it says itself or as its sources show."""
    names = sorted(_known_names(triton, library) & os.environ.keys())
    return {name: os.environ[name] for name in names}


def recorded(variables: dict[str, str]) -> dict[str, str]:
    return {name: publishable(name, value) for name, value in variables.items() if value}


def launch_options(triton: Any) -> dict[str, Any]:
    """Those that the JIT takes from the environment, and that `triton.compile` does not."""
    knobs = getattr(triton, "knobs", None)
    options = {
        "debug": knobs.runtime.debug if knobs else os.environ.get("TRITON_DEBUG") == "1",
        "instrumentation_mode": knobs and getattr(knobs.compilation, "instrumentation_mode", ""),
    }
    return {name: value for name, value in options.items() if value}
