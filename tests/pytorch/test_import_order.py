"""The wheel brings its own OpenMP, and so does PyTorch. Only one may run."""

import subprocess
import sys

import pytest

PROGRAM = """
torch.set_num_threads(2)
assert libpool.get_num_threads() == 2
torch.set_num_threads(3)
assert libpool.get_num_threads() == 3
x = torch.randn(4, 16, 200, 200)
for _ in range(3):
    theirs = torch.nn.functional.max_pool2d(x, 3, 2)
    assert torch.equal(torch.from_numpy(libpool.max_pool2d(x, 3, 2)), theirs)
"""


@pytest.mark.parametrize("imports", ["import libpool, torch", "import torch, libpool"])
def test_either_order_pools_on_pytorchs_threads(imports):
    subprocess.run([sys.executable, "-c", imports + PROGRAM], check=True, capture_output=True)


FORKING = """
import os, signal, libpool, torch
torch.set_num_threads(2)
x = torch.randn(4, 16, 200, 200)
torch.nn.functional.max_pool2d(x, 3, 2)
if os.fork() == 0:
    signal.alarm(3)
    libpool.max_pool2d(x.numpy(), 3, 2)
    os._exit(0)
assert os.wait()[1] == 0
"""


def test_a_forked_child_may_make_the_first_call():
    subprocess.run([sys.executable, "-c", FORKING], check=True, capture_output=True)
