"""Runs Triton's passes one at a time, and names each before it starts.

Triton fills a pass manager with calls such as `passes.ttgpuir.add_coalesce(pm)` and then runs it
in one go, so nothing says which pass died or hung. Here each such call is recorded instead, and
`pm.run` replays them, each in a pass manager of its own. The passes, their options and their order
stay those of the Triton under test.
"""

from __future__ import annotations

import re
import types
from typing import Any, Callable, Iterator

Report = Callable[[str], None]

#: The steps after MLIR, which are functions of the library.
_LLVM_STEPS = ("to_module", "link_extern_libs", "optimize_module", "translate_to_asm")


def _submodules(module: Any) -> Iterator[Any]:
    yield module
    for member in list(vars(module).values()):
        if isinstance(member, types.ModuleType) and member.__name__.startswith(
            module.__name__ + "."
        ):
            yield from _submodules(member)


class _Stepper:
    def __init__(self, manager_type: Any, report: Report) -> None:
        self._manager_type = manager_type
        self._run = manager_type.run
        self._report = report
        #: By the id of a manager, which each entry keeps alive.
        self._queued: dict[int, tuple[Any, list[tuple[str, Callable[[Any], None]]]]] = {}

    def recording(self, name: str, add: Any) -> Any:
        pass_name = re.sub(r"^add_|_pass$", "", name)

        def record(*args: Any, **kwargs: Any) -> Any:
            if not args or not isinstance(args[0], self._manager_type):
                return add(*args, **kwargs)
            _, steps = self._queued.setdefault(id(args[0]), (args[0], []))
            steps.append((pass_name, lambda single: add(single, *args[1:], **kwargs)))
            return None

        return record

    def run(self, manager: Any, module: Any, *args: Any, **kwargs: Any) -> None:
        _, steps = self._queued.pop(id(manager), (manager, []))
        for name, add_to in steps:
            self._report(name)
            single = self._manager_type(module.context)
            single.enable_debug()
            add_to(single)
            self._run(single, module, *args, **kwargs)
        self._report("")


def _announcing(name: str, step: Any, report: Report) -> Any:
    def announce(*args: Any, **kwargs: Any) -> Any:
        report(name)
        return step(*args, **kwargs)

    return announce


def report_passes(library: Any, report: Report) -> None:
    """`library` is the compiled module that holds `ir`."""
    manager_type = library.ir.pass_manager
    stepper = _Stepper(manager_type, report)
    # Before 3.0, the functions that add passes are methods of the manager.
    for owner in (manager_type, *_submodules(library)):
        for name in list(vars(owner)):
            if name.startswith("add_"):
                setattr(owner, name, stepper.recording(name, getattr(owner, name)))
            elif name in _LLVM_STEPS:
                setattr(owner, name, _announcing(name, getattr(owner, name), report))
    manager_type.run = lambda *args, **kwargs: stepper.run(*args, **kwargs)
