"""Runs Triton's front end, and nothing after it, on what the JIT would compile."""

from __future__ import annotations

import collections
import inspect
import sys
from dataclasses import dataclass
from typing import Any, Callable


@dataclass
class Specialized(Exception):  # noqa: N818
    """The arguments of `triton.compile`. It is raised in place of that call."""

    source: Any
    target: Any
    options: dict[str, Any]

    def is_gluon(self) -> bool:
        return bool(getattr(self.source.fn, "is_gluon", bool)())

    def ttir(self) -> str:
        compiler = sys.modules["triton.compiler.compiler"]
        backend = compiler.make_backend(self.target)
        options = backend.parse_options(dict(self.options))
        context = compiler.ir.context()
        compiler.ir.load_dialects(context)
        backend.load_dialects(context)
        module = _call_with(
            self.source.make_ir,
            target=self.target,
            options=options,
            context=context,
            codegen_fns=_call_with(backend.get_codegen_implementation, options=options),
            module_map=getattr(backend, "get_module_map", dict)(),
        )
        return str(module)


def _call_with(function: Callable[..., Any], **offered: Any) -> Any:
    """Passes those of `offered` that this release's `function` takes."""
    return function(**{name: offered[name] for name in inspect.signature(function).parameters})


def _stop(source: Any, target: Any, options: dict[str, Any], **_: Any) -> None:
    raise Specialized(source, target, options)


def specialize(
    run: Callable[..., Any], kernel: Any, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Specialized:
    """Each release has its own rules, so this lets `run` apply them, to a twin with no cache."""
    twin: Any = object.__new__(
        type(
            type(kernel).__name__,
            (type(kernel),),
            {"compile": property(lambda self: _stop, lambda self, value: None)},
        )
    )
    # The user's hooks must see only the real launch.
    vars(twin).update(vars(kernel), pre_run_hooks=[], _call_hook=lambda *_, **__: None)
    if hasattr(kernel, "device_caches"):
        twin.device_caches = collections.defaultdict(twin.create_binder)
    else:
        twin.cache = collections.defaultdict(dict)
    try:
        run(twin, *args, grid=None, warmup=True, **kwargs)
    except Specialized as specialized:
        return specialized.with_traceback(None)
    raise RuntimeError("the compile is asynchronous")
