"""Imports JAX so that many workers can share a machine, and says what this JAX lacks."""

from __future__ import annotations

import hashlib
import importlib
import os
import sys
import warnings
from pathlib import Path
from typing import Any

from tilefuzz_triton.protocol import AdapterError

#: What the printed kernels use of `jax.experimental.pallas.triton`.
_NEEDED = ("CompilerParams", "load", "store", "atomic_add", "max_contiguous")


def _configure(on_gpu: bool) -> None:
    os.environ.update(
        JAX_PLATFORMS="cuda,cpu" if on_gpu else "cpu",
        JAX_ENABLE_COMPILATION_CACHE="false",
        JAX_TRACEBACK_FILTERING="off",
        # Each worker would otherwise take three quarters of the GPU's memory.
        XLA_PYTHON_CLIENT_PREALLOCATE="false",
        # NumPy would start a thread for each core.
        OPENBLAS_NUM_THREADS="1",
    )
    warnings.filterwarnings("ignore", "The Pallas Triton backend is deprecated")


def import_jax(on_gpu: bool) -> Any:
    _configure(on_gpu)
    try:
        jax = importlib.import_module("jax")
    except (ImportError, RuntimeError) as error:
        raise AdapterError(
            f"{sys.executable} cannot import JAX ({error}); install it there, "
            "or name another Python with --target pallas:PYTHON"
        ) from error
    advice = "use one that has, such as JAX 0.11"
    try:
        backend = importlib.import_module("jax.experimental.pallas.triton")
        importlib.import_module("jax._src.pallas.triton.lowering")
    except ImportError as error:
        raise AdapterError(
            f"JAX {jax.__version__} has no Triton back end for Pallas ({error}); {advice}"
        ) from error
    missing = [name for name in _NEEDED if not hasattr(backend, name)]
    if missing:
        raise AdapterError(
            f"JAX {jax.__version__} has no {', '.join(missing)} in its Triton back end for Pallas; "
            + advice
        )
    return jax


def identify(jax: Any) -> dict[str, str]:
    """The lowering is Python, which changes with no new version."""
    package = Path(jax.__file__).resolve().parent
    digest = hashlib.sha256()
    for path in sorted(package.glob("_src/pallas/triton/*.py")):
        digest.update(path.read_bytes())
    identity = {
        "jaxlib": importlib.import_module("jaxlib.version").__version__,
        "python_sources": digest.hexdigest()[:40],
        "import_path": str(package),
        "XLA_FLAGS": os.environ.get("XLA_FLAGS", ""),
    }
    return {key: value for key, value in identity.items() if value}
