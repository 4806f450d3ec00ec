"""Interleaved images, against OpenCV."""

import itertools
from collections.abc import Iterator
from functools import partial

import cv2
import numpy as np

from .calls import Library, Spec
from .checks import require_close
from .model import Contest, Problem, Row
from .shapes import Sizes, filled, filtering, tiling

_CHANNELS = {"gray": 1, "RGB": 3, "RGBA": 4}
_SIZES = ((840, 1200), (1080, 1920), (2160, 3840))
_REDUCTIONS = {"blur": "mean", "dilate": "max", "erode": "min", "resize": "mean"}
_FILTER_SIDES = (2, 3, 5, 11, 31, 101)
_RESIZE_FACTORS = (2, 3, 4, 8, 20, 60)


def _contest(library: Library, function: str, data_type: str, shape: Sizes, side: int) -> Contest:
    window = (side, side)
    layer = (tiling if function == "resize" else filtering)("", shape, window, counts_padding=True)
    spec = Spec(_REDUCTIONS[function], source_type=data_type)
    ours = library.pool(layer, spec, filled(shape, data_type, "nhwc"), "nhwc")
    image, result = (np.moveaxis(array[0], 0, -1) for array in (ours.source, ours.result))
    output = np.empty_like(result)
    if function == "resize":
        size = (result.shape[1], result.shape[0])
        rival = partial(cv2.resize, image, size, output, interpolation=cv2.INTER_AREA)
    elif function == "blur":
        rival = partial(cv2.blur, image, window, output, borderType=cv2.BORDER_CONSTANT)
    else:
        rival = partial(getattr(cv2, function), image, np.ones(window, np.uint8), output)
    rival()
    require_close(result, output, steps=spec.reduction == "mean")
    return Contest(ours, rival)


def image_rows(library: Library) -> Iterator[Row]:
    for function, data_type in itertools.product(_REDUCTIONS, ("u8", "f32")):
        sides = _RESIZE_FACTORS if function == "resize" else _FILTER_SIDES
        for turn, (colours, channels) in enumerate(_CHANNELS.items()):
            problems = []
            for number, side in enumerate(sides):
                # The sizes take turns, so each window meets each size in one of the three rows.
                height, width = _SIZES[(turn + number) % len(_SIZES)]
                shape = (1, channels, height, width)
                prepare = partial(_contest, library, function, data_type, shape, side)
                problems.append(Problem(f"{side}x{side} on {width}x{height}", prepare))
            yield Row(f"{function} {data_type}", "OpenCV", colours, None, 0.85, problems)
