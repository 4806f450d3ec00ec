"""Viewing a DLPack tensor as an array.

numpy.from_dlpack knows no bfloat16, and before NumPy 2.2 its views cannot serve as `out`.
"""

import ctypes
from ctypes import POINTER, c_char_p, c_int32, c_int64, c_uint8, c_uint16, c_uint64, c_void_p
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

_HOST_DEVICES = (1, 3)  # the CPU, and memory pinned by CUDA
_KINDS = {0: "i", 1: "u", 2: "f", 4: "u"}
_BFLOAT = 4


class _DLTensor(ctypes.Structure):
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


_open_capsule = ctypes.PYFUNCTYPE(POINTER(_DLTensor), ctypes.py_object, c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def view(name: str, producer: Any) -> NDArray[Any]:
    # PyTorch exports such a tensor's memory without its sign.
    if hasattr(producer, "is_neg") and producer.is_neg():
        raise TypeError(f"{name} is negated lazily, which DLPack cannot say; use resolve_neg()")
    try:
        capsule = producer.__dlpack__()
    except (BufferError, RuntimeError) as error:
        raise TypeError(f"{name} cannot be read through DLPack: {error}") from error
    tensor = _open_capsule(capsule, b"dltensor").contents
    if tensor.device_type not in _HOST_DEVICES:
        raise TypeError(f"{name} is not in the CPU's memory")
    if tensor.type_code not in _KINDS or tensor.lanes != 1 or tensor.bits not in (8, 16, 32, 64):
        raise TypeError(f"{name} has a dtype that cannot be pooled")
    size = tensor.bits // 8
    shape = tuple(tensor.shape[: tensor.rank])
    strides = (
        tuple(step * size for step in tensor.strides[: tensor.rank]) if tensor.strides else None
    )
    interface = {
        "version": 3,
        "data": ((tensor.data or 0) + tensor.byte_offset, False),
        "typestr": f"={_KINDS[tensor.type_code]}{size}",
        "shape": shape,
        "strides": strides,
    }
    # The array keeps the capsule, and with it the tensor's memory, alive.
    owner = SimpleNamespace(__array_interface__=interface, capsule=capsule)
    array = np.empty(shape, str(interface["typestr"])) if 0 in shape else np.asarray(owner)
    return array.view(_bfloat16(name)) if tensor.type_code == _BFLOAT else array


def _bfloat16(name: str) -> np.dtype[Any]:
    try:
        import ml_dtypes
    except ImportError as error:
        raise TypeError(f"{name} is bfloat16, which needs the ml_dtypes package") from error
    dtype: np.dtype[Any] = np.dtype(ml_dtypes.bfloat16)
    return dtype
