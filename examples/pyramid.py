"""Builds Zarr pyramids of a 16-bit volume and of its labels, in a quarter of their size in memory.

It needs dask[distributed] and zarr, and takes the folder to write to.
"""

import sys
from pathlib import Path
from typing import Any

import dask.array as da
import numpy as np
from distributed import Client, LocalCluster

import libpool

SHAPE, CHUNK, LEVELS, WORKERS = (801, 805, 809), 128, 4, 2


def make_data(folder: Path) -> int:
    """Stands in for a microscope and a segmentation. Returns their bytes."""
    z, y, x = (da.arange(side, dtype=np.uint32, chunks=CHUNK) for side in SHAPE)
    z, y = z[:, None, None], y[:, None]
    volume = (40 * z + 20 * y + x).astype(np.uint16)
    labels = z // 37 * 10_000 + y // 41 * 100 + x // 43
    volume.to_zarr(folder / "volume" / "0")
    labels.to_zarr(folder / "labels" / "0")
    return int(volume.nbytes + labels.nbytes)


def halve(level: Any, reduction: Any) -> Any:
    return libpool.block_reduce(level, 2, reduction, dtype=level.dtype)


def build_pyramid(folder: Path, reduction: str) -> None:
    for number in range(1, LEVELS):
        finer = da.from_zarr(folder / str(number - 1))
        halve(finer, reduction).rechunk(CHUNK).to_zarr(folder / str(number))
    # The far corner has the partial blocks.
    start = tuple(slice(side // 16 * 16 - 16, None) for side in SHAPE)
    corner = da.from_zarr(folder / "0")[start].compute()
    for _ in range(1, LEVELS):
        corner = halve(corner, reduction)
    coarsest = da.from_zarr(folder / str(LEVELS - 1)).compute()
    assert np.array_equal(coarsest[tuple(slice(-side, None) for side in corner.shape)], corner)
    print(f"{folder}: {LEVELS} levels, down to {coarsest.shape}")


def main() -> None:
    folder = Path(sys.argv[1])
    limit = make_data(folder) // 4 // WORKERS
    options = {"threads_per_worker": 1, "memory_limit": limit, "dashboard_address": None}
    with LocalCluster(n_workers=WORKERS, **options) as cluster, Client(cluster):
        build_pyramid(folder / "volume", "mean")
        build_pyramid(folder / "labels", "mode")


if __name__ == "__main__":
    main()
