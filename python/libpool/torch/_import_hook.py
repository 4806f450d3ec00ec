"""Enables the switch when the program imports PyTorch, which only then reads its environment."""

import importlib.util
import sys
from importlib.machinery import ModuleSpec
from typing import Any

from . import enable


def _enable_or_exit() -> None:
    try:
        enable()
    except ImportError as error:  # which the program would take for a missing PyTorch
        sys.exit(str(error))


class _Finder:
    """Stays until PyTorch has been executed, since a program may only look for it at first."""

    is_searching = False

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name != "torch" or self.is_searching:
            return None
        self.is_searching = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self.is_searching = False
        if spec is not None and spec.loader is not None:
            self._follow(spec.loader)
        return spec

    def _follow(self, loader: Any) -> None:
        def execute(module: Any) -> None:
            del loader.exec_module
            loader.exec_module(module)
            if self in sys.meta_path:
                sys.meta_path.remove(self)
            # Or an `import torch` on the thread that probes would wait for this one.
            module.__spec__._initializing = False
            _enable_or_exit()

        loader.exec_module = execute


def enable_on_import() -> None:
    if "torch" in sys.modules:
        _enable_or_exit()
    else:
        sys.meta_path.insert(0, _Finder())
