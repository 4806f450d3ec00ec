"""libpool.torch where PyTorch is missing or too old."""

import subprocess
import sys
from types import SimpleNamespace

import pytest

import libpool.torch


def test_importing_libpool_leaves_pytorch_alone():
    program = "import sys, libpool, libpool.torch; assert not {'torch', 'numpy'} & {*sys.modules}"
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize(
    ("torch", "cause"),
    [(None, "import of torch halted"), (SimpleNamespace(__version__="2.9.1+cpu"), "not 2.9.1")],
)
def test_enable_says_what_it_needs(torch, cause, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", torch)
    with pytest.raises(ImportError, match=f"needs PyTorch 2.10 or later.*{cause}"):
        libpool.torch.enable()
    assert not libpool.torch.is_enabled()
