"""Fast CPU pooling for arrays of shape (N, C, ...), with one to three spatial axes."""

from . import armnn
from ._functional import (
    adaptive_avg_pool,
    adaptive_avg_pool_backward,
    adaptive_max_pool,
    adaptive_max_pool_backward,
    avg_pool,
    avg_pool_backward,
    lp_pool,
    max_pool,
    max_pool_backward,
    max_unpool,
)
from ._general import kernel_name, pool, pool_backward, pool_with_indices
from ._native import get_num_threads, set_num_threads
from ._native import version as __version__

__all__ = [
    "__version__",
    "adaptive_avg_pool",
    "adaptive_avg_pool_backward",
    "adaptive_max_pool",
    "adaptive_max_pool_backward",
    "armnn",
    "avg_pool",
    "avg_pool_backward",
    "get_num_threads",
    "kernel_name",
    "lp_pool",
    "max_pool",
    "max_pool_backward",
    "max_unpool",
    "pool",
    "pool_backward",
    "pool_with_indices",
    "set_num_threads",
]
