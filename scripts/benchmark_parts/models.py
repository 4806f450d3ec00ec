"""Whole models, and the blocks of some that torchvision lacks. Weights are random."""

from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch import nn
from torchvision import models


class Block(nn.Module):  # type: ignore[misc]
    """A function of its input and of some layers."""

    def __init__(self, function: Callable[..., Any], *layers: Any) -> None:
        super().__init__()
        self.function, self.layers = function, nn.ModuleList(layers)

    def forward(self, x: Any) -> Any:
        return self.function(x, *self.layers)


def _convolution(inputs: int, outputs: int) -> Any:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 1), nn.BatchNorm2d(outputs), nn.SiLU())


def _pyramid(x: Any, narrow: Any, pool: Any, widen: Any) -> Any:
    levels = [narrow(x)]
    for _ in range(3):
        levels.append(pool(levels[-1]))
    return widen(torch.cat(levels, 1))


def _peaks(x: Any, pool: Any) -> Any:
    return x * (pool(x) == x)


def _mix_tokens(x: Any, first_norm: Any, pool: Any, perceptron: Any) -> Any:
    normal = first_norm(x)
    x = x + pool(normal) - normal
    return x + perceptron(x)


def _poolformer() -> Any:
    layers, inputs = [], 3
    for width, depth in ((64, 2), (128, 2), (320, 6), (512, 2)):
        layers.append(nn.Conv2d(inputs, width, *((7, 4, 2) if inputs == 3 else (3, 2, 1))))
        for _ in range(depth):
            widen, narrow = nn.Conv2d(width, 4 * width, 1), nn.Conv2d(4 * width, width, 1)
            perceptron = nn.Sequential(nn.GroupNorm(1, width), widen, nn.GELU(), narrow)
            pool = nn.AvgPool2d(3, 1, 1, count_include_pad=False)
            layers.append(Block(_mix_tokens, nn.GroupNorm(1, width), pool, perceptron))
        inputs = width
    return nn.Sequential(*layers)


def _audio() -> Any:
    layers = []
    for shape in ((1, 32, 80, 16), (32, 32, 3), (32, 64, 3), (64, 64, 3)):
        layers += [nn.Conv1d(*shape), nn.BatchNorm1d(shape[1]), nn.ReLU(), nn.MaxPool1d(4)]
    return nn.Sequential(*layers, nn.AdaptiveAvgPool1d(1))


_PHOTO = (1, 3, 224, 224)
MODELS: dict[str, tuple[Callable[[], Any], tuple[int, ...]]] = {
    "ResNet-18": (models.resnet18, _PHOTO),
    "GoogLeNet": (lambda: models.googlenet(aux_logits=False, init_weights=False), _PHOTO),
    "SqueezeNet 1.1": (models.squeezenet1_1, _PHOTO),
    "PoolFormer-S12": (_poolformer, _PHOTO),
    "YOLO's SPPF block": (
        lambda: Block(
            _pyramid, _convolution(512, 256), nn.MaxPool2d(5, 1, 2), _convolution(1024, 512)
        ),
        (1, 512, 20, 20),
    ),
    "CenterNet's peak search": (lambda: Block(_peaks, nn.MaxPool2d(3, 1, 1)), (1, 80, 128, 128)),
    "M5, on 1D audio": (_audio, (1, 1, 16000)),
}


def steps_of(name: str) -> Iterator[Callable[[], object] | None]:
    """Inference and a training step, in the default layout and then channels-last if it can be."""
    make, shape = MODELS[name]
    model, x = make(), torch.randn(shape)

    def infer() -> object:
        with torch.inference_mode():
            return model(x)

    def train() -> None:
        model.zero_grad()
        has_weights = next(model.parameters(), None) is not None
        model(x.detach().requires_grad_(not has_weights)).sum().backward()

    for layout in (torch.contiguous_format, torch.channels_last):
        if layout == torch.channels_last and len(shape) != 4:
            yield from (None, None)
            return
        model, x = model.to(memory_format=layout), x.contiguous(memory_format=layout)
        for step in (infer, train):
            model.train(step is train)
            yield step
