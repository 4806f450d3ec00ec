"""Fast CPU pooling.

block_reduce, box_filter and rolling take any array, with NumPy's habits. max_pool, avg_pool and the
rest are the layers of networks, along one to three axes.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from . import armnn
    from ._functional import (
        adaptive_avg_pool,
        adaptive_avg_pool_backward,
        adaptive_max_pool,
        adaptive_max_pool_backward,
        avg_pool,
        avg_pool_backward,
        lp_pool,
        lp_pool_backward,
        max_pool,
        max_pool_backward,
        max_unpool,
    )
    from ._general import kernel_name, pool, pool_backward, pool_with_indices
    from ._native import get_num_threads, set_num_threads
    from ._ranks import (
        adaptive_avg_pool1d,
        adaptive_avg_pool2d,
        adaptive_avg_pool3d,
        adaptive_max_pool1d,
        adaptive_max_pool2d,
        adaptive_max_pool3d,
        avg_pool1d,
        avg_pool2d,
        avg_pool3d,
        lp_pool1d,
        lp_pool2d,
        lp_pool3d,
        max_pool1d,
        max_pool2d,
        max_pool3d,
        max_unpool1d,
        max_unpool2d,
        max_unpool3d,
    )
    from ._windows import block_reduce, box_filter, rolling

__all__ = [
    "__version__",
    "adaptive_avg_pool",
    "adaptive_avg_pool1d",
    "adaptive_avg_pool2d",
    "adaptive_avg_pool3d",
    "adaptive_avg_pool_backward",
    "adaptive_max_pool",
    "adaptive_max_pool1d",
    "adaptive_max_pool2d",
    "adaptive_max_pool3d",
    "adaptive_max_pool_backward",
    "armnn",
    "avg_pool",
    "avg_pool1d",
    "avg_pool2d",
    "avg_pool3d",
    "avg_pool_backward",
    "block_reduce",
    "box_filter",
    "get_num_threads",
    "kernel_name",
    "lp_pool",
    "lp_pool1d",
    "lp_pool2d",
    "lp_pool3d",
    "lp_pool_backward",
    "max_pool",
    "max_pool1d",
    "max_pool2d",
    "max_pool3d",
    "max_pool_backward",
    "max_unpool",
    "max_unpool1d",
    "max_unpool2d",
    "max_unpool3d",
    "pool",
    "pool_backward",
    "pool_with_indices",
    "rolling",
    "set_num_threads",
]

__version__: str


def _import_names() -> None:
    """On first use: `python -m libpool.torch` must not import NumPy before its script has set the
    environment that NumPy's BLAS reads.
    """
    from . import _functional, _general, _help, _native, _ranks, _windows

    names: dict[str, Any] = {
        "armnn": importlib.import_module(".armnn", __name__),
        "__version__": _native.library.pool_version().decode(),
    }
    for module in (_functional, _general, _native, _ranks, _windows):
        names |= vars(module)
    for name in __all__:
        _help.explain(name, names[name])
    globals().update({name: names[name] for name in __all__})


if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        _import_names()
        return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
