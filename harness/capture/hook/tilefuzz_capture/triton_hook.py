"""Saves each distinct launch of a `triton.jit` function, before Triton compiles it."""

from __future__ import annotations

import contextlib
import functools
import os
import sys
import traceback
from pathlib import Path
from typing import Any, Callable, Iterator

from . import tensors, triton_absent_gpu
from .record import (
    FrontEndError,
    Launch,
    Pointer,
    Scalar,
    in_front_end,
    is_new,
    report_problem,
    saving,
)
from .triton_front_end import Specialized, specialize

#: Triton's options that a case cannot hold, with their usual values.
_OTHER_OPTIONS = {"maxnreg": None, "enable_fp_fusion": True, "launch_cooperative_grid": False}
#: The dtypes that Triton's IR does not tell from others.
_HIDDEN_DTYPES = {"u1": "i1", "i1": "i1", "u8": "u8", "u16": "u16", "u32": "u32", "u64": "u64"}


def _caller() -> str:
    """The innermost line that is neither Triton's nor the hook's."""
    ours = {Path(__file__).parent, Path(sys.modules["triton"].__path__[0])}
    for frame, line in traceback.walk_stack(sys._getframe()):
        file = Path(frame.f_code.co_filename)
        if frame.f_globals is not vars(contextlib) and ours.isdisjoint(file.parents):
            return f"{file}:{line}"
    return ""


def _fingerprint(value: Any, views: list[tensors.View]) -> tuple[Any, Any]:
    """What of a run-time argument decides the compiled code, and what else sets a launch apart.

    Contents and floats do neither: they change with every step of a training run.
    """
    if tensors.is_tensor(value):
        views.append(tensors.View.of(value))
        tensor = views[-1].tensor
        return (value.dtype, value.data_ptr() % 16 == 0), (tuple(tensor.shape), tensor.stride())
    if isinstance(value, int):
        return (type(value), value == 1, value % 16 == 0, value.bit_length() > 31), value
    if isinstance(value, float):
        return float, None
    if isinstance(value, tuple):
        parts = [_fingerprint(part, views) for part in value]
        return [code for code, _ in parts], [shape for _, shape in parts]
    if hasattr(value, "block_shape"):
        code, shape = _fingerprint((value.base, *value.shape, *value.strides), views)
        return (code, value.block_shape), shape
    return _constant(value), None


def _constant(value: Any) -> Any:
    return getattr(value, "cache_key", value)


def _is_distinct(kernel: Any, values: dict[str, Any], options: Any, grid: Any) -> bool:
    views: list[tensors.View] = []
    constants = {parameter.name for parameter in kernel.params if parameter.is_constexpr}
    code, shapes = _fingerprint(tuple(v for k, v in values.items() if k not in constants), views)
    settings = [_constant(value) for name, value in values.items() if name in constants]
    variant = repr((kernel.cache_key, code, settings, options))
    key = repr((variant, shapes, tensors.sharing(views), grid))
    return is_new(key, kernel=kernel.__name__, variant=variant)


def _launch(specialized: Specialized, grid: Any, values: dict[str, Any] | None) -> Launch:
    """`values` is None for a compile that launches nothing."""
    kernel, options = specialized.source.fn, specialized.options
    if specialized.target.backend != "cuda" or getattr(kernel, "is_gluon", bool)():
        raise NotImplementedError("only Triton's own language, for NVIDIA GPUs, is captured")
    with in_front_end(kernel.__name__):
        ttir = specialized.ttir()
    launch = Launch(
        name=kernel.__name__,
        ttir=ttir,
        grid=grid,
        warps=options["num_warps"],
        stages=options["num_stages"],
        ctas=options["num_ctas"],
        arch=specialized.target.arch,
        caller=_caller(),
        runs=not triton_absent_gpu.is_standing_in(),
        only_compiles=values is None,
    )
    launch.notes = [
        f"the case does not keep {name}={options[name]}"
        for name, usual in _OTHER_OPTIONS.items()
        if options.get(name, usual) != usual
    ]
    arguments = [] if values is None else list(specialized.arguments(values))
    views = [tensors.View.of(value) for _, kind, value in arguments if kind.startswith("*")]
    pointers, launch.storages = tensors.snapshot(views)
    for name, kind, value in arguments:
        argument: Pointer | Scalar = Scalar(name, value)
        if kind.startswith("*"):
            argument = pointers.pop(0)
            argument.name, argument.dtype = name, _HIDDEN_DTYPES.get(kind.lstrip("*k"), "")
        launch.arguments.append(argument)
    return launch


def _cause_of(error: BaseException) -> str:
    while error.__cause__:
        error = error.__cause__
    # The text of a CompilationError opens with a listing.
    return f"{type(error).__name__}: {getattr(error, 'error_message', None) or error}"


@contextlib.contextmanager
def _watching(name: str, describe: Callable[[], Launch | None]) -> Iterator[None]:
    """Saves what `describe` gives. Whatever goes wrong with that, the user's program goes on."""
    launch = None
    try:
        if tensors.is_recording_graph():
            report_problem(name, "launches inside a CUDA graph were not saved")
        else:
            launch = describe()
    except FrontEndError as error:
        report_problem(name, f"not saved: the front end failed: {_cause_of(error)}", "failure")
        # With a GPU, Triton is about to raise the same.
        cause = error.__cause__
        if isinstance(cause, sys.modules["triton"].CompilationError) and (
            triton_absent_gpu.is_standing_in()
        ):
            raise cause from cause.__cause__
    except Exception as error:
        report_problem(name, f"not saved: {_cause_of(error)}")
    if launch is None:
        yield
        return
    with saving(launch):
        yield
        # A fault or a hang is then laid at this launch's door.
        tensors.wait_for_gpu()


def _watch_jit(run: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(run)
    def watched(kernel: Any, *args: Any, grid: Any, warmup: bool, **kwargs: Any) -> Any:
        def describe() -> Launch | None:
            own = {name: kwargs[name] for name in kwargs.keys() & kernel.arg_names}
            options = sorted(item for item in kwargs.items() if item[0] not in own)
            bound = kernel.signature.bind(*args, **own)
            bound.apply_defaults()
            values = dict(bound.arguments)
            if warmup:
                compiled = specialize(run, kernel, args, kwargs)
                is_first = is_new(repr((compiled.source.hash(), options)))
                return _launch(compiled, (1,), None) if is_first else None
            extents = tuple(grid(values) if callable(grid) else grid)
            if 0 in extents or not _is_distinct(kernel, values, options, extents):
                return None
            return _launch(specialize(run, kernel, args, kwargs), extents, values)

        with _watching(kernel.__name__, describe):
            if not warmup and triton_absent_gpu.is_standing_in():
                return None
            return run(kernel, *args, grid=grid, warmup=warmup, **kwargs)

    return watched


def _watch_compiled(launcher_for: Callable[..., Any]) -> Callable[..., Any]:
    """For `compiled[grid](...)`, on what `warmup` or `triton.compile` gave."""

    @functools.wraps(launcher_for)
    def watched(compiled: Any, grid: Any) -> Callable[..., Any]:
        real = None if triton_absent_gpu.is_standing_in() else launcher_for(compiled, grid)

        def describe(args: tuple[Any, ...]) -> Launch | None:
            kernel = compiled.src.fn
            names = kernel.arg_names
            if len(args) < len(names):  # Before 3.3, constants are not passed again.
                names = [each.name for each in kernel.params if not each.is_constexpr]
            values = dict(zip(names, args))
            if 0 in grid or not _is_distinct(kernel, values, compiled.hash, tuple(grid)):
                return None
            options = compiled.metadata._asdict()
            return _launch(Specialized(compiled.src, options["target"], options), grid, values)

        def launch(*args: Any, **kwargs: Any) -> Any:
            with _watching(compiled.name, lambda: describe(args)):
                return real(*args, **kwargs) if real else None

        return launch

    return watched


def install() -> None:
    triton = sys.modules["triton"]
    if os.environ.get("TRITON_INTERPRET", "0") != "0":
        report_problem("triton", "nothing is saved under TRITON_INTERPRET; unset it")
    triton_absent_gpu.install()
    triton.JITFunction.run = _watch_jit(triton.JITFunction.run)
    compiled = triton.compiler.CompiledKernel
    compiled.__getitem__ = _watch_compiled(compiled.__getitem__)
