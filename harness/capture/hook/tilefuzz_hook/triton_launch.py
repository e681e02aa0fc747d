"""What every release of Triton passes to a compiled kernel."""

from __future__ import annotations

import contextlib
import sys
import traceback
from pathlib import Path
from typing import Any, Iterator, NamedTuple, Sequence

#: A launcher gets the grid's three extents, a stream, a function, two kinds of metadata and two
#: hooks before the kernel's own arguments.
LEADING_ARGUMENTS = 9


class Argument(NamedTuple):
    name: str
    #: As in Triton's signatures: `*fp16`, `i32`, `tensordesc<fp16[64, 64]>`.
    kind: str
    value: Any


def _names(source: Any) -> list[str]:
    """A source that is a file of IR has no function."""
    kernel = getattr(source, "fn", None)
    return list(kernel.arg_names) if kernel else [f"argument {n}" for n in source.signature]


def by_name(source: Any, args: Sequence[Any]) -> dict[str, Any]:
    """The arguments that a launcher gets."""
    names = _names(source)
    if len(args) < len(names):  # Before 3.3, constants are not passed again.
        names = [name for n, name in enumerate(names) if {name, n} & source.signature.keys()]
    return dict(zip(names, args))


def arguments(source: Any, values: dict[str, Any]) -> Iterator[Argument]:
    """Without constants, and with tuples taken apart."""
    names = _names(source)
    # Releases name a parameter by itself, by its index, or by its path through tuples.
    constants = {
        key if isinstance(key, tuple) else (names.index(key) if key in names else key,)
        for key in getattr(source, "constants", ())
    }

    def flatten(name: str, kind: Any, value: Any, path: tuple[int, ...]) -> Iterator[Argument]:
        if kind == "constexpr" or path in constants:
            return
        if isinstance(kind, tuple):
            for index, part in enumerate(kind):
                yield from flatten(f"{name}_{index}", part, value[index], (*path, index))
        else:
            yield Argument(name, kind, value)

    for index, name in enumerate(names):
        kind = source.signature.get(name, source.signature.get(index, "constexpr"))
        yield from flatten(name, kind, values.get(name), (index,))


def is_library(file: str) -> bool:
    """Whether it is Triton's, PyTorch's or a hook's, and so not the user's."""
    folders = {Path(__file__).parents[1]}
    folders.update(
        Path(sys.modules[n].__path__[0]) for n in ("triton", "torch") if n in sys.modules
    )
    return file == contextlib.__file__ or not folders.isdisjoint(Path(file).parents)


def caller() -> str:
    """The user's innermost `file:line`."""
    for frame, line in traceback.walk_stack(sys._getframe()):
        file = frame.f_code.co_filename
        is_generated = file == "<string>" or "._inductor." in frame.f_globals.get("__name__", "")
        if not is_library(file) and not is_generated:
            return f"{file}:{line}"
    return ""
