"""Writes a script that compiles one kernel, without the user's program or a GPU."""

from __future__ import annotations

import ast
import sys
import types
from typing import Any

from .triton_front_end import Specialized

_OPTIONS = ("num_warps", "num_stages", "num_ctas", "maxnreg", "enable_fp_fusion", "debug")


class _Script:
    def __init__(self) -> None:
        self._triton = sys.modules["triton"]
        self.imports = {"import triton", "import triton.language as tl"}
        #: Each after what it needs.
        self.definitions: list[str] = []
        self._bound: set[str] = set()

    def spell(self, value: Any) -> str:
        language = self._triton.language
        if isinstance(value, self._triton.JITFunction):
            self.bind(value.__name__, value)
            return str(value.__name__)
        if isinstance(value, language.constexpr):
            return f"tl.constexpr({self.spell(value.value)})"
        if isinstance(value, language.dtype):
            return f"tl.dtype({value.name!r})"
        if isinstance(value, tuple):
            return f"({''.join(f'{self.spell(each)}, ' for each in value)})"
        if isinstance(value, dict):
            items = (f"{key!r}: {self.spell(each)}" for key, each in value.items())
            return f"{{{', '.join(items)}}}"
        if isinstance(value, float):
            return f"float('{value!r}')"
        kind = type(value)
        if kind.__module__ != "builtins":  # Such as a layout, whose text calls its class.
            self.imports.add(f"from {kind.__module__} import {kind.__name__}")
        return repr(value)

    def bind(self, name: str, value: Any) -> None:
        if name in self._bound:
            return
        self._bound.add(name)
        home = getattr(value, "__module__", None) or ""
        if isinstance(value, types.ModuleType):
            self.imports.add(f"import {value.__name__} as {name}")
        elif isinstance(value, self._triton.JITFunction) and not home.startswith("triton."):
            self._define(name, value)
        elif callable(value) and hasattr(value, "__name__"):
            self.imports.add(f"from {home} import {value.__name__} as {name}")
        else:
            self.definitions.append(f"{name} = {self.spell(value)}\n")

    def _define(self, name: str, function: Any) -> None:
        plain = function.fn
        cells = (cell.cell_contents for cell in plain.__closure__ or ())
        scope = {**plain.__globals__, **dict(zip(plain.__code__.co_freevars, cells))}
        for node in ast.walk(ast.parse(function.src)):
            is_global = isinstance(node, ast.Name) and node.id not in plain.__code__.co_varnames
            if is_global and isinstance(node, ast.Name) and node.id in scope:
                self.bind(node.id, scope[node.id])
        language = "triton"
        if getattr(function, "is_gluon", bool)():
            language = "gluon"
            self.imports.add("from triton.experimental import gluon")
        options = "(noinline=True)" if function.noinline else ""
        self.definitions.append(f"@{language}.jit{options}\n{function.src.rstrip()}\n")
        if name != function.__name__:
            self.definitions.append(f"{name} = {function.__name__}\n")


def compile_script(specialized: Specialized) -> str:
    source, target, script = specialized.source, specialized.target, _Script()
    script.imports.add(f"from {type(source).__module__} import {type(source).__name__}")
    hints = source.attrs if isinstance(source.attrs, dict) else None
    parts = [script.spell(each) for each in (source.fn, source.signature, source.constants, hints)]
    options = {name: specialized.options[name] for name in _OPTIONS if name in specialized.options}
    return "\n".join(
        [
            f"# Expected: Triton {sys.modules['triton'].__version__} compiles this kernel.",
            *sorted(script.imports),
            "",
            *script.definitions,
            f"source = {type(source).__name__}({', '.join(parts)})",
            f'target = triton.backends.compiler.GPUTarget("cuda", {target.arch}, 32)',
            f"triton.compile(source, target=target, options={options!r})\n",
        ]
    )
