"""Tells the launches of a kernel apart, so that each distinct one is saved once."""

from __future__ import annotations

from typing import Any

from . import tensors
from .record import is_new


def _constant(value: Any) -> Any:
    return getattr(value, "cache_key", value)


def _fingerprint(value: Any, views: list[tensors.View]) -> tuple[Any, Any]:
    """What of a run-time argument decides the compiled code, and what else sets a launch apart.

    Contents and floats do neither: they change with every step of a training run.
    """
    if tensors.is_tensor(value):
        views.append(tensors.View.of(value))
        return (value.dtype, value.data_ptr() % 16 == 0), views[-1].layout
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


def is_distinct(name: str, code: Any, constants: Any, values: Any, grid: Any) -> bool:
    """`code` stands for the kernel's source and options."""
    views: list[tensors.View] = []
    kinds, shapes = _fingerprint(tuple(values), views)
    variant = repr((code, kinds, [_constant(value) for value in constants]))
    key = repr((variant, shapes, tensors.sharing(views), grid))
    return is_new(key, kernel=name, variant=variant)


def label(values: dict[str, Any], grid: Any) -> str:
    """For the user, and without what changes from run to run."""

    def spell(value: Any) -> str:
        if isinstance(value, tuple):
            return f"({', '.join(map(spell, value))})"
        if tensors.is_tensor(value) or hasattr(value, "block_shape"):
            dtype = str(getattr(value, "dtype", "descriptor")).rpartition(".")[2]
            return f"{dtype}{list(getattr(value, 'shape', ()))}"
        return str(getattr(value, "__name__", value))

    kept = (f"{name}={spell(v)}" for name, v in values.items() if not isinstance(v, float))
    return ", ".join([*kept, f"grid={list(grid)}"])
