"""Routes PyTorch's CPU pooling through libpool, with no change to the model."""

import contextlib
import threading
from collections.abc import Iterator

__all__ = ["disable", "enable", "enabled", "is_enabled"]

_OLDEST_RELEASE = (2, 10)
_lock = threading.RLock()
_is_enabled = False


def _require_pytorch() -> None:
    try:
        import torch
    except ImportError as error:
        raise ImportError(f"libpool.torch needs PyTorch 2.10 or later: {error}") from error
    if tuple(int(part) for part in torch.__version__.split(".")[:2]) < _OLDEST_RELEASE:
        raise ImportError(f"libpool.torch needs PyTorch 2.10 or later, not {torch.__version__}")


def enable() -> None:
    """Take over PyTorch's pooling operators, for every thread. Calling it again does nothing.

    No other thread may be pooling with PyTorch meanwhile.
    """
    global _is_enabled
    with _lock:
        if not _is_enabled:
            _require_pytorch()
            from . import _operators

            _operators.take_over()
            _is_enabled = True


def disable() -> None:
    """Restore PyTorch's own kernels. No other thread may be pooling with PyTorch meanwhile."""
    global _is_enabled
    with _lock:
        if _is_enabled:
            from . import _operators

            _operators.restore()
            _is_enabled = False


def is_enabled() -> bool:
    """Tell whether libpool has PyTorch's pooling operators."""
    return _is_enabled


@contextlib.contextmanager
def enabled() -> Iterator[None]:
    """Enable for a block, and afterwards leave the switch as it was."""
    was_enabled = is_enabled()
    enable()
    try:
        yield
    finally:
        (enable if was_enabled else disable)()
