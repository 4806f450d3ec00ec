"""python -m libpool.torch runs a script as python does."""

import os
import py_compile
import subprocess
import sys

import pytest

SCRIPT = """
import atexit, importlib.util, os, sys
assert "torch" not in sys.modules and "numpy" not in sys.modules
assert importlib.util.find_spec("torch")
os.environ["OMP_NUM_THREADS"] = "1"
import beside, torch

class Model:
    pass

def save():
    torch.save(Model(), "checkpoint")
    print(type(torch.load("checkpoint", weights_only=False)) is Model)

atexit.register(save)
torch.max_pool2d(torch.ones(1, 4, 4), 2)
print(__name__, sys.argv[1:], torch.get_num_threads())
sys.exit(3)
"""


def run(folder, *arguments):
    environment = os.environ | {"OMP_NUM_THREADS": "2"}
    command = [sys.executable, *arguments]
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, timeout=300
    )


@pytest.mark.parametrize("script", [["train.py"], ["-m", "train"]], ids=["file", "module"])
def test_a_script_keeps_its_environment_and_its_classes(script, tmp_path):
    (tmp_path / "beside.py").write_text("")
    (tmp_path / "train.py").write_text(SCRIPT)
    result = run(tmp_path, "-m", "libpool.torch", *script, "--help", "--", "-m")
    assert result.stdout == "__main__ ['--help', '--', '-m'] 1\nTrue\n", result.stderr
    assert result.returncode == 3
    assert result.stderr.startswith("pool_verbose") and result.stderr.count("\n") == 1


@pytest.mark.parametrize(
    "script", ["app", "app/__main__.py", "app/compiled.pyc", "-m app"], ids=str
)
def test_a_script_sees_what_it_would_without_us(script, tmp_path):
    (tmp_path / "app").mkdir()
    source = tmp_path / "app" / "__main__.py"
    source.write_text(
        "import sys\n"
        "print(sorted(set(globals()) - {'__annotations__'}), __file__, __package__)\n"
        "print(sys.argv, sys.path, vars(sys.modules['__main__']) is globals())\n"
    )
    py_compile.compile(source, tmp_path / "app" / "compiled.pyc")
    ours = run(tmp_path, "-m", "libpool.torch", *script.split())
    assert (ours.returncode, ours.stdout) == (0, run(tmp_path, *script.split()).stdout), ours.stderr
