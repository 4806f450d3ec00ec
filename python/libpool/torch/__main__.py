"""Run an unmodified script with PyTorch's pooling routed through libpool."""

import argparse
import runpy
import sys
from pathlib import Path

from . import enable


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m libpool.torch", description=__doc__)
    parser.add_argument("-m", dest="is_module", action="store_true", help="the script is a module")
    parser.add_argument("script")
    parser.add_argument("arguments", nargs="*", help="passed on to the script")
    # Only what comes up to the script is ours; argparse would drop a "--" from the rest.
    end = 3 if sys.argv[1:2] == ["-m"] else 2
    options = parser.parse_args(sys.argv[1:end])
    if not options.is_module and not Path(options.script).exists():
        parser.error(f"there is no file {options.script!r}")
    try:
        enable()
    except ImportError as error:
        parser.error(str(error))
    sys.argv = [options.script, *sys.argv[end:]]
    if options.is_module:
        runpy.run_module(options.script, run_name="__main__", alter_sys=True)
    else:
        sys.path[0] = str(Path(options.script).resolve().parent)
        runpy.run_path(options.script, run_name="__main__")


if __name__ == "__main__":
    main()
