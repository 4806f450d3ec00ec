"""Runs PyTorch on oneDNN tensors with and without the preload.

`check` fails unless the results agree and libpool ran every pooling.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import torch
import torchvision
from torch import nn
from torch.utils.mkldnn import to_mkldnn


def resnet():
    torch.manual_seed(0)
    return torchvision.models.resnet18().eval()


def infer():
    network = to_mkldnn(resnet())
    with torch.no_grad():
        return {"resnet": network(torch.randn(2, 3, 96, 96).to_mkldnn()).to_dense()}


def train():
    """One step of gradient descent through every kind of pooling."""
    torch.manual_seed(1)
    network = nn.Sequential(
        nn.Conv2d(3, 20, 3),
        nn.MaxPool2d(3, 2, 1),
        nn.Conv2d(20, 32, 3),
        nn.AvgPool2d(3, 1, 1),
        nn.MaxPool2d(2, ceil_mode=True),
        nn.AvgPool2d(3, 2, 1, count_include_pad=False),
    )
    images = torch.randn(4, 3, 35, 35, requires_grad=True)
    loss = network(images.to_mkldnn()).to_dense().square().sum()
    loss.backward()
    torch.optim.SGD(network.parameters(), lr=0.01).step()
    return {"loss": loss.detach(), "gradient": images.grad, **network.state_dict()}


def run_child(job, **environment):
    """Returns the job's results and its verbose lines that report a pooling."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "results"
        output = subprocess.check_output(
            [sys.executable, __file__, job, path], env=os.environ | environment, text=True
        )
        return torch.load(path), [line for line in output.splitlines() if ",cpu,pooling" in line]


def check(preload):
    expected, their_lines = run_child("compute", ONEDNN_VERBOSE="1")
    actual, our_lines = run_child("compute", ONEDNN_VERBOSE="1", LD_PRELOAD=preload)
    print(*our_lines, sep="\n")
    torch.testing.assert_close(actual, expected, rtol=1e-4, atol=1e-5)
    assert len(our_lines) == len(their_lines) == 10, "2 in the ResNet, 4 forward and 4 backward"
    assert all(",libpool:" in line for line in our_lines)
    assert not any(",libpool:" in line for line in their_lines)
    print("The results agree, and libpool ran every pooling.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["check", "compute"])
    parser.add_argument("path", type=os.path.abspath, help="the preload, or a child's result file")
    arguments = parser.parse_args()
    jobs = {
        "check": check,
        "compute": lambda path: torch.save(infer() | train(), path),
    }
    jobs[arguments.job](arguments.path)


if __name__ == "__main__":
    main()
