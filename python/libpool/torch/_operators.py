"""Asks PyTorch's own kernels what they take, then registers libpool_torch's in their place."""

import contextlib
import ctypes
import threading
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import torch

from .._native import find_library

_library = ctypes.CDLL(find_library("pool_torch"))
_library.pool_torch_load.restype = ctypes.c_char_p
_library.pool_torch_take_over.restype = ctypes.c_char_p

_DTYPES = (torch.float32, torch.float64, torch.float16, torch.bfloat16)  # in the order of pool.h
_CHANNELS_LAST = {2: torch.channels_last, 3: torch.channels_last_3d}


def _unpool(ones: Any, sides: list[int]) -> Any:
    indices = torch.zeros_like(ones, dtype=torch.int64)
    if len(sides) == 2:
        return torch.ops.aten.max_unpool2d(ones, indices, sides)
    return torch.ops.aten.max_unpool3d(ones, indices, sides, sides, sides)


def _families() -> Iterator[tuple[int, Callable[[Any, list[int]], Any], list[str]]]:
    """The rank, a forward operator to try, and the operators that behave as it does."""
    yield 1, torch.ops.aten.max_pool1d, ["max_pool1d"]
    for rank in (2, 3):
        for family in ("avg_pool", "adaptive_max_pool", "_adaptive_avg_pool"):
            name = f"{family}{rank}d"
            yield rank, getattr(torch.ops.aten, name), [name, f"{name}_backward"]
        name = f"max_pool{rank}d"
        names = [name, f"{name}_with_indices", f"{name}_with_indices_backward"]
        yield rank, getattr(torch.ops.aten, name), names
        yield rank, _unpool, [f"max_unpool{rank}d"]


def _habits(rank: int, operator: Callable[[Any, list[int]], Any]) -> tuple[int, bool]:
    """The dtypes that it takes, as bits, and whether its results stay channels-last."""
    dtypes, keeps_channels_last = 0, False
    for number, dtype in enumerate(_DTYPES):
        ones = torch.ones((2, 2) + (4,) * rank, dtype=dtype, device="cpu")
        ones = ones.contiguous(memory_format=_CHANNELS_LAST.get(rank, torch.contiguous_format))
        with contextlib.suppress(RuntimeError):
            result = operator(ones, [2] * rank)
            dtypes |= 1 << number
            keeps_channels_last = (result[0] if type(result) is tuple else result).stride(1) == 1
    return dtypes, keeps_channels_last


def _probe() -> list[tuple[list[str], tuple[int, bool]]]:
    """On a thread of its own, which has none of the caller's modes, and whose OpenMP workers end
    with it. Workers of the caller's would hang PyTorch in the child of a fork.
    """
    found: list[tuple[list[str], tuple[int, bool]]] = []
    errors: list[Exception] = []

    def work() -> None:
        try:
            found.extend((names, _habits(rank, operator)) for rank, operator, names in _families())
        except Exception as error:
            errors.append(error)

    thread = threading.Thread(target=work)
    thread.start()
    thread.join()
    if errors:
        raise errors[0]
    return found


def _silence_warning_of_overrides() -> None:
    """PyTorch gives it once in a process, and straight to stderr unless Python caused it."""
    libraries = [torch.library.Library("libpool", "FRAGMENT") for _ in range(2)]
    libraries[0].define("nothing() -> ()")
    for library in libraries:
        library.m.impl("nothing", "CPU", lambda: None)
    for library in libraries[::-1]:
        library._destroy()


def _check(reason: bytes | None) -> None:
    if reason is not None:
        restore()
        raise ImportError(
            f"libpool.torch cannot use PyTorch {torch.__version__}: {reason.decode()}"
        )


def take_over() -> None:
    _check(_library.pool_torch_load(bytes(Path(torch.__file__).parent / "lib" / "libtorch_cpu.so")))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        _silence_warning_of_overrides()
        families = _probe()
    for names, habits in families:
        for name in names:
            _check(_library.pool_torch_take_over(name.encode(), *habits))


def set_enabled(is_enabled: bool) -> None:
    _library.pool_torch_set_enabled(is_enabled)


def restore() -> None:
    _library.pool_torch_restore()
