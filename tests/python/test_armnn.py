"""libpool.armnn against the definition. tests/native compares 2D with Arm NN itself."""

import ml_dtypes
import numpy as np
import pytest

import definition
from libpool import armnn
from problems import assert_close, assert_same, between, pick, random_values, seeds

AXIS_FIELDS = (
    ("pool_depth", "stride_z", "pad_front", "pad_back"),
    ("pool_height", "stride_y", "pad_top", "pad_bottom"),
    ("pool_width", "stride_x", "pad_left", "pad_right"),
)
LAYERS = {
    2: (armnn.pooling2d, armnn.Pooling2dDescriptor, armnn.DataLayout.NHWC),
    3: (armnn.pooling3d, armnn.Pooling3dDescriptor, armnn.DataLayout.NDHWC),
}


def random_layer(rng, rank):
    """Return a descriptor, the spatial sizes of its input, and its windows."""
    descriptor = LAYERS[rank][1](
        pool_type=pick(rng, *armnn.PoolingAlgorithm),
        output_shape_rounding=pick(rng, *armnn.OutputShapeRounding),
        padding_method=pick(rng, *armnn.PaddingMethod),
    )
    is_single_window = between(rng, 0, 7) == 0
    space, axes = [between(rng, 1, 7) for _ in range(rank)], []
    for size, fields in zip(space, AXIS_FIELDS[-rank:], strict=True):
        before, after = between(rng, 0, 3), between(rng, 0, 3)
        kernel, stride = between(rng, 1, min(4, size + before + after)), between(rng, 1, 3)
        windows = definition.axis_windows(
            size, kernel, stride, 1, before, after, descriptor.output_shape_rounding, True
        )
        axes.append(windows[:1] if is_single_window else windows)
        values = (kernel, 0 if is_single_window else stride, before, after)
        for field, value in zip(fields, values, strict=True):
            setattr(descriptor, field, value)
    return descriptor, space, axes


@pytest.mark.parametrize("rank", LAYERS)
@pytest.mark.parametrize("dtype", ["f4", "f2", ml_dtypes.bfloat16, "u1", "i1", "i2"])
def test_random_layers(rank, dtype):
    pooling, _, channels_last = LAYERS[rank]
    for rng in seeds(60):
        descriptor, space, axes = random_layer(rng, rank)
        x = random_values(rng, (2, pick(rng, 1, 3, 18), *space), dtype)
        is_quantized = x.dtype.kind in "iu"
        source, result = (0.1, between(rng, 0, 99)), (pick(rng, 0.1, 0.07), between(rng, 0, 99))
        real = (x.astype("f8") - source[1]) * np.float32(source[0]) if is_quantized else x
        reduction = ("max", "mean", "rms")[descriptor.pool_type]
        divisor = ("padded_window", "real_elements")[descriptor.padding_method]
        expected = definition.pool(real, reduction, axes, divisor)
        if pick(rng, False, True):
            descriptor.data_layout = channels_last
            x, expected = np.moveaxis(x, 1, -1), np.moveaxis(expected, 1, -1)
        actual = pooling(x, descriptor, quantization=source, output_quantization=result)
        assert actual.dtype == x.dtype
        assert armnn.infer_output_shape(x.shape, descriptor) == expected.shape
        if is_quantized:
            definition.assert_quantized(actual, expected, result)
        else:
            assert_close(actual, expected, descriptor)


def test_out_and_the_default_quantization():
    x = np.array([[[[0, 1, 200, 201]]]], "u1")
    descriptor = armnn.Pooling2dDescriptor(
        armnn.PoolingAlgorithm.AVERAGE, pool_width=2, pool_height=1, stride_x=2, stride_y=1
    )
    whole = np.full((1, 1, 1, 4), 9, "u1")
    armnn.pooling2d(x, descriptor, quantization=(1, 128), out=whole[..., ::2])
    assert_same(whole, np.array([[[[0, 9, 201, 9]]]], "u1"))


def test_stringify():
    assert list(armnn.stringify(armnn.Pooling3dDescriptor(2, *range(1, 13), 1, 0, 3)).items()) == [
        ("Type", "L2"),
        ("Padding(T,L,B,R,F,B)", "(3,1,4,2,5,6)"),
        ("(Width,Height,Depth)", "(7,8,9)"),
        ("Stride(X,Y,Z)", "(10,11,12)"),
        ("OutputShapeRounding", "Ceiling"),
        ("PaddingMethod", "IgnoreValue"),
        ("DataLayout", "NDHWC"),
    ]
    assert armnn.stringify(armnn.Pooling2dDescriptor(pool_type=3))["Type"] == "Unknown"


@pytest.mark.parametrize(
    ("error", "name", "arguments"),
    [
        (TypeError, "descriptor", {"descriptor": armnn.Pooling3dDescriptor()}),
        (ValueError, "pad_top", {"descriptor": armnn.Pooling2dDescriptor(pad_top=2**32)}),
        (ValueError, "data_layout", {"descriptor": armnn.Pooling2dDescriptor(data_layout=3)}),
        (TypeError, "input", {"input": np.ones((1, 1, 2, 2), "f8")}),
        (ValueError, "input", {"input": np.ones((1, 2, 2), "u1")}),
        (ValueError, "quantization", {"quantization": (0, 0)}),
        (ValueError, "out", {"out": np.ones((1, 1, 2, 2), "u1")}),
    ],
)
def test_bad_arguments_are_named(error, name, arguments):
    good = {"input": np.ones((1, 1, 2, 2), "u1"), "descriptor": armnn.Pooling2dDescriptor()}
    with pytest.raises(error, match=name):
        armnn.pooling2d(**good | arguments)
