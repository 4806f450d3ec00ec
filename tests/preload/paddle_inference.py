"""Runs a network through paddle.inference with oneDNN, with and without the preload.

`check` fails unless the results agree and libpool ran every pooling.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import paddle
from paddle import inference, nn

SHAPE = (2, 3, 64, 64)


def save_network(folder):
    paddle.seed(0)
    network = nn.Sequential(
        nn.Conv2D(3, 20, 3),
        nn.MaxPool2D(3, 2, 1),
        nn.Conv2D(20, 32, 3),
        nn.AvgPool2D(3, 1, 1, exclusive=False),
        nn.MaxPool2D(2, ceil_mode=True),
        nn.AvgPool2D(3, 2, 1),
        nn.AdaptiveAvgPool2D(1),
    )
    network.eval()
    paddle.jit.save(network, str(folder / "network"), [paddle.static.InputSpec(SHAPE)])


def compute(folder):
    config = inference.Config(str(folder / "network.json"), str(folder / "network.pdiparams"))
    config.enable_mkldnn()
    config.disable_glog_info()
    images = np.random.default_rng(0).standard_normal(SHAPE, np.float32)
    (result,) = inference.create_predictor(config).run([paddle.to_tensor(images)])
    np.save(folder / "result.npy", result.numpy())


def run_child(folder, **environment):
    """Returns the result, and the verbose lines that report a pooling."""
    output = subprocess.check_output(
        [sys.executable, __file__, "compute", folder],
        env=os.environ | environment | {"ONEDNN_VERBOSE": "1"},
        text=True,
    )
    lines = [line for line in output.splitlines() if ",exec,cpu,pooling" in line]
    return np.load(folder / "result.npy"), lines


def check(preload):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        save_network(folder)
        expected, their_lines = run_child(folder)
        actual, our_lines = run_child(folder, LD_PRELOAD=str(preload))
    print(*our_lines, sep="\n")
    np.testing.assert_allclose(actual, expected, rtol=1e-4, atol=1e-5)
    assert len(our_lines) == len(their_lines) == 5
    assert all(",libpool:" in line for line in our_lines)
    assert not any(",libpool:" in line for line in their_lines)
    print("The results agree, and libpool ran every pooling.")


def main():
    jobs = {"check": check, "compute": compute}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("path", type=Path, help="the preload, or a child's folder")
    arguments = parser.parse_args()
    jobs[arguments.job](arguments.path.absolute())


if __name__ == "__main__":
    main()
