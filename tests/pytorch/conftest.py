"""The library prints each execution, which is how these tests see who computed a call."""

import os

import pytest
import torch

os.environ["POOL_VERBOSE"] = "1"  # read at the first call

import libpool.torch


@pytest.fixture(autouse=True)
def one_thread_and_switched_off_afterwards():
    torch.set_num_threads(1)  # PyTorch's unpooling races on equal indices, and on bad ones
    yield
    libpool.torch._uninstall()


@pytest.fixture
def taken(capfd):
    """Returns the lines of the calls that libpool took since it was last asked."""

    def read():
        lines = capfd.readouterr().err.splitlines()
        assert all(line.startswith("pool_verbose") for line in lines), lines
        return lines

    return read
