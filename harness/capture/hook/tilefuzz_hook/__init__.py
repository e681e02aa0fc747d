"""Installs the hooks for a library when, and only if, the user's program imports that library."""

from __future__ import annotations

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

from .spool import SETTINGS, report_problem

_EMULATES, _CAPTURES = SETTINGS["emulates"], SETTINGS["captures"]
#: A library, whether it needs a hook, and the module whose `install()` that is.
_ALL_HOOKS = [
    ("torch", _EMULATES, "tilefuzz_gpu.reports"),
    ("torch", _EMULATES, "tilefuzz_gpu.torch_cuda"),
    ("torch", _EMULATES, "tilefuzz_gpu.torch_tensors"),
    ("torch", _EMULATES, "tilefuzz_gpu.torch_library"),
    ("torch._inductor.config", True, "tilefuzz_hook.inductor"),
    ("torch._inductor.graph", _EMULATES, "tilefuzz_gpu.inductor"),
    ("triton", _EMULATES, "tilefuzz_gpu.triton_driver"),
    ("triton", True, "tilefuzz_hook.autotuning"),
    ("triton", _CAPTURES, "tilefuzz_capture.triton_hook"),
    ("jax.experimental.pallas", _CAPTURES, "tilefuzz_capture.pallas_hook"),
    ("pytest", not _CAPTURES, "tilefuzz_gpu.pytest_plugin"),
]
_HOOKS = [(library, module) for library, is_needed, module in _ALL_HOOKS if is_needed]
_LIBRARIES = {library for library, _ in _HOOKS}


def _install(library: str) -> None:
    try:
        for module in (module for each, module in _HOOKS if each == library):
            importlib.import_module(module).install()
    except Exception as error:
        report_problem(library, f"tilefuzz does not support this release ({error!r})")


class _Watcher:
    """Lets the other finders find a library, and follows its loader with the hook."""

    def find_spec(
        self, name: str, path: list[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in _LIBRARIES:
            return None
        others = (each for each in sys.meta_path if not isinstance(each, _Watcher))
        specs = (
            each.find_spec(name, path, target) for each in others if hasattr(each, "find_spec")
        )
        spec = next(filter(None, specs), None)
        if spec is None or spec.loader is None:
            return spec
        execute = spec.loader.exec_module

        def execute_and_install(module: ModuleType) -> None:
            execute(module)
            if module.__name__ == name:
                _install(name)

        spec.loader.exec_module = execute_and_install  # type: ignore[method-assign]
        return spec


def watch_imports() -> None:
    for library in _LIBRARIES & sys.modules.keys():
        _install(library)
    sys.meta_path.insert(0, _Watcher())  # type: ignore[arg-type]
