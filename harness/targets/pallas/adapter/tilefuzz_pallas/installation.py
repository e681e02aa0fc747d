"""Imports JAX so that many workers can share a machine, and says what this JAX lacks."""

from __future__ import annotations

import hashlib
import importlib
import importlib.metadata
import os
import re
import sys
import warnings
from pathlib import Path
from typing import Any

from tilefuzz_worker.protocol import AdapterError
from tilefuzz_worker.secrets import publishable

#: Earlier releases lower fewer primitives, and are told of a GPU in another way.
_OLDEST = (0, 11)
#: Later releases have no Triton back end.
INSTALL = "pip install 'jax[cuda13]==0.12.1'"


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
    try:
        importlib.import_module("jax.experimental.pallas.triton")
        importlib.import_module("jax._src.pallas.triton.lowering")
    except ImportError as error:
        raise AdapterError(
            f"JAX {jax.__version__} has no Triton back end for Pallas ({error}); "
            f"the last with one is installed by {INSTALL}"
        ) from error
    if jax.__version_info__ < _OLDEST:
        raise AdapterError(f"JAX {jax.__version__} is too old for this target; try {INSTALL}")
    return jax


def _publishable_flag(flag: str) -> str:
    name, equals, value = flag.partition("=")
    if name.startswith("--xla_") and name[2:].isidentifier():
        return name + equals + publishable("", value)
    return publishable("", flag)


def identify(jax: Any) -> dict[str, str]:
    """The lowering is Python, which changes with no new version."""
    package = Path(jax.__file__).resolve().parent
    digest = hashlib.sha256()
    for path in sorted(package.glob("_src/pallas/triton/*.py")):
        digest.update(path.read_bytes())
    identity = {
        "jaxlib": importlib.import_module("jaxlib.version").__version__,
        "cuda_plugin": " ".join(
            each.version
            for each in importlib.metadata.distributions()
            if re.fullmatch(r"jax.cuda\d+.pjrt", each.metadata["Name"] or "")
        ),
        "python_sources": digest.hexdigest()[:40],
        "import_path": str(package),
        "XLA_FLAGS": " ".join(map(_publishable_flag, os.environ.get("XLA_FLAGS", "").split())),
    }
    return {key: value for key, value in identity.items() if value}
