"""The switch, and PyTorch's features with it on."""

import io
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
import torchvision
from torch import nn
from torch.autograd import forward_ad
from torch.fx.experimental.proxy_tensor import make_fx
from torch.nn import functional
from torch.testing._internal.logging_tensor import LoggingTensor, capture_logs

import libpool.torch
from comparing import assert_invisible

torch.manual_seed(0)
IMAGES = torch.randn(2, 3, 12, 12)


def pool(x):
    return functional.avg_pool2d(functional.max_pool2d(x, 2), 3, 1, 1).square()


class Pooling(nn.Module):
    def forward(self, x):
        return pool(x)


def test_switching(taken):
    assert not libpool.torch.is_enabled()
    with libpool.torch.enabled():
        with libpool.torch.enabled():
            libpool.torch.enable()
        assert libpool.torch.is_enabled()
        pool(IMAGES)
        assert len(taken()) == 2
    assert not libpool.torch.is_enabled()
    pool(IMAGES)
    assert not taken()


def test_a_block_leaves_the_switch_as_it_was(taken):
    libpool.torch.enable()
    with pytest.raises(KeyError), libpool.torch.enabled():
        libpool.torch.disable()
        pool(IMAGES)
        assert not taken()
        raise KeyError
    pool(IMAGES)
    assert len(taken()) == 2


def test_blocks_of_two_threads_overlap(taken):
    block = libpool.torch.enabled()
    with ThreadPoolExecutor(1) as other:
        with libpool.torch.enabled():
            other.submit(block.__enter__).result()
        libpool.torch.disable()
        pool(IMAGES)
        assert len(taken()) == 2
        other.submit(block.__exit__, None, None, None).result()
    pool(IMAGES)
    assert not taken() and not libpool.torch.is_enabled()


def test_a_child_can_end_another_threads_block():
    block = libpool.torch.enabled()
    with ThreadPoolExecutor(1) as other:
        other.submit(block.__enter__).result()
        child = os.fork()
        if child == 0:
            was_on = libpool.torch.is_enabled()
            libpool.torch.disable()
            os._exit(0 if was_on and not libpool.torch.is_enabled() else 1)
        other.submit(block.__exit__, None, None, None).result()
    assert os.waitpid(child, 0)[1] == 0


def test_flipping_beside_threads_that_pool(capfd):
    expected = pool(IMAGES)

    def work():
        return all(torch.allclose(pool(IMAGES), expected) for _ in range(500))

    with ThreadPoolExecutor(3) as executor:
        results = [executor.submit(work) for _ in range(3)]
        libpool.torch.enable()
        table = torch._C._dispatch_dump_table("aten::avg_pool2d")
        while not all(result.done() for result in results):
            libpool.torch.disable()
            assert torch._C._dispatch_dump_table("aten::avg_pool2d") == table
            libpool.torch.enable()
    assert all(result.result() for result in results)


def test_uninstalling_gives_these_tests_an_untouched_pytorch():
    libpool.torch.enable()
    assert "libpool" in torch._C._dispatch_dump("aten::avg_pool2d")
    libpool.torch._uninstall()
    assert "libpool" not in torch._C._dispatch_dump("aten::avg_pool2d")


@pytest.mark.parametrize("rank", [1, 2, 3])
def test_indices_are_computed_only_for_a_gradient(rank, taken):
    x = torch.randn((2, 3) + (8,) * rank, requires_grad=True)
    function = getattr(functional, f"max_pool{rank}d")
    libpool.torch.enable()
    for mode in (torch.no_grad, torch.inference_mode):
        with mode():
            function(x, 2)
        (line,) = taken()
        assert "indices" not in line
    function(x, 2).sum().backward()
    forward, backward = taken()
    assert "indices" in forward and "backward max" in backward


def test_slower_calls_go_to_pytorch(taken):
    x = torch.randn(4, 32, 30, 30, requires_grad=True)
    libpool.torch.enable()
    for layout, is_taken in ((torch.contiguous_format, False), (torch.channels_last, True)):
        functional.max_pool2d(x.contiguous(memory_format=layout), 2).sum().backward()
        assert ["backward" in line for line in taken()] == [False] + [True] * is_taken


def double_backward():
    x = IMAGES.clone().requires_grad_()
    (gradient,) = torch.autograd.grad(pool(x).sum(), x, create_graph=True)
    return torch.autograd.grad(gradient.square().sum(), x)


def forward_mode():
    with torch.no_grad(), forward_ad.dual_level():
        return tuple(forward_ad.unpack_dual(pool(forward_ad.make_dual(IMAGES, IMAGES + 1))))


def autocast():
    with torch.autocast("cpu"):
        return functional.max_pool3d(IMAGES.bfloat16(), 2), pool(IMAGES.bfloat16())


def inference_mode():
    with torch.inference_mode():
        return pool(IMAGES), torch.tensor(pool(IMAGES).is_inference())


def saved_and_loaded():
    file = io.BytesIO()
    torch.save(nn.Sequential(nn.MaxPool2d(2), nn.AvgPool2d(2)), file)
    assert b"libpool" not in file.getvalue()
    file.seek(0)
    return torch.load(file, weights_only=False)(IMAGES)


def compiled():
    torch.compiler.reset()
    x = IMAGES.clone().requires_grad_()
    result = torch.compile(pool, backend="aot_eager", fullgraph=True, dynamic=True)(x)
    return result, torch.autograd.grad(result.sum(), x)


FEATURES = {
    "double backward": double_backward,
    "forward mode": forward_mode,
    "jvp": lambda: torch.func.jvp(pool, (IMAGES,), (IMAGES + 1,)),
    "vmap": lambda: torch.vmap(pool)(IMAGES),
    "gradients by sample": lambda: torch.vmap(torch.func.grad(lambda x: pool(x).sum()))(IMAGES),
    "functionalize": lambda: torch.func.functionalize(pool)(IMAGES),
    "autocast": autocast,
    "inference mode": inference_mode,
    "save": saved_and_loaded,
    "compile": compiled,
    "negated view": lambda: pool(torch._neg_view(IMAGES)),
    "parameter": lambda: pool(nn.Parameter(IMAGES)),
}


@pytest.mark.parametrize("name", FEATURES)
def test_features(name, capfd):
    assert assert_invisible(FEATURES[name])
    assert "pool_verbose" in capfd.readouterr().err


LEFT_ALONE = {
    "int64": lambda: functional.max_pool2d(IMAGES.long(), 2),
    "quantized": lambda: functional.max_pool2d(
        torch.quantize_per_tensor(IMAGES, 0.1, 0, torch.qint8), 2
    ).dequantize(),
    "meta": lambda: pool(IMAGES.to("meta")),
    "sparse": lambda: functional.max_pool2d(IMAGES.to_sparse(), 2),
    "mkldnn": lambda: functional.max_pool2d(IMAGES.to_mkldnn(), 2).to_dense(),
    "empty batch": lambda: pool(IMAGES[:0]),
}


@pytest.mark.parametrize("name", LEFT_ALONE)
def test_other_tensors_go_to_pytorch(name, capfd):
    assert assert_invisible(LEFT_ALONE[name]) == (name != "sparse")
    assert "pool_verbose" not in capfd.readouterr().err


def test_deterministic_mode_refuses_what_it_did():
    values, indices = functional.max_pool2d(IMAGES, 2, return_indices=True)

    def unpool():
        torch.use_deterministic_algorithms(True)
        try:
            return functional.max_unpool2d(values, indices, 2)
        finally:
            torch.use_deterministic_algorithms(False)

    assert_invisible(unpool)


def test_graphs_and_subclasses_see_the_same_operators():
    def observe():
        with capture_logs() as logs:
            pool(LoggingTensor(IMAGES))
        program = torch.export.export(Pooling(), (IMAGES,))
        return logs, make_fx(pool)(IMAGES).code, program.run_decompositions().graph_module.code

    expected = observe()
    with libpool.torch.enabled():
        assert observe() == expected
    assert observe() == expected


def test_data_loader_workers():
    libpool.torch.enable()
    torch.set_num_threads(2)
    large = torch.randn(4, 16, 128, 128)
    expected = pool(large)  # starts the parent's threads
    loader = torch.utils.data.DataLoader(
        large, 2, num_workers=2, collate_fn=lambda items: pool(torch.stack(items)), timeout=60
    )
    assert torch.equal(torch.cat(list(loader)), expected)


@pytest.mark.parametrize("count", [1, 3])
def test_threads_are_pytorchs_on_any_thread(count):
    script = f"""
import os, threading, torch, libpool.torch
libpool.torch.enable()
libpool.set_num_threads(7)
torch.set_num_threads({count})
x = torch.empty(8, 64, 112, 112)
def work():
    before = len(os.listdir("/proc/self/task"))
    torch.max_pool2d(x, 3, 2)
    print(len(os.listdir("/proc/self/task")) - before + 1)
threading.Thread(target=work).start()
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert int(result.stdout) == count


def test_several_threads_at_once():
    expected, results = pool(IMAGES), []
    libpool.torch.enable()

    def work():
        results.extend(torch.allclose(pool(IMAGES), expected) for _ in range(50))

    threads = [threading.Thread(target=work) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert results == [True] * 200


@pytest.mark.parametrize("layout", [torch.contiguous_format, torch.channels_last], ids=str)
@pytest.mark.parametrize("name", ["resnet18", "squeezenet1_1", "densenet121"])
def test_real_architectures(name, layout, taken):
    model = torchvision.models.get_model(name).eval().to(memory_format=layout)
    x = torch.randn(1, 3, 64, 64).contiguous(memory_format=layout).requires_grad_()
    assert assert_invisible(lambda: (y := model(x), torch.autograd.grad(y.mean(), x)))
    assert taken()
