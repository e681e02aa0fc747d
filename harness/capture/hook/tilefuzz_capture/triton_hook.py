"""Saves each distinct launch of a Triton kernel.

A `triton.jit` function is saved before Triton compiles it, so that a failure there has its inputs.
Gluon's kernels, Inductor's, and any other that is compiled first, are saved at their launcher.
"""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import re
import sys
import threading
from typing import Any, Callable, Iterator

from tilefuzz_gpu.reports import STATE
from tilefuzz_hook.spool import report_problem
from tilefuzz_hook.triton_launch import LEADING_ARGUMENTS, Argument, arguments, by_name, caller

from . import tensors
from .footprint import find_windows
from .record import Launch, Pointer, Scalar, cause_of, is_new, is_wanted, saving
from .triton_front_end import Specialized, specialize
from .triton_identity import is_distinct, label
from .triton_script import compile_script

#: Those of Triton's options that a case keeps, beyond those of its launch.
_KEPT_OPTIONS = ("maxnreg", "enable_fp_fusion", "enable_reflect_ftz", "debug")
#: Those that it does not, and which are false or empty unless the user set them.
_LOST_OPTIONS = ("launch_cooperative_grid", "launch_pdl", "ptx_options")
#: The dtypes that Triton's IR does not tell from others.
_HIDDEN_DTYPES = {"u1": "i1", "i1": "i1", "u8": "u8", "u16": "u16", "u32": "u32", "u64": "u64"}


class _Nesting(threading.local):
    """What an outer hook has seen to, so that the inner ones need not."""

    has_compile = has_launch = False


_outer = _Nesting()


class _OnRecordError(Exception):
    """The compiler failed, and a record says so. The user's own call is about to fail alike."""


@contextlib.contextmanager
def _seen_to(*, launch: bool) -> Iterator[None]:
    before = _outer.has_compile, _outer.has_launch
    _outer.has_compile, _outer.has_launch = True, launch
    try:
        yield
    finally:
        _outer.has_compile, _outer.has_launch = before


def _bare(name: str, target: Any, options: dict[str, Any], text: str) -> Launch:
    """A compile, with no IR yet."""
    if target.backend != "cuda":
        raise NotImplementedError("only kernels for NVIDIA GPUs are captured")
    return Launch(
        name=name,
        ir="",
        grid=(1,),
        warps=options["num_warps"],
        stages=options["num_stages"],
        ctas=options["num_ctas"],
        arch=target.arch,
        caller=caller(),
        label=text,
        options={key: options[key] for key in _KEPT_OPTIONS if key in options},
        notes=[f"the case does not keep {key}" for key in _LOST_OPTIONS if options.get(key)],
        only_compiles=True,
    )


def _attempt(launch: Launch, work: Callable[[], Any]) -> Any:
    try:
        with saving(launch), _seen_to(launch=False):
            return work()
    except Exception as error:
        raise _OnRecordError from error


def _through_front_end(specialized: Specialized, text: str) -> Launch:
    """Gluon's front end gives no IR that stands alone, so its script stands for it."""
    launch = _bare(specialized.source.fn.__name__, specialized.target, specialized.options, text)
    # Without a script, a failure is still on record.
    with contextlib.suppress(Exception):
        launch.script = compile_script(specialized)
    if specialized.is_gluon():
        return launch
    return dataclasses.replace(launch, ir=_attempt(launch, specialized.ttir), script="")


def _without_descriptors(given: list[Argument]) -> Iterator[Argument]:
    for name, kind, value in given:
        if kind.startswith("tensordesc"):
            yield Argument(name, "*" + kind.partition("<")[2].partition("[")[0], value.base)
            yield from (Argument(f"{name}_shape{i}", "i32", n) for i, n in enumerate(value.shape))
            yield from (
                Argument(f"{name}_stride{i}", "i64", n) for i, n in enumerate(value.strides)
            )
        else:
            yield Argument(name, kind, value)


def _with_inputs(
    bare: Launch, grid: Any, given: list[Argument], compiled: Callable[[], Any]
) -> Launch:
    flat = list(_without_descriptors(given))
    views = [tensors.View.of(value) for _, kind, value in flat if kind.startswith("*")]
    is_huge = any(view.is_huge() for view in views)
    pointers, storages = tensors.snapshot(
        views, find_windows(compiled(), grid, given) if is_huge else {}
    )
    passed: list[Pointer | Scalar] = []
    for name, kind, value in flat:
        if kind.startswith("*"):
            dtype = _HIDDEN_DTYPES.get(kind.lstrip("*k"), "")
            passed.append(dataclasses.replace(pointers.pop(0), name=name, dtype=dtype))
        else:
            passed.append(Scalar(name, value))
    return dataclasses.replace(
        bare,
        grid=grid,
        arguments=passed,
        storages=storages,
        is_stale=STATE.has_lost_results,
        only_compiles=False,
    )


@contextlib.contextmanager
def _watching(name: str, describe: Callable[[], Launch | None]) -> Iterator[None]:
    """Saves what `describe` gives. Whatever goes wrong with that, the user's program goes on."""
    launch = None
    try:
        if is_wanted(name) and tensors.is_recording_graph():
            report_problem(name, "launches inside a CUDA graph were not saved")
        elif is_wanted(name):
            launch = describe()
    except _OnRecordError:
        pass
    except Exception as error:
        report_problem(name, f"not saved: {cause_of(error)}")
    if launch is None:
        yield
        return
    STATE.errors = []
    with saving(launch, STATE.errors):
        yield
        # A fault or a hang is then laid at this launch's door.
        if not launch.only_compiles:
            tensors.wait_for_gpu()


def _watch_jit(run: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(run)
    def watched(kernel: Any, *args: Any, grid: Any, warmup: bool, **kwargs: Any) -> Any:
        is_gluon = getattr(kernel, "is_gluon", bool)()
        # `triton.compile` and the launcher see all there is to see of these.
        if warmup or is_gluon:
            return run(kernel, *args, grid=grid, warmup=warmup, **kwargs)

        def describe() -> Launch | None:
            own = {name: kwargs[name] for name in kwargs.keys() & kernel.arg_names}
            options = dict(sorted(item for item in kwargs.items() if item[0] not in own))
            bound = kernel.signature.bind(*args, **own)
            bound.apply_defaults()
            values = dict(bound.arguments)
            extents = tuple(grid(values) if callable(grid) else grid)
            if 0 in extents or not is_distinct(
                kernel.__name__,
                (kernel.cache_key, options, [each.do_not_specialize for each in kernel.params]),
                [values[each.name] for each in kernel.params if each.is_constexpr],
                [values[each.name] for each in kernel.params if not each.is_constexpr],
                extents,
            ):
                return None
            specialized = specialize(run, kernel, args, kwargs)
            bare = _through_front_end(specialized, label({**values, **options}, extents))
            return _with_inputs(
                bare,
                extents,
                list(arguments(specialized.source, values)),
                lambda: _attempt(
                    bare, lambda: run(kernel, *args, grid=grid, warmup=True, **kwargs)
                ),
            )

        with _watching(kernel.__name__, describe), _seen_to(launch=True):
            return run(kernel, *args, grid=grid, warmup=False, **kwargs)

    return watched


def _watch_compile(compile_: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(compile_)
    def watched(src: Any, target: Any = None, options: Any = None, **kwargs: Any) -> Any:
        if _outer.has_compile or not hasattr(src, "fn"):
            return compile_(src, target, options, **kwargs)

        def describe() -> Launch | None:
            triton = sys.modules["triton"]
            chosen = target or triton.runtime.driver.active.get_current_target()
            parsed = vars(triton.compiler.make_backend(chosen).parse_options(dict(options or {})))
            if not is_new(repr((src.hash(), sorted(parsed.items())))):
                return None
            text = label({"constants": tuple(src.constants.values())}, ())
            return _through_front_end(Specialized(src, chosen, parsed), text)

        with _watching(src.fn.__name__, describe):
            return compile_(src, target, options, **kwargs)

    return watched


def _describe_compiled(compiled: Any, grid: tuple[int, ...], args: Any) -> Launch | None:
    source, options = compiled.src, compiled.metadata._asdict()
    values = by_name(source, args)
    given = list(arguments(source, values))
    if 0 in grid or not is_distinct(
        compiled.name, compiled.hash, (), [a.value for a in given], grid
    ):
        return None
    text = label({**values, "num_warps": options["num_warps"]}, grid)
    bare = _bare(compiled.name, options["target"], options, text)
    if "ttir" not in compiled.asm:
        bare.ir = compiled.asm["ttgir"]
    elif "source" in compiled.asm or not hasattr(source, "fn"):
        bare.ir = compiled.asm.get("source") or compiled.asm["ttir"]
    else:
        bare.ir = Specialized(source, options["target"], options).ttir()
    # The metadata counts the warps that specialisation adds.
    if stated := re.search(r'\.num-warps" = (\d+)', compiled.asm["ttgir"]):
        bare.warps = int(stated[1])
    return _with_inputs(bare, grid, given, lambda: compiled)


class _WatchedLauncher:
    def __init__(self, compiled: Any, launcher: Any) -> None:
        self._compiled, self._launcher = compiled, launcher

    def __getattr__(self, name: str) -> Any:
        return getattr(self._launcher, name)

    def __call__(self, *args: Any) -> Any:
        if _outer.has_launch:
            return self._launcher(*args)
        compiled, own = self._compiled, args[LEADING_ARGUMENTS:]
        with _watching(compiled.name, lambda: _describe_compiled(compiled, args[:3], own)):
            return self._launcher(*args)


def _watch_loading(load: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(load)
    def watched(compiled: Any) -> None:
        load(compiled)
        field = "_run" if "_run" in vars(compiled) else "run"
        if not isinstance(vars(compiled)[field], _WatchedLauncher):
            vars(compiled)[field] = _WatchedLauncher(compiled, vars(compiled)[field])

    return watched


def install() -> None:
    triton: Any = sys.modules["triton"]
    triton.JITFunction.run = _watch_jit(triton.JITFunction.run)
    triton.compile = triton.compiler.compile = _watch_compile(triton.compile)
    compiled = triton.compiler.CompiledKernel
    compiled._init_handles = _watch_loading(compiled._init_handles)
