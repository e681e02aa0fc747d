"""Saves each distinct `pallas_call` for the Triton back end, as the Triton IR that JAX makes of it.

Under `jit`, a call has no values until the whole program is compiled and runs. So the hook takes
the IR when JAX lowers the call, which is after `vmap` and `grad`, and adds a callback that gets the
values. In between, while XLA compiles, the IR is saved alone.
"""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import importlib
import sys
import threading
from pathlib import Path
from typing import Any, Callable

from tilefuzz_hook.spool import SETTINGS, report_problem

from .record import MOST_ELEMENTS, Launch, Pointer, Storage, is_new, is_wanted, saving

_DEFAULT_WARPS = 4
_DEFAULT_STAGES = 3

#: Its `launches` are those that this thread has lowered since XLA last compiled.
_lowered = threading.local()


def _internal(name: str) -> Any:
    return importlib.import_module(f"jax._src.{name}")


def _caller(context: Any) -> str:
    """The innermost line outside JAX of the place where the call was traced, if it is known."""
    own = Path(sys.modules["jax"].__path__[0])
    traceback = _internal("source_info_util").current().traceback or context.traceback
    for frame in traceback.frames if traceback else ():
        if own not in Path(frame.file_name).parents:
            return f"{frame.file_name}:{frame.line_num}"
    return ""


def _drop_unused_loads(operation: Any) -> None:
    """Pallas makes each store a swap, and so loads from an output what nothing then uses."""
    for region in operation.regions:
        for block in region:
            for inner in reversed([each.operation for each in block]):
                _drop_unused_loads(inner)
                is_pure = inner.name == "tt.load" or inner.name.startswith("arith.")
                if is_pure and not any(True for result in inner.results for _ in result.uses):
                    inner.erase()


def _describe(context: Any, params: dict[str, Any], has_gpu: bool) -> Launch:
    options = params["compiler_params"]
    if options is not None and type(options) is not _internal("pallas.triton.core").CompilerParams:
        raise NotImplementedError("only the Triton back end is captured")
    arch = SETTINGS["arch"]
    if has_gpu:
        arch = int(sys.modules["jax"].devices()[0].compute_capability.replace(".", ""))
    result = _internal("pallas.triton.lowering").lower_jaxpr_to_triton_module(
        params["jaxpr"], params["grid_mapping"], "cuda", arch, mlir_ctx=context.module_context
    )
    _drop_unused_loads(result.module.operation)
    return Launch(
        name=params["jaxpr"].debug_info.func_name,
        ir=result.module.operation.get_asm(enable_debug_info=True),
        grid=tuple(result.grid),
        warps=getattr(options, "num_warps", None) or _DEFAULT_WARPS,
        stages=getattr(options, "num_stages", None) or _DEFAULT_STAGES,
        ctas=1,
        arch=arch,
        caller=_caller(context),
        notes=[] if has_gpu else ["there is no GPU, so Pallas's interpreter ran it"],
    )


def _pointers(params: dict[str, Any]) -> list[Pointer]:
    """One for each ref. An output that aliases an input shares its storage."""
    mapping = params["grid_mapping"]
    aliases = {mapping.num_inputs + out: source for source, out in params["input_output_aliases"]}
    names = params["jaxpr"].debug_info.arg_names or ()
    pointers = []
    storages = 0
    for index, block in enumerate(mapping.block_mappings):
        array = block.array_aval
        is_named = index < len(names) and names[index].isidentifier()
        pointers.append(
            Pointer(
                name=names[index] if is_named else f"ref{index}",
                storage=aliases.get(index, storages),
                offset=0,
                span=array.size * array.dtype.itemsize,
                dtype=f"u{8 * array.dtype.itemsize}" if array.dtype.kind == "u" else "",
            )
        )
        storages += index not in aliases
    return pointers


def _save(launch: Launch, pointers: list[Pointer], key: str, *inputs: Any) -> None:
    """Runs with each launch, on copies of its inputs."""
    if not is_new(key, kernel=launch.name, variant=launch.caller + launch.name):
        return
    sizes = {pointer.storage: pointer.span for pointer in pointers}
    storages = [Storage(size, None) for _, size in sorted(sizes.items())]
    for storage, array in zip(storages, inputs):
        storage.data = array.__array__().reshape(-1)[:MOST_ELEMENTS].tobytes()
    with saving(dataclasses.replace(launch, arguments=[*pointers], storages=storages)):
        pass


def _watch(context: Any, operands: Any, params: dict[str, Any], has_gpu: bool) -> None:
    launch = _describe(context, params, has_gpu)
    # Outside `jit` there is no traceback, but the kernel's own place is known.
    launch.caller = launch.caller or params["jaxpr"].debug_info.func_src_info.partition(" at ")[2]
    pointers = _pointers(params)
    shapes = [str(block.array_aval) for block in params["grid_mapping"].block_mappings]
    key = repr((launch.ir, shapes, launch.grid, launch.warps, launch.stages, pointers))
    if has_gpu and not params["interpret"] and is_new("compile " + key):
        launches = vars(_lowered).setdefault("launches", [])
        launches.append(dataclasses.replace(launch, only_compiles=True))

    def call_back(*inputs: Any) -> list[Any]:
        sys.modules["jax"].debug.callback(functools.partial(_save, launch, pointers, key), *inputs)
        return []

    _internal("interpreters.mlir").lower_fun(call_back)(context.replace(avals_out=[]), *operands)


def _watch_lowering(lower: Callable[..., Any]) -> Callable[..., Any]:
    def watched(context: Any, *operands: Any, **params: Any) -> Any:
        platforms = context.module_context.platforms
        try:
            if is_wanted(params["jaxpr"].debug_info.func_name):
                _watch(context, operands, params, "cuda" in platforms)
        except Exception as error:
            name = params["jaxpr"].debug_info.func_name
            first_line = str(error).strip().partition("\n")[0]
            report_problem(name, f"not saved: {type(error).__name__}: {first_line}")
        # Without a GPU, Pallas's interpreter lets the program go on to its next kernel.
        if set(platforms) == {"cpu"} and not params["interpret"]:
            params["interpret"] = True
        return lower(context, *operands, **params)

    return watched


def _watch_compiler(compile_program: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(compile_program)
    def watched(*args: Any, **kwargs: Any) -> Any:
        with contextlib.ExitStack() as stack:
            for launch in vars(_lowered).pop("launches", []):
                stack.enter_context(saving(launch))
            return compile_program(*args, **kwargs)

    return watched


def install() -> None:
    calls, compiler = _internal("pallas.pallas_call"), _internal("compiler")
    _internal("interpreters.mlir").register_lowering(
        calls.pallas_call_p, _watch_lowering(calls._pallas_call_lowering)
    )
    compiler.compile_or_get_cached = _watch_compiler(compiler.compile_or_get_cached)
