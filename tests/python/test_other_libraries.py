"""The layers, where they do what other libraries do."""

import bottleneck
import cv2
import numpy as np
import pytest
import torch
from ml_dtypes import bfloat16
from scipy.ndimage import maximum_filter, uniform_filter
from skimage.measure import block_reduce

from libpool import avg_pool, max_pool, pool


@pytest.mark.parametrize("k", [3, 7])
def test_the_table(k):
    a = np.random.default_rng(k).random((22, 30), np.float32)
    r, both = k // 2, {"axes": (0, 1)}
    fill = [(0, -side % k) for side in a.shape]
    whole = a[: 22 // k * k, : 30 // k * k]
    holed = np.where(np.arange(30) % 4 == 2, np.nan, a)
    for theirs, ours in [
        (block_reduce(a, k, np.mean), avg_pool(np.pad(a, fill), k, **both)),
        (maximum_filter(a, k), max_pool(a, k, 1, r, **both)),
        (uniform_filter(a, k), avg_pool(np.pad(a, r, "symmetric"), k, 1, **both)),
        (cv2.erode(a, np.ones((k, k))), pool(a, "min", kernel_size=k, stride=1, padding=r, **both)),
        (
            cv2.resize(whole, None, fx=1 / k, fy=1 / k, interpolation=cv2.INTER_AREA),
            avg_pool(whole, k, **both),
        ),
        (
            bottleneck.move_max(holed, k, min_count=1),
            pool(holed, "max", kernel_size=k, stride=1, padding=[(k - 1, 0)], nan="skip", axes=-1),
        ),
    ]:
        np.testing.assert_allclose(ours, theirs, rtol=1e-5)


def test_bfloat16_goes_back_to_pytorch():
    y = max_pool(np.array([1, 2.5], bfloat16), 2, axes=0)
    assert torch.from_numpy(y.view(np.int16)).view(torch.bfloat16).tolist() == [2.5]
