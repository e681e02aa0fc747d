"""Compiles with releases 2.0 to 2.2, whose stages are plain functions of one module."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from tilefuzz_worker.protocol import Channel

from .kernel import load_kernel
from .pipeline import Pipeline, first_module
from .request import Finished, Lowered
from .variables import launch_options

#: A release has some of these.
_STAGE_OF_FUNCTION = {
    "optimize_triton_ir": "ttir",
    "optimize_ttir": "ttir",
    "ttir_to_ttgir": "ttgir",
    "optimize_ttgir": "ttgir",
    "ttgir_to_llir": "llir",
    "llir_to_ptx": "ptx",
}


class LegacyPipeline(Pipeline):
    def __init__(self, triton: Any, arch: int, channel: Channel, home: Path) -> None:
        super().__init__(triton, arch, channel, home)
        self._compiler = compiler = first_module("triton.compiler.compiler", "triton.compiler")
        self._shared_bytes = 0
        library = first_module("triton._C.libtriton.triton")
        for name in vars(compiler).keys() & _STAGE_OF_FUNCTION:
            setattr(compiler, name, self.watched(_STAGE_OF_FUNCTION[name], getattr(compiler, name)))
        to_llir, to_cubin = compiler.ttgir_to_llir, compiler.ptx_to_cubin

        def measure(module: Any, *args: Any) -> Any:
            llir = to_llir(module, *args)
            self._shared_bytes = library.get_shared_memory_size(module)
            return llir

        def finish(ptx: str, *args: Any) -> None:
            warps = self.request.warps
            raise Finished(Lowered(ptx, lambda: to_cubin(ptx, *args), warps, self._shared_bytes))

        compiler.ttgir_to_llir = measure
        compiler.ptx_to_cubin = finish
        # The launcher would need a C compiler and the CUDA driver.
        compiler.make_stub = lambda *args, **kwargs: None

    def ptxas(self) -> str:
        return str(self._compiler.path_to_ptxas()[0])

    def call_compile(self) -> None:
        names = {"triton": self.triton, "kernel": load_kernel(self.request.source)}
        exec(self.spell_call(), names)

    def spell_call(self) -> str:
        request = self.request
        signature = {index: parameter.type for index, parameter in enumerate(request.parameters)}
        debug = ", debug=True" if launch_options(self.triton).get("debug") else ""
        return (
            f"from {self._compiler.__name__} import instance_descriptor\n"
            f"hints = instance_descriptor({request.divisible_by_16()}, {request.equal_to_1()})\n"
            f"compiled = triton.compile(kernel, signature={signature}, "
            f"constants={dict.fromkeys(request.equal_to_1(), 1)}, configs=[hints], "
            f"num_warps={request.warps}, num_stages={request.stages}, cc={self.arch}{debug})\n"
        )
