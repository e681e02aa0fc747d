"""Compiles through a back end that lists its stages, as Triton does from release 2.3."""

from __future__ import annotations

import inspect
from pathlib import Path
from typing import Any

from tilefuzz_worker.protocol import Channel

from .kernel import load_kernel
from .pipeline import Pipeline, first_module
from .request import Finished, Lowered
from .variables import launch_options

_WARP_SIZE = 32
_SCRATCH_SIZES = ("global_scratch_size", "profile_scratch_size")
#: What `_ir_source` and `_watch` do for IR, in a script whose `kernel` is the text.
_IR_SOURCE = """\
source = os.path.join(cache.name, "kernel.{}")
with open(source, "w") as file:
    file.write(kernel)
"""
_WITH_TTIR_PASSES = """\
backend = type(triton.compiler.compiler.make_backend(target))
def add_stages(self, stages, *args, add=backend.add_stages):  # A file would skip make_ttir.
    add(self, stages, *args)
    ttir, ttgir = stages["ttir"], stages["ttgir"]
    stages["ttgir"] = lambda module, metadata: ttgir(ttir(module, metadata), metadata)
backend.add_stages = add_stages
"""
_WITH_REPARSING = """\
backend = type(triton.compiler.compiler.make_backend(target))
def reparse(module):  # As TRITON_KERNEL_OVERRIDE would, with the kernel's own IR.
    path = os.path.join(cache.name, "override.ttgir")
    with open(path, "w") as file:
        file.write(str(module))
    return triton.compiler.compiler.parse(path, "ttgir", module.context)
def add_stages(self, stages, *args, add=backend.add_stages):
    add(self, stages, *args)
    llir = stages["llir"]
    stages["llir"] = lambda module, metadata: llir(reparse(module), metadata)
backend.add_stages = add_stages
"""


class StagedPipeline(Pipeline):
    def __init__(self, triton: Any, arch: int, channel: Channel, home: Path) -> None:
        super().__init__(triton, arch, channel, home)
        self._interface = first_module("triton.backends.compiler", "triton.compiler.compiler")
        self.reads_ir = hasattr(self._interface, "GPUTarget")
        self._target: Any = ("cuda", arch)
        if self.reads_ir:
            self._target = self._interface.GPUTarget("cuda", arch, _WARP_SIZE)
            backend_type = type(triton.compiler.compiler.make_backend(self._target))
        else:
            backend_type = self._interface.CUDABackend
        add_stages = backend_type.add_stages
        # Some releases load the back end from its path, so that it cannot be imported.
        self._backend_globals = add_stages.__globals__

        def add_watched_stages(backend: Any, stages: dict[str, Any], *args: Any) -> None:
            add_stages(backend, stages, *args)
            self._watch(stages)

        backend_type.add_stages = add_watched_stages

    def ptxas(self) -> str:
        names = self._backend_globals
        if "get_ptxas" in names:
            takes_arch = inspect.signature(names["get_ptxas"]).parameters
            tool = names["get_ptxas"](*([self.arch] if takes_arch else []))
        elif "_path_to_binary" in names:
            tool = names["_path_to_binary"]("ptxas")
        else:
            tool = names["path_to_ptxas"]()
        return str(tool[0] if isinstance(tool, tuple) else tool.path)

    def call_compile(self) -> None:
        request = self.request
        source = self._python_source() if request.is_python() else self._ir_source()
        self.triton.compile(source, target=self._target, options=self._options())

    def spell_call(self) -> str:
        target = repr(self._target)
        if self.reads_ir:
            target = f'triton.backends.compiler.GPUTarget("cuda", {self.arch}, {_WARP_SIZE})'
        language = self.request.language
        if self.request.is_python():
            source = f"source = {self._spell_source()}\n"
        else:
            source = _IR_SOURCE.format(language) + (_WITH_TTIR_PASSES if language == "ttir" else "")
        if self.request.reparse:
            source += _WITH_REPARSING
        return (
            f"target = {target}\n{source}"
            f"compiled = triton.compile(source, target=target, options={self._options()})\n"
        )

    def _options(self) -> dict[str, Any]:
        request = self.request
        shape = {"num_warps": request.warps, "num_stages": request.stages, "num_ctas": request.ctas}
        return {**shape, **launch_options(self.triton), **request.options}

    def _watch(self, stages: dict[str, Any]) -> None:
        make_cubin = stages["cubin"]
        if self.request.reparse:
            to_llvm = stages["llir"]
            stages["llir"] = lambda module, metadata: to_llvm(self._reparse(module), metadata)
        for name, step in stages.items():
            stages[name] = self.watched(name, step)

        def finish(ptx: str, metadata: dict[str, Any]) -> None:
            raise Finished(
                Lowered(
                    ptx,
                    assemble=lambda: make_cubin(ptx, metadata),
                    warps=metadata["num_warps"],
                    shared_bytes=metadata["shared"],
                    ctas=self.request.ctas,
                    tensor_memory_columns=metadata.get("tmem_size") or 0,
                    scratch_bytes=[metadata.get(name) or 0 for name in _SCRATCH_SIZES],
                    tensor_maps=metadata.get("tensordesc_meta") or [],
                )
            )

        stages["cubin"] = finish
        if self.request.language == "ttir":
            # Triton takes a file to be optimised already. Another front end's IR is not.
            optimize, to_gpu = stages["ttir"], stages["ttgir"]
            stages["ttgir"] = lambda module, metadata: to_gpu(optimize(module, metadata), metadata)

    def _reparse(self, module: Any) -> Any:
        self.channel.enter_pass("parse")
        path = self.home / "override.ttgir"
        path.write_text(str(module), encoding="utf-8")
        return self.triton.compiler.compiler.parse(str(path), "ttgir", module.context)

    def _ir_source(self) -> str:
        path = self.home / f"kernel.{self.request.language}"
        path.write_text(self.request.source, encoding="utf-8")
        return str(path)

    def _python_source(self) -> Any:
        # Evaluating the text keeps a script from ever specialising the kernel differently.
        names = {"triton": self.triton, "kernel": load_kernel(self.request.source)}
        return eval(self._spell_source(), names)

    def _spell_source(self) -> str:
        request = self.request
        signature = {parameter.name: parameter.type for parameter in request.parameters}
        signature.update({each["name"]: each["type"] for each in request.descriptors})
        ones = {parameter.name: 1 for parameter in request.parameters if parameter.equal_to_1}
        divisible = request.divisible_by_16()
        descriptor = getattr(self._interface, "AttrsDescriptor", None)

        if "constexprs" in inspect.signature(self.triton.compiler.ASTSource).parameters:  # 3.3 on.
            signature.update(dict.fromkeys(ones, "constexpr"))
            hints = {(index,): [["tt.divisibility", 16]] for index in divisible}
            arguments = f"{signature}, {ones}, {hints}"
        elif descriptor is not None and hasattr(descriptor, "from_hints"):  # 3.2
            values = {**dict.fromkeys(divisible, 16), **dict.fromkeys(request.equal_to_1(), 1)}
            arguments = (
                f"{signature}, {ones}, {descriptor.__module__}.AttrsDescriptor.from_hints({values})"
            )
        else:
            arguments = (
                f"{dict(enumerate(signature.values()))}, {dict.fromkeys(request.equal_to_1(), 1)}, "
                f"triton.compiler.AttrsDescriptor({divisible}, {request.equal_to_1()})"
            )
        if request.language == "gluon":
            return f"triton.experimental.gluon._runtime.GluonASTSource(kernel, {arguments})"
        return f"triton.compiler.ASTSource(kernel, {arguments})"
