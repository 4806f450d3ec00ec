"""Routes PyTorch's CPU pooling through libpool, with no change to the model."""

import contextlib
import dataclasses
import os
import threading
from collections.abc import Iterator
from types import ModuleType

__all__ = ["disable", "enable", "enabled", "is_enabled"]

_OLDEST_RELEASE = (2, 10)


@dataclasses.dataclass(eq=False)
class _Scope:
    """A block of `enabled` and the thread that opened it, or all that is outside such blocks."""

    thread: int | None
    is_on: bool


_lock = threading.RLock()
_outside = _Scope(None, False)
_blocks: list[_Scope] = []
_installed: ModuleType | None = None  # _operators, once its kernels are registered


def _end_other_threads_blocks() -> None:
    """A child inherits the switch, but not the threads that would end those blocks."""
    others = [block for block in _blocks if block.thread != threading.get_ident()]
    if others:
        _outside.is_on = is_enabled()
        _blocks[:] = [block for block in _blocks if block not in others]
    _lock.release()


if hasattr(os, "register_at_fork"):  # a child would lack the thread that holds the lock
    os.register_at_fork(
        before=_lock.acquire,
        after_in_parent=_lock.release,
        after_in_child=_end_other_threads_blocks,
    )


def _require_pytorch() -> None:
    try:
        import torch
    except ImportError as error:
        raise ImportError(f"libpool.torch needs PyTorch 2.10 or later: {error}") from error
    if tuple(int(part) for part in torch.__version__.split(".")[:2]) < _OLDEST_RELEASE:
        raise ImportError(f"libpool.torch needs PyTorch 2.10 or later, not {torch.__version__}")


def _install() -> None:
    """PyTorch's dispatcher is not made to change under running calls, so it changes only once."""
    global _installed
    if _installed is not None:
        return
    _require_pytorch()  # outside the lock, which a thread that is importing PyTorch may want
    from . import _operators

    with _lock:
        if _installed is None:
            _operators.take_over()
            _installed = _operators
            _update()


def _uninstall() -> None:
    """Give tests and benchmarks an untouched PyTorch to compare with. No thread may be pooling."""
    global _installed
    with _lock:
        disable()
        if _installed is not None:
            _installed.restore()
            _installed = None


def _update() -> None:
    if _installed is not None:
        _installed.set_enabled(is_enabled())


def _switch(is_on: bool) -> None:
    with _lock:
        own = [block for block in _blocks if block.thread == threading.get_ident()]
        (own[-1] if own else _outside).is_on = is_on
        _update()


def enable() -> None:
    """Send PyTorch's pooling to libpool, on every thread."""
    _install()
    _switch(True)


def disable() -> None:
    """Send pooling to PyTorch's own kernels, once no other thread is in a block of `enabled`."""
    _switch(False)


def is_enabled() -> bool:
    """Tell whether PyTorch's pooling goes to libpool."""
    with _lock:
        innermost = {block.thread: block.is_on for block in _blocks}
        return any(innermost.values()) if innermost else _outside.is_on


@contextlib.contextmanager
def enabled() -> Iterator[None]:
    """Enable for a block. Blocks may nest and overlap; after the last, the switch is as it was."""
    _install()
    block = _Scope(threading.get_ident(), True)
    with _lock:
        _blocks.append(block)
        _update()
    try:
        yield
    finally:
        with _lock:
            _blocks.remove(block)
            _update()
