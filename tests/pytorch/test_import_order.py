"""Neither the package nor the switch hangs a forked child, whenever it is imported."""

import subprocess
import sys

import pytest

START = """
import os, signal
def pool():
    import libpool, numpy
    libpool.set_num_threads(2)
    assert libpool.max_pool2d(numpy.ones((4, 16, 200, 200), "f4"), 3, 2).all()
def relu():
    import torch
    assert torch.relu(torch.ones(4, 16, 200, 200)).all()
def load():
    import torch
    torch.set_num_threads(2)
def enable():
    import libpool.torch
    libpool.torch.enable()
def fork(*steps):
    if os.fork() == 0:
        signal.alarm(20)
        for step in steps:
            step()
        os._exit(0)
    assert os.wait()[1] == 0
"""


@pytest.mark.parametrize(
    "steps",
    [
        "load(); relu(); fork(pool)",
        "load(); pool(); fork(relu, pool); pool()",
        "pool(); load(); relu(); fork(pool); pool()",
        "load(); enable(); fork(relu, enable)",
    ],
)
def test_a_forked_child_works(steps):
    result = subprocess.run([sys.executable, "-c", START + steps], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
