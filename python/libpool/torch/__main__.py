"""Run an unmodified script with PyTorch's pooling routed through libpool."""

import argparse
import builtins
import os
import pkgutil
import runpy
import sys
from importlib.machinery import SourceFileLoader, SourcelessFileLoader
from pathlib import Path
from types import ModuleType

from ._import_hook import enable_on_import

# What the interpreter calls for -m. The public functions take __main__ away when the script ends,
# while its threads and exit handlers may still pickle its classes.
_run_module_as_main = vars(runpy)["_run_module_as_main"]


def _run_path(script: str, module: ModuleType) -> None:
    path = os.path.abspath(script)
    has_folder_first = not (sys.flags.isolated or getattr(sys.flags, "safe_path", False))
    if pkgutil.get_importer(path) is not None:  # a folder or an archive
        sys.path[:has_folder_first] = [path]
        _run_module_as_main("__main__", False)
        return
    if has_folder_first:
        sys.path[0] = str(Path(path).resolve().parent)
    is_compiled = path.endswith(".pyc")
    loader = (SourcelessFileLoader if is_compiled else SourceFileLoader)("__main__", path)
    vars(module).update(__file__=path, __loader__=loader, __cached__=None)
    if is_compiled:
        code = loader.get_code("__main__")
    else:
        code = compile(loader.get_data(path), path, "exec")
    exec(code or "", vars(module))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m libpool.torch", description=__doc__)
    parser.add_argument("-m", dest="is_module", action="store_true", help="the script is a module")
    parser.add_argument("script")
    parser.add_argument("arguments", nargs="*", default=[], help="passed on to the script")
    # Only what comes up to the script is ours; argparse would drop a "--" from the rest.
    end = 3 if sys.argv[1:2] == ["-m"] else 2
    options = parser.parse_args(sys.argv[1:end])
    if not options.is_module and not Path(options.script).exists():
        parser.error(f"there is no file {options.script!r}")
    enable_on_import()
    sys.argv = [options.script, *sys.argv[end:]]
    module = sys.modules["__main__"] = ModuleType("__main__")
    vars(module)["__builtins__"] = builtins
    if options.is_module:
        _run_module_as_main(options.script)
    else:
        _run_path(options.script, module)


if __name__ == "__main__":
    main()
