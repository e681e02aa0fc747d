"""As much of PyTorch as the captured scripts use: strided views of storages, and no GPU."""

import ctypes
import itertools
import math
import random
import runpy
import types
from pathlib import Path

_codecs = runpy.run_path(str(Path(__file__).parents[3] / "targets/triton/test/mock/torch.py"))
_random = random.Random(0)
manual_seed = _random.seed
device = str
version = types.SimpleNamespace(hip=None)
cuda = types.SimpleNamespace(is_available=lambda: False, is_initialized=lambda: False)


class DType:
    def __init__(self, name):
        self.name, self.encode, self.decode = name, _codecs[name].encode, _codecs[name].decode
        self.itemsize = len(self.encode(0))

    def __repr__(self):
        return f"torch.{self.name}"


uint8, float16, float32, float64 = map(DType, ["uint8", "float16", "float32", "float64"])
bfloat16, float8_e5m2, float8_e4m3fn = map(DType, ["bfloat16", "float8_e5m2", "float8_e4m3fn"])


class Storage(bytearray):
    def nbytes(self):
        return len(self)

    def data_ptr(self):
        return ctypes.addressof((ctypes.c_char * len(self)).from_buffer(self))


class Tensor:
    device = "cpu"

    def __init__(self, storage, dtype, shape, strides=None, offset=0):
        self._storage, self.dtype, self.shape, self._offset = storage, dtype, tuple(shape), offset
        self._strides = tuple(strides or (math.prod(shape[i + 1 :]) for i in range(len(shape))))

    def untyped_storage(self):
        return self._storage

    def storage_offset(self):
        return self._offset

    def element_size(self):
        return self.dtype.itemsize

    def data_ptr(self):
        return self._storage.data_ptr() + self._offset * self.dtype.itemsize

    def numel(self):
        return math.prod(self.shape)

    def stride(self, axis=None):
        return self._strides if axis is None else self._strides[axis]

    def cpu(self):
        return self

    def set_(self, storage):
        return Tensor(storage, self.dtype, [len(storage) // self.dtype.itemsize])

    def transpose(self, a, b):
        order = [{a: b, b: a}.get(axis, axis) for axis in range(len(self.shape))]
        shape, strides = ([each[axis] for axis in order] for each in (self.shape, self._strides))
        return Tensor(self._storage, self.dtype, shape, strides, self._offset)

    def t(self):
        return self.transpose(0, 1)

    def __getitem__(self, slices):
        slices = slices if isinstance(slices, tuple) else (slices,)
        pairs = itertools.zip_longest(self.shape, slices, fillvalue=slice(None))
        kept = [range(extent)[part] for extent, part in pairs]
        offset = self._offset + sum(axis.start * step for axis, step in zip(kept, self._strides))
        strides = [axis.step * step for axis, step in zip(kept, self._strides)]
        return Tensor(self._storage, self.dtype, [len(axis) for axis in kept], strides, offset)

    def to(self, dtype):
        return tensor(self.dtype.decode(self._storage), dtype=dtype, shape=self.shape)


def tensor(values, *, dtype=float32, device="cpu", shape=None):
    encoded = {value: dtype.encode(value) for value in set(values)}
    return Tensor(Storage(b"".join(map(encoded.get, values))), dtype, shape or [len(values)])


def full(shape, value, *, dtype=float32, device="cpu"):
    return Tensor(Storage(dtype.encode(value) * math.prod(shape)), dtype, shape)


def zeros(*shape, **options):
    return full(shape, 0, **options)


def ones(*shape, **options):
    return full(shape, 1, **options)


empty = zeros


def empty_like(other):
    return zeros(*other.shape, dtype=other.dtype)


def randn(*shape, **options):
    """Draws from a few hundred values, since encoding one is slow."""
    values = [_random.gauss(0, 1) for _ in range(300)]
    return tensor(_random.choices(values, k=math.prod(shape)), shape=shape, **options)
