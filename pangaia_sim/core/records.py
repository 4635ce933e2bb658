"""Fixed-size records, declared once and used by kernels, NumPy and Python alike."""

from __future__ import annotations

import ctypes
from dataclasses import dataclass
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np

# A record's array field. Python indexes it `a[i][j]`; a kernel may also write `a[i, j]`.
Array: TypeAlias = Any


@dataclass(frozen=True)
class Field:
    """The type and shape of one field, and what else its kind of record needs to know."""

    kind: type
    shape: tuple[int, ...] = ()
    low: float = 0.0
    high: float = 1.0
    labels: tuple[str, ...] = ()
    default: float = 0.0
    axes: tuple[str, ...] = ()
    usual: float = 1.0
    about: str = ""


def field(kind: type, *shape: int) -> Any:
    """Declare a field. Use signed integers only: numba turns mixed signs into floats."""
    return Field(kind, shape)


def feature(*shape: int, low: float = 0.0, high: float = 1.0) -> Any:
    """Declare a float32 field of an observation, with the bounds that it never leaves."""
    return Field(np.float32, shape, low=low, high=high)


def byte(about: str, high: int = 1, usual: int = 0, /, **axes: int) -> Any:
    """Declare a uint8 field of an observation, with its bound, its usual size and named axes."""
    shape = tuple(axes.values()) or (1,)
    return Field(np.uint8, shape, high=high, axes=tuple(axes), usual=usual or high, about=about)


def column(*labels: str) -> Any:
    """Declare a column of the results: a count, or with labels the index of one of them."""
    return Field(np.int32, labels=labels)


def weight(default: float = np.nan) -> Any:
    """Declare a named option of a heuristic. With no default, its weights file has the value."""
    return Field(np.float32, default=default)


class Record:
    """A C struct. A subclass lists fields, after those that it inherits.

    The class annotates kernels' arguments, `dtype` makes NumPy arrays of it, and calling it
    gives a zeroed ctypes struct. Assigning to such a struct wraps silently, so check first.
    """

    fields: ClassVar[dict[str, Field]] = {}
    dtype: ClassVar[np.dtype[np.void]]
    struct: ClassVar[Any]

    def __init_subclass__(cls) -> None:
        cls.fields = cls.fields | {k: v for k, v in vars(cls).items() if isinstance(v, Field)}
        cls.dtype = np.dtype([(k, v.kind, v.shape) for k, v in cls.fields.items()], align=True)
        members = [(name, np.ctypeslib.as_ctypes_type(cls.dtype[name])) for name in cls.fields]
        body = {"_fields_": members, "_record_": cls, "__slots__": ()}
        cls.struct = type(cls.__name__, (ctypes.Structure,), body)

    def __new__(cls, **values: Any) -> Self:
        return cls.struct(**values)

    @classmethod
    def copy_of(cls, source: Any) -> Self:
        """Return a new record with the bytes of another, or of a `bytes` or a NumPy row."""
        return cls.struct.from_buffer_copy(source)


def offset_of(kind: type[Record], name: str) -> int:
    """Where in a record one of its fields begins, in bytes."""
    return getattr(kind.struct, name).offset


def holds(value: Any, kind: type[Record]) -> bool:
    """Whether a value is a record of a kind or of one that extends it, or an array of the kind."""
    if isinstance(value, np.ndarray):
        return value.dtype == kind.dtype and value.size > 0
    return issubclass(getattr(value, "_record_", object), kind)


def address(value: Any) -> int:
    """Return where a record or a C-contiguous array lies. The caller keeps it alive."""
    if isinstance(value, np.ndarray):
        if not value.flags.c_contiguous:
            raise ValueError("a kernel needs a C-contiguous array")
        if not (value.size and value.flags.writeable):
            return value.ctypes.data
        value = ctypes.c_char.from_buffer(value.data)  # Several times quicker.
    return ctypes.addressof(value)


def as_bytes(record: Any) -> bytes:
    """Return a record's memory."""
    return bytes(record)
