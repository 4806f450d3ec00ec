"""The wheel brings its own OpenMP, and so does PyTorch."""

import subprocess
import sys

import pytest

PROGRAM = """
torch.set_num_threads(2)
libpool.set_num_threads(2)
x = torch.randn(4, 16, 200, 200)
for _ in range(3):
    theirs = torch.nn.functional.max_pool2d(x, 3, 2)
    assert torch.equal(torch.from_numpy(libpool.max_pool2d(x, 3, 2)), theirs)
"""


@pytest.mark.parametrize("imports", ["import libpool, torch", "import torch, libpool"])
def test_either_order(imports):
    subprocess.run([sys.executable, "-c", imports + PROGRAM], check=True, capture_output=True)
