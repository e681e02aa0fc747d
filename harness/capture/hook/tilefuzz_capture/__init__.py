"""Installs the hook for a library when, and only if, the user's program imports that library."""

from __future__ import annotations

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

#: From a library to the module whose `install()` is called once the library is imported.
HOOKS = {
    "jax.experimental.pallas": "tilefuzz_capture.pallas_hook",
    "triton": "tilefuzz_capture.triton_hook",
}


def _install(library: str) -> None:
    from .record import report_problem

    try:
        importlib.import_module(HOOKS[library]).install()
    except Exception as error:
        report_problem(library, f"capture does not support this release ({error!r})")


class _Watcher:
    """Lets the other finders find a library, and follows its loader with the hook."""

    def find_spec(
        self, name: str, path: list[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in HOOKS:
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
    for library in HOOKS.keys() & sys.modules.keys():
        _install(library)
    sys.meta_path.insert(0, _Watcher())  # type: ignore[arg-type]
