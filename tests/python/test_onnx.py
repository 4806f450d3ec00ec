"""ONNX's own node tests, and seeded random problems against ONNX Runtime."""

from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import helper, numpy_helper
from onnx.backend.test.loader import load_model_tests

import libpool
from problems import (
    any_layout,
    assert_close,
    assert_same,
    between,
    pick,
    random_shape,
    random_values,
    random_window,
    seeds,
)

REDUCTIONS = {"MaxPool": "max", "AveragePool": "mean", "LpPool": "lp"}
NODE_TESTS = {
    test.name: Path(test.model_dir) for test in load_model_tests(kind="node") if "pool" in test.name
}


def window_options(attributes):
    rank = len(attributes["kernel_shape"])
    pads = attributes.get("pads", [0] * 2 * rank)
    auto_pad = attributes.get("auto_pad", b"NOTSET").decode().lower()
    return {
        "kernel_size": attributes["kernel_shape"],
        "stride": attributes.get("strides", 1),
        "dilation": attributes.get("dilations", 1),
        "padding": auto_pad
        if "same" in auto_pad
        else list(zip(pads[:rank], pads[rank:], strict=True)),
    }


def run_libpool(node, x, indices=None, output_shape=None):
    attributes = {item.name: helper.get_attribute_value(item) for item in node.attribute}
    if node.op_type == "MaxUnpool":
        y = libpool.max_unpool(x, indices, index_kind="tensor", **window_options(attributes))
        # This node test numbers its indices within the inferred shape, not within output_shape.
        missing = np.subtract(y.shape if output_shape is None else output_shape, y.shape)
        return [np.pad(y, [(0, count) for count in missing])]
    options = {"convention": "onnx", "norm_type": attributes.get("p")}
    if not node.op_type.startswith("Global"):
        options.update(window_options(attributes), ceil_mode=attributes.get("ceil_mode", 0))
    elif x.ndim == 3:
        options["axes"] = 2
    if attributes.get("count_include_pad"):
        options["divisor"] = "padded_window"
    if attributes.get("storage_order"):
        options["index_kind"] = "tensor_column_major"
    reduction = REDUCTIONS[node.op_type.removeprefix("Global")]
    if len(node.output) == 2:
        return libpool.pool_with_indices(x, reduction, **options)
    return [libpool.pool(x, reduction, **options)]


def run_onnxruntime(node, **inputs):
    described = [
        helper.make_tensor_value_info(
            name, helper.np_dtype_to_tensor_dtype(array.dtype), array.shape
        )
        for name, array in inputs.items()
    ]
    graph = helper.make_graph(
        [node], "pool", described, [onnx.ValueInfoProto(name=name) for name in node.output]
    )
    opset = 7 if node.op_type == "GlobalLpPool" else 19
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)], ir_version=9)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    return session.run(None, {name: np.ascontiguousarray(array) for name, array in inputs.items()})


def load_arrays(folder, prefix):
    paths = sorted(folder.glob(f"test_data_set_0/{prefix}_*.pb"))
    return [numpy_helper.to_array(onnx.load_tensor(path)) for path in paths]


def test_the_node_tests_were_found():
    assert len(NODE_TESTS) >= 53


@pytest.mark.parametrize("name", sorted(NODE_TESTS))
def test_node(name):
    folder = NODE_TESTS[name]
    (node,) = onnx.load(folder / "model.onnx").graph.node
    results = run_libpool(node, *load_arrays(folder, "input"))
    for actual, expected in zip(results, load_arrays(folder, "output"), strict=True):
        assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
        np.testing.assert_allclose(actual, expected, rtol=1e-3, atol=1e-6)


def random_attributes(rng, space):
    kernel, stride, dilation = random_window(rng, space)
    if pick(rng, False, False, True):
        # ONNX Runtime departs from the specification for SAME with dilation or with gaps.
        stride = list(map(min, stride, kernel))
        return {
            "kernel_shape": kernel,
            "strides": stride,
            "auto_pad": pick(rng, "SAME_UPPER", "SAME_LOWER"),
        }
    pads = [between(rng, 0, size - 1) for size in kernel * 2]
    return {
        "kernel_shape": kernel,
        "strides": stride,
        "dilations": dilation,
        "pads": pads,
        "ceil_mode": between(rng, 0, 1),
    }


def test_max_pool_and_its_indices():
    for rng in seeds(200):
        x = random_values(
            rng, random_shape(rng), pick(rng, "f4", "f4", "f8", "i1", "u1"), ties=True
        )
        if x.dtype.kind != "f":
            x |= 1  # ONNX Runtime names no winner in a window that holds only the lowest value
        attributes = random_attributes(rng, x.shape[2:])
        node = helper.make_node(
            "MaxPool", ["x"], ["y", "i"], storage_order=between(rng, 0, 1), **attributes
        )
        y, indices = run_libpool(node, any_layout(rng, x))
        expected, expected_indices = run_onnxruntime(node, x=x)
        assert_same(y, expected, node)
        assert_same(indices, np.where(indices < 0, -1, expected_indices), node)


@pytest.mark.parametrize(
    "operator", ["AveragePool", "LpPool", "GlobalMaxPool", "GlobalAveragePool", "GlobalLpPool"]
)
def test_values(operator):
    is_global = operator.startswith("Global")
    for rng in seeds(30 if is_global else 200):
        x = random_values(rng, random_shape(rng), "f4")
        attributes = {} if is_global else random_attributes(rng, x.shape[2:])
        if operator == "AveragePool":
            attributes["count_include_pad"] = between(rng, 0, 1)
        if attributes.get("count_include_pad") and x.ndim > 3:
            # ONNX Runtime 1.24 can clip windows to the padding of the wrong axis.
            attributes.pop("auto_pad", None)
            attributes["pads"] = [min(attributes["kernel_shape"]) - 1] * 2 * (x.ndim - 2)
        if "Lp" in operator:
            attributes["p"] = between(rng, 1, 4)
        node = helper.make_node(operator, ["x"], ["y"], **attributes)
        assert_close(run_libpool(node, any_layout(rng, x))[0], run_onnxruntime(node, x=x)[0], node)


def test_max_unpool_with_an_output_shape():
    for rng in seeds(50):
        x = random_values(rng, random_shape(rng), "f4")
        kernel, stride, _ = random_window(rng, x.shape[2:], dilated=False)
        y, indices = libpool.pool_with_indices(
            x, "max", kernel_size=kernel, stride=stride, convention="onnx"
        )
        node = helper.make_node(
            "MaxUnpool", ["y", "i", "s"], ["x"], kernel_shape=kernel, strides=stride
        )
        (expected,) = run_onnxruntime(node, y=y, i=indices, s=np.array(x.shape))
        actual = libpool.max_unpool(y, indices, kernel, stride, 0, x.shape, index_kind="tensor")
        assert_same(actual, expected, node)
