"""Viewing a DLPack tensor as an array.

numpy.from_dlpack knows no bfloat16, and before NumPy 2.2 its views cannot serve as `out`.
"""

import ctypes
import sys
from ctypes import (
    POINTER,
    c_char_p,
    c_int32,
    c_int64,
    c_uint8,
    c_uint16,
    c_uint32,
    c_uint64,
    c_void_p,
)
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

_HOST_DEVICES = (1, 3)  # the CPU, and memory pinned by CUDA
_KINDS = {0: "i", 1: "u", 2: "f", 6: "b"}
_SHORT_FLOATS = {4: "bfloat16", 10: "float8_e4m3fn", 12: "float8_e5m2"}
_READ_ONLY, _COPIED = 1, 2


class _Tensor(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("device_type", c_int32),
        ("device_id", c_int32),
        ("rank", c_int32),
        ("type_code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_uint64),
    )


class _VersionedTensor(ctypes.Structure):
    _fields_ = (
        ("major", c_uint32),
        ("minor", c_uint32),
        ("manager", c_void_p),
        ("deleter", c_void_p),
        ("flags", c_uint64),
        ("tensor", _Tensor),
    )


def _capsule_function(name: str, result: Any) -> Any:
    return ctypes.PYFUNCTYPE(result, ctypes.py_object, c_char_p)((name, ctypes.pythonapi))


_is_capsule = _capsule_function("PyCapsule_IsValid", ctypes.c_int)
_open_capsule = _capsule_function("PyCapsule_GetPointer", c_void_p)


def _is_pytorch_tensor(producer: Any) -> bool:
    return isinstance(producer, getattr(sys.modules.get("torch"), "Tensor", ()))


def _export(name: str, producer: Any) -> Any:
    # PyTorch exports such a tensor's memory without its sign.
    if hasattr(producer, "is_neg") and producer.is_neg():
        raise TypeError(f"{name} is negated lazily, which DLPack cannot say; use resolve_neg()")
    try:
        try:
            return producer.__dlpack__(max_version=(1, 1))
        except TypeError:  # how a producer from before versions answers
            return producer.__dlpack__()
    except (BufferError, RuntimeError) as error:
        raise TypeError(f"{name} cannot be read through DLPack: {error}") from error


def _open(name: str, capsule: Any) -> tuple[_Tensor, int | None]:
    """The tensor, and its flags if the export has any."""
    if _is_capsule(capsule, b"dltensor"):
        return _Tensor.from_address(_open_capsule(capsule, b"dltensor")), None
    if not _is_capsule(capsule, b"dltensor_versioned"):
        raise TypeError(f"the __dlpack__ of {name} did not return a DLPack capsule")
    managed = _VersionedTensor.from_address(_open_capsule(capsule, b"dltensor_versioned"))
    if managed.major != 1:
        raise TypeError(f"{name} uses version {managed.major} of DLPack, not 1")
    return managed.tensor, managed.flags


def _require_writable(name: str, producer: Any, flags: int | None) -> None:
    if flags is None and not _is_pytorch_tensor(producer):
        raise ValueError(
            f"{name} may be read-only: the DLPack export of {type(producer).__name__} has no "
            "version, so it cannot say; pass a NumPy array"
        )
    if flags is not None and flags & _COPIED:
        raise ValueError(f"{name} exports a copy of itself, so the result would be lost")


def _require_memory(name: str, producer: Any, tensor: _Tensor) -> None:
    """PyTorch adds a view's offset to the address of its storage, even if that is null."""
    offset = producer.storage_offset() * tensor.bits // 8 if _is_pytorch_tensor(producer) else 0
    if not tensor.data or tensor.data + tensor.byte_offset == offset:
        raise TypeError(
            f"{name} has no memory of its own, as with a wrapper subclass; pass a plain tensor"
        )


def view(name: str, producer: Any, is_written: bool) -> NDArray[Any]:
    capsule = _export(name, producer)
    tensor, flags = _open(name, capsule)
    if is_written:
        _require_writable(name, producer, flags)
    if tensor.device_type not in _HOST_DEVICES:
        raise TypeError(f"{name} is not in the CPU's memory")
    short_float = _SHORT_FLOATS.get(tensor.type_code)
    kind = "u" if short_float else _KINDS.get(tensor.type_code)
    if kind is None or tensor.lanes != 1 or tensor.bits not in (8, 16, 32, 64):
        raise TypeError(f"{name} has a dtype that cannot be pooled")
    size = tensor.bits // 8
    shape = tuple(tensor.shape[: tensor.rank])
    if 0 not in shape:
        _require_memory(name, producer, tensor)
    strides = (
        tuple(step * size for step in tensor.strides[: tensor.rank]) if tensor.strides else None
    )
    interface = {
        "version": 3,
        "data": ((tensor.data or 0) + tensor.byte_offset, bool((flags or 0) & _READ_ONLY)),
        "typestr": f"={kind}{size}",
        "shape": shape,
        "strides": strides,
    }
    # The array keeps the capsule, and with it the tensor's memory, alive.
    owner = SimpleNamespace(__array_interface__=interface, capsule=capsule)
    array = np.empty(shape, str(interface["typestr"])) if 0 in shape else np.asarray(owner)
    return array.view(_short_float(name, short_float)) if short_float else array


def _short_float(name: str, type_name: str) -> np.dtype[Any]:
    try:
        import ml_dtypes
    except ImportError as error:
        raise TypeError(f"{name} is {type_name}, which needs the ml_dtypes package") from error
    dtype: np.dtype[Any] = np.dtype(getattr(ml_dtypes, type_name))
    return dtype


def note_writing(producer: Any) -> None:
    """Raise a PyTorch tensor's version, so that autograd notices. Its views share the count."""
    if hasattr(producer, "is_inference") and not producer.is_inference():
        producer[:0].zero_()
