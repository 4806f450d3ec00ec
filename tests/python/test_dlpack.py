"""DLPack's versions and flags."""

import ctypes

import numpy as np
import pytest

import libpool

capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)
new_capsule = ctypes.PYFUNCTYPE(
    ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p
)(("PyCapsule_New", ctypes.pythonapi))
NAME = b"dltensor_versioned"
READ_ONLY, COPIED = 1, 2


class Versioned:
    """Exports only the versioned capsule, whatever NumPy's own release does."""

    def __init__(self, array, flags=0, major=1):
        self.old = array.__dlpack__()
        self.words = (ctypes.c_uint64 * 10)(major, 0, 0, flags)
        ctypes.memmove(
            ctypes.addressof(self.words) + 32, capsule_pointer(self.old, b"dltensor"), 48
        )

    def __dlpack__(self, *, max_version):
        assert max_version[0] == 1
        return new_capsule(ctypes.addressof(self.words), NAME, None)


class Unversioned:
    def __init__(self, array):
        self.array = array

    def __dlpack__(self):
        return self.array.__dlpack__()


X = np.arange(4, dtype=np.float32).reshape(1, 1, 4)


def test_any_export_is_an_input():
    for tensor in (Versioned(X), Versioned(X, READ_ONLY | COPIED), Unversioned(X)):
        assert libpool.max_pool1d(tensor, 2).tolist() == [[[1, 3]]]
    with pytest.raises(TypeError, match="version 2"):
        libpool.max_pool1d(Versioned(X, major=2), 2)


@pytest.mark.parametrize(
    ("wrap", "words"),
    [
        (Versioned, None),
        (Unversioned, "may be read-only"),
        (lambda array: Versioned(array, READ_ONLY), "read-only"),
        (lambda array: Versioned(array, COPIED), "a copy"),
    ],
)
def test_only_writable_exports_are_outputs(wrap, words):
    out = np.zeros((1, 1, 2), np.float32)
    if words is None:
        libpool.max_pool1d(X, 2, out=wrap(out))
    else:
        with pytest.raises(ValueError, match=words):
            libpool.max_pool1d(X, 2, out=wrap(out))
    assert out.any() == (words is None)
