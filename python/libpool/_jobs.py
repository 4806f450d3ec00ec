"""The options of block_reduce, box_filter and rolling as a pool_windows_t, and running that."""

import ctypes
import functools
import math
import numbers
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ._arrays import Array, DType, Shape, as_output, is_nested
from ._axes import axis_numbers
from ._checks import choice, flag, integer
from ._intake import in_memory, is_masked, require_booleans
from ._native import (
    ARRAY_LAYOUTS,
    DATA_TYPES,
    MOST_AXES,
    STRIDED,
    SWAPPED,
    Masks,
    Windows,
    address_of,
    check,
    data_type_of,
    library,
)

_STATISTICS = {
    name: code
    for code, name in enumerate(
        ("mean", "sum", "min", "max", "rms", "count", "var", "std", "mode", "median")
    )
}
_EDGES = {"partial": 0, "trim": 1}
_CENTRED, _TRAILING = 2, 3
_ABSENT = 0
_BORDERS = {"reflect": 1, "mirror": 2, "nearest": 3, "wrap": 4, "constant": 5}
_NAN_RULES = {"propagate": 0, "skip": 1}


class Options(NamedTuple):
    """`style` is the value of the function's own option, which `function` names."""

    function: str
    style: Any
    size: Any
    axes: Any
    reduction: str
    cval: Any
    nodata: Any
    nan: str | None
    min_count: int | None
    ddof: int
    dtype: DType | None


def _sizes(size: Any, axes: Any, rank: int, axes_name: str) -> Shape:
    along = range(rank) if axes is None else axis_numbers(axes_name, axes, rank)
    each = size if isinstance(size, tuple) else (size,) * len(along)
    if len(each) != len(along):
        advice = "; name those that you mean, as in axes=(0, 1)" if axes is None else ""
        raise ValueError(
            f"size has {len(each)} entries, but there are {len(along)} {axes_name}{advice}"
        )
    sizes = {axis: integer("size", item, 1) for axis, item in zip(along, each, strict=True)}
    return tuple(sizes.get(axis, 1) for axis in range(rank))


def _real(name: str, value: Any) -> float:
    if not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    return value if isinstance(value, float) else integer(name, value, -(2**1023), 2**1023)


def _element(value: float, dtype: DType) -> bytes | None:
    """None where the type has no such value. Floats take the nearest."""
    dtype = dtype.newbyteorder("=")
    if dtype.kind in "iub":
        low, high = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
        fits = low <= value <= high and value == int(value)
        return np.array(int(value), dtype).tobytes() if fits else None
    with np.errstate(all="ignore"):
        stored = np.array(float(value)).astype(dtype)
    return stored.tobytes() if math.isfinite(stored) == math.isfinite(value) else None


def _packer(name: str, dtype: DType, rank: int) -> Callable[..., bytes]:
    """Makes a pool_array_t of that type and rank from an address, the shape and the strides."""
    if rank > MOST_AXES:
        raise ValueError(f"{name} has {rank} axes, but at most {MOST_AXES} are allowed")
    layout = ARRAY_LAYOUTS[rank]
    data_type = data_type_of(
        f"the dtype of {name}", dtype if dtype.isnative else dtype.newbyteorder()
    )
    flags = STRIDED if dtype.isnative else STRIDED | SWAPPED
    return functools.partial(layout.pack, layout.size, data_type, rank, flags)


def _describe_flags(name: str, flags: Array | None) -> bytes | None:
    if flags is None:
        return None
    return _packer(name, flags.dtype, flags.ndim)(address_of(flags), *flags.shape, *flags.strides)


def _masked_like(array: Any, result: Array, absent: Array) -> Array:
    """Keeps a fill value that was chosen, since NumPy's own may pass for data."""
    fill = array.fill_value.item()
    is_kept = fill != np.ma.default_fill_value(array.dtype) and _element(fill, result.dtype)
    return np.ma.MaskedArray(result, absent, fill_value=fill if is_kept else None)


class Job:
    """Checked options, for arrays of one type and rank."""

    def __init__(self, dtype: DType, rank: int, options: Options) -> None:
        function, style, size, axes, reduction, cval, nodata, nan, min_count, ddof, _ = options
        self._pack_input = _packer("a", dtype, rank)
        self.sizes = _sizes(size, axes, rank, "axis" if function == "rolling" else "axes")
        windows = Windows(ctypes.sizeof(Windows), choice("reduction", reduction, _STATISTICS))
        self._windows = windows
        windows.size[:rank] = self.sizes
        if function == "block_reduce":
            windows.placement = choice("edge", style, _EDGES)
        elif function == "box_filter":
            windows.placement, windows.border = _CENTRED, choice("mode", style, _BORDERS)
            windows.border_value = _real("cval", cval)
            if style == "constant" and cval == nodata:
                windows.border = _ABSENT
        else:
            windows.placement = _CENTRED if flag("center", style) else _TRAILING
        skips_by_default = function == "rolling" or min_count is not None
        windows.skips_nan = skips_by_default if nan is None else choice("nan", nan, _NAN_RULES)
        if min_count is None:
            min_count = math.prod(self.sizes) if function == "rolling" else 1
        windows.min_count = integer("min_count", min_count, 0)
        windows.ddof = integer("ddof", ddof, 0)
        self.dtype = self._usual_dtype(dtype, options) if options.dtype is None else options.dtype
        self._pack_output = _packer("the result", self.dtype, rank)
        if nodata is not None:
            windows.nodata = _element(_real("nodata", nodata), dtype)
            windows.fill = _element(nodata, self.dtype) if self.dtype.kind in "iub" else None
        self._packed = bytes(windows)  # points into what `windows` keeps alive
        self._has_blocks = function == "block_reduce"
        self._trims = self._has_blocks and style == "trim"

    def _usual_dtype(self, dtype: DType, options: Options) -> DType:
        if options.function == "rolling" and (dtype.kind in "iub" or options.reduction == "count"):
            return np.dtype(np.float64)
        plain = Windows(ctypes.sizeof(Windows), self._windows.statistic)
        scalar = _packer("a", dtype, 0)(0)
        result = ctypes.create_string_buffer(scalar, len(scalar))
        check(library.pool_infer_array(bytes(plain), scalar, result))
        code = ARRAY_LAYOUTS[0].unpack(result.raw)[1]
        return np.dtype(next(name for name, each in DATA_TYPES.items() if each == code))

    def result_shape(self, shape: Shape) -> Shape:
        if not self._has_blocks:
            return shape
        sides = zip(shape, self.sizes, strict=True)
        return tuple(side // size if self._trims else -(-side // size) for side, size in sides)

    def fill(self, array: Array, result: Array | None = None, masks: bytes | None = None) -> Array:
        """The one call of the library. A new result's axes lie in memory as the array's do."""
        shape = array.shape
        if result is None:
            new_shape = self.result_shape(shape) if self._has_blocks else None
            result = np.empty_like(array, self.dtype, "K", False, new_shape)
        if status := library.pool_reduce_array(
            self._packed,
            self._pack_input(address_of(array), *shape, *array.strides),
            self._pack_output(address_of(result), *result.shape, *result.strides),
            masks,
        ):
            check(status)
        return result

    def run(self, array: Array, where: Any = None, out: Array | None = None) -> Array:
        if where is not None:
            where = in_memory("where", where)
            require_booleans(where)
            where = where.filled(False) if is_masked(where) else where
        mask = np.ma.getmask(array) if is_masked(array) else None
        if out is not None:
            as_output(out, self.result_shape(array.shape), self.dtype)
            if mask is not None and not is_masked(out):
                raise TypeError("out must be a masked array, as a is")
        data, target = np.asarray(array), None if out is None else np.asarray(out)
        read = [each for each in (data, where, mask) if isinstance(each, np.ndarray)]
        is_usable = (
            target is not None
            and is_nested(target)
            and not any(np.may_share_memory(target, each) for each in read)
        )
        absent = None
        if mask is not None or is_masked(out):
            absent = np.empty_like(data, bool, shape=self.result_shape(data.shape))
        masks = Masks(
            ctypes.sizeof(Masks),
            _describe_flags("where", where),
            _describe_flags("mask", mask if isinstance(mask, np.ndarray) else None),
            _describe_flags("output_mask", absent),
        )
        result = self.fill(data, target if is_usable else None, bytes(masks))
        if out is None or target is None:
            return result if absent is None else _masked_like(array, result, absent)
        if result is not target:
            target[...] = result
        if absent is not None:
            out.mask = absent  # type: ignore[attr-defined]
        return out


# `typed` keeps 2.0 from finding the job of 2.
@functools.lru_cache(maxsize=256, typed=True)
def find_job(dtype: DType, rank: int, *options: Any) -> Job:
    return Job(dtype, rank, Options(*options))
