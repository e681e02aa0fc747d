"""Imports Triton so that it needs no torch, starts quickly and leaves the user's files alone."""

from __future__ import annotations

import contextlib
import importlib
import importlib.util
import os
import sys
import types
from pathlib import Path
from typing import Any

from tilefuzz_worker.protocol import AdapterError

# These hash Triton's whole library, which takes longer than the import, for the keys of a cache
# that the adapter empties after every compile.
_CACHE_KEY_FUNCTIONS = ("triton_key", "version_key", "compute_core_version_key")
_WARM_HEAP = "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=0x1000000"


class _Anything(type):
    """A class whose every attribute is such a class, to be named, subclassed or compared with."""

    def __getattr__(cls, name: str) -> type:
        if name.startswith("__"):
            raise AttributeError(name)
        return _Anything(name, (), {})


class _StandIn(types.ModuleType):
    #: Triton reads `torch.version.hip` to choose between CUDA and ROCm.
    version = types.SimpleNamespace(hip=None)

    def __getattr__(self, name: str) -> Any:
        return getattr(_Anything(self.__name__, (), {}), name)


def _provide_stand_ins() -> None:
    """Some releases import packages that no compile uses."""
    # It only builds launchers, and takes as long to import as all of Triton.
    sys.modules.setdefault("setuptools", _StandIn("setuptools"))
    # Releases before 3.0, which have no `backends`, need these too.
    spec = importlib.util.find_spec("triton")
    if spec and spec.origin and not Path(spec.origin).with_name("backends").exists():
        for name in ("torch", "numpy"):
            if importlib.util.find_spec(name) is None:
                sys.modules[name] = _StandIn(name)


def set_home(home: Path) -> None:
    """Triton keeps its files under `home`."""
    os.environ["TRITON_HOME"] = str(home)
    os.environ["TRITON_CACHE_DIR"] = str(home / "cache")


def import_triton(home: Path) -> Any:
    # Dumps and overrides stay where the user looks for them.
    for kind in ("DUMP", "OVERRIDE"):
        if f"TRITON_KERNEL_{kind}" in os.environ:
            users = Path(os.environ.get("TRITON_HOME", "~")).expanduser() / ".triton"
            os.environ.setdefault(f"TRITON_{kind}_DIR", str(users / kind.lower()))
    # A shared cache would get every kernel, and its errors would put its address in the log.
    os.environ.pop("TRITON_CACHE_MANAGER", None)
    set_home(home)
    # Under the interpreter, `triton.jit` makes nothing that can be compiled.
    os.environ.pop("TRITON_INTERPRET", None)
    # Spares ptxas most of its page faults. This process has its heap already.
    os.environ.setdefault("GLIBC_TUNABLES", _WARM_HEAP)
    _provide_stand_ins()
    try:
        triton = importlib.import_module("triton")
        importlib.import_module("triton.compiler")
    except ImportError as error:
        raise AdapterError(
            f"{sys.executable} cannot import Triton ({error}); install it there, "
            "or name another Python with --target triton:PYTHON",
            cause="no-compiler",
        ) from error
    # Each fork's first compile would import it. If that fails, the compile says so.
    with contextlib.suppress(Exception):
        importlib.import_module("triton.experimental.gluon.language")
    for module in [sys.modules[name] for name in sys.modules if name.startswith("triton.")]:
        for name in vars(module).keys() & _CACHE_KEY_FUNCTIONS:
            setattr(module, name, lambda: "uncached")
    return triton
