"""block_reduce, box_filter and rolling on Dask arrays: each chunk is one call in memory."""

import itertools
import math
from typing import Any

import dask.array as da
import numpy as np
from dask.array.overlap import ensure_minimum_chunksize

from ._arrays import Array, Shape
from ._intake import in_memory, is_dask, is_masked, require_booleans
from ._jobs import Job, Options, find_job


def _reduce_chunk(chunk: Array, where: Array | None = None, *, options: Options) -> Array:
    return find_job(chunk.dtype, chunk.ndim, *options).run(chunk, where)


def _check(array: Any, where: Any, options: Options) -> Array:
    """Runs the job on no such arrays at all, so that it is refused now. Returns an empty result."""
    empty = np.empty((0, *array.shape), array.dtype)
    none = np.ma.MaskedArray(empty) if is_masked(array._meta) else empty
    flags = None if where is None else np.broadcast_to(True, where.shape)
    result = _reduce_chunk(none, flags, options=options._replace(size=(1, *options.size)))
    return result.reshape((0,) * array.ndim)


def _whole_blocks(chunks: Shape, size: int) -> Shape:
    """Each cut moves on to the end of its block."""
    side = sum(chunks)
    cuts = sorted({min(-(-cut // size) * size, side) for cut in itertools.accumulate(chunks)} - {0})
    return tuple(end - begin for begin, end in itertools.pairwise([0, *cuts])) or (0,)


def _reduce_blocks(arrays: list[Any], job: Job, options: Options, meta: Array) -> Any:
    if options.style == "trim":
        sides = zip(job.result_shape(arrays[0].shape), job.sizes, strict=True)
        kept = tuple(slice(count * size) for count, size in sides)
        arrays = [each[kept] for each in arrays]
    chunks = tuple(map(_whole_blocks, arrays[0].chunks, job.sizes))
    results = tuple(
        tuple(-(-chunk // size) for chunk in along)
        for along, size in zip(chunks, job.sizes, strict=True)
    )
    arrays = [each.rechunk(chunks) for each in arrays]
    return da.map_blocks(_reduce_chunk, *arrays, options=options, chunks=results, meta=meta)


def _slide(arrays: list[Any], job: Job, options: Options, meta: Array) -> Any:
    """Each chunk borrows from its neighbours. One at an end of the array makes its own border."""
    chunks, depths, boundaries = [], {}, {}
    for axis, (along, size) in enumerate(zip(arrays[0].chunks, job.sizes, strict=True)):
        trails = options.function == "rolling" and not options.style
        reach = size - 1 if trails else size // 2
        cut = (
            (sum(along),) if reach >= sum(along) else ensure_minimum_chunksize(max(reach, 1), along)
        )
        chunks.append(cut)
        depths[axis] = 0 if len(cut) == 1 else (reach, 0) if trails else reach
        boundaries[axis] = "periodic" if options.style == "wrap" and depths[axis] else "none"
    arrays = [each.rechunk(tuple(chunks)) for each in arrays]
    return da.map_overlap(
        _reduce_chunk, *arrays, options=options, depth=depths, boundary=boundaries, meta=meta
    )


def reduce_lazily(array: Any, where: Any, job: Job, options: Options) -> Any:
    if any(math.isnan(side) for side in array.shape):
        raise ValueError("a has chunks of unknown sizes; call its compute_chunk_sizes() first")
    options = options._replace(size=job.sizes, axes=None)
    arrays = [array]
    if where is not None:
        where = where if is_dask(where) else da.from_array(in_memory("where", where), asarray=False)
        require_booleans(where)
        if where.ndim > array.ndim:
            raise ValueError("where has more axes than a")
    meta = _check(array, where, options) if array.ndim else np.empty((), job.dtype)
    if where is not None:
        # Cut first, so that no chunk is broadcast further than the array's own.
        sides = zip(where.shape, array.chunks[array.ndim - where.ndim :], strict=True)
        where = where.rechunk(tuple(along if side != 1 else (1,) for side, along in sides))
        arrays.append(da.broadcast_to(where, array.shape, array.chunks))
    if array.size == 0:
        return da.empty_like(array, job.dtype, shape=job.result_shape(array.shape), chunks=-1)
    reduce = _reduce_blocks if options.function == "block_reduce" else _slide
    return reduce(arrays, job, options, meta)
