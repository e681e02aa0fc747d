"""Hands over Triton's passes one at a time, to be named, watched or left out.

Triton fills a pass manager with calls such as `passes.ttgpuir.add_coalesce(pm)` and then runs it
in one go, so nothing says which pass died or hung. Here each such call is recorded instead, and
`pm.run` replays them, each in a pass manager of its own. The passes, their options and their order
stay those of the Triton under test.
"""

from __future__ import annotations

import re
import types
from functools import partial
from typing import Any, Callable, Iterator, NamedTuple, Protocol

#: The steps after MLIR, which are functions of the library.
_LLVM_STEPS = ("to_module", "link_extern_libs", "optimize_module", "translate_to_asm")
#: The passes of `ttir` and `ttgir` that correct code needs. Any other counts as an optimisation,
#: so that a fork's own passes can be blamed too.
_REQUIRED = re.compile(
    r"inliner|^rewrite_|^convert_|^to_|(^|_)lower|fence|^check_|sanitizer|plan_cta"
    r"|assign_cga_layouts|f32_dot_tc|descriptor_encoding|remove_tmem_tokens"
)
#: Optimisations that no later pass relies on, by stage. A campaign leaves out any set of them.
INDEPENDENT = {
    "combine": "ttir",
    "reorder_broadcast": "ttir",
    "coalesce": "ttgir",
    "optimize_thread_locality": "ttgir",
    "optimize_dot_operands": "ttgir",
    "loop_aware_cse": "ttgir",
    "triton_licm": "ttgir",
    "optimize_accumulator_init": "ttgir",
    "promote_lhs_to_tmem": "ttgir",
    "prefetch": "ttgir",
    "optimize_tmem_layouts": "ttgir",
    "interleave_tmem": "ttgir",
    "reorder_instructions": "ttgir",
    "sccp": "ttgir",
}
#: What optional passes are for, by patterns that a fork's passes may meet too. The first counts.
_ROLES = {
    "clean-up": re.compile(r"canonicalize|cse|dce|sccp|inline"),
    "back-end": re.compile(r"^optimize_module$"),
    # Whatever their names say of layouts, these touch only tensor memory or `cp.async`.
    "specific": re.compile(r"tmem|async_copy"),
    "layout": re.compile(r"coalesce|layout"),
    "pipeliner": re.compile(r"pipeline|assign_latencies|schedule_loops"),
}


class Step(NamedTuple):
    name: str
    #: What it reads, and changes in place.
    module: Any
    run: Callable[[], Any]
    #: For a pass of MLIR, a pass manager that holds it alone.
    manager: Any = None


class Runner(Protocol):
    def run_step(self, step: Step) -> Any:
        """Gives what the step gives."""

    def enter_passes(self) -> None:
        """The passes of one manager run next."""

    def leave_passes(self) -> None:
        """Triton's own Python runs next."""


def is_optional(stage: str, name: str) -> bool:
    if stage in ("ttir", "ttgir"):
        return not _REQUIRED.search(name)
    return name == "optimize_module"


def role_of(stage: str, name: str) -> str:
    if stage == "frontend":
        return "front-end"
    return next((role for role, names in _ROLES.items() if names.search(name)), "specific")


def _submodules(module: Any) -> Iterator[Any]:
    yield module
    for member in list(vars(module).values()):
        if isinstance(member, types.ModuleType) and member.__name__.startswith(
            module.__name__ + "."
        ):
            yield from _submodules(member)


class _Stepper:
    def __init__(self, manager_type: Any, runner: Runner) -> None:
        self._manager_type = manager_type
        self._run = manager_type.run
        self._runner = runner
        #: By the id of a manager, which each entry keeps alive.
        self._queued: dict[int, tuple[Any, list[tuple[str, Callable[[Any], None]]]]] = {}

    def recording(self, pass_name: str, add: Any) -> Any:
        def record(*args: Any, **kwargs: Any) -> Any:
            if not args or not isinstance(args[0], self._manager_type):
                return add(*args, **kwargs)
            _, steps = self._queued.setdefault(id(args[0]), (args[0], []))
            steps.append((pass_name, lambda single: add(single, *args[1:], **kwargs)))
            return None

        return record

    def run(self, manager: Any, module: Any, *args: Any, **kwargs: Any) -> None:
        _, steps = self._queued.pop(id(manager), (manager, []))
        self._runner.enter_passes()
        for name, add_to in steps:
            single = self._manager_type(module.context)
            single.enable_debug()
            add_to(single)
            run = partial(self._run, single, module, *args, **kwargs)
            self._runner.run_step(Step(name, module, run, single))
        self._runner.leave_passes()


def _handing_over(name: str, function: Any, runner: Runner) -> Any:
    def hand_over(module: Any, *args: Any, **kwargs: Any) -> Any:
        return runner.run_step(Step(name, module, partial(function, module, *args, **kwargs)))

    return hand_over


def intercept_passes(library: Any, runner: Runner) -> dict[str, list[str]]:
    """`library` is the compiled module that holds `ir`. Gives the functions that add each pass."""
    manager_type = library.ir.pass_manager
    stepper = _Stepper(manager_type, runner)
    functions: dict[str, list[str]] = {}
    # Before 3.0, the functions that add passes are methods of the manager.
    for owner in (manager_type, *_submodules(library)):
        path = owner.__name__
        if owner is manager_type:
            path = f"{library.ir.__name__}.pass_manager"
        for name in list(vars(owner)):
            pass_name = re.sub(r"^add_|_pass$", "", name)
            if name.startswith("add_"):
                setattr(owner, name, stepper.recording(pass_name, getattr(owner, name)))
            elif name in _LLVM_STEPS:
                setattr(owner, name, _handing_over(name, getattr(owner, name), runner))
            else:
                continue
            functions.setdefault(pass_name, []).append(f"{path}.{name}")
    manager_type.run = lambda *args, **kwargs: stepper.run(*args, **kwargs)
    return functions
