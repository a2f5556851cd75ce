"""Runs a route kernel as plain Python or compiled by numba, whichever answers sooner.

Loading numba takes most of a second even from its cache, which a small ruling never wins back. So a kernel is
written once, as a plain function, and its module is compiled when the work asked of it would cost more.
"""

import threading
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any

# Loop steps that plain Python gets through while numba would still be loading.
_PATIENCE = 1_500_000
_lock = threading.Lock()
_always = threading.Event()


def compile_from_now_on() -> None:
    """For a process that will live long enough to win the time back."""
    _always.set()


class Kernels:
    """The functions of one module, which may call each other."""

    def __init__(self, module: ModuleType) -> None:
        self._module = module
        self._steps = 0.0
        self._compiled: SimpleNamespace | None = None

    @property
    def is_compiled(self) -> bool:
        return self._compiled is not None

    def expecting(self, steps: float) -> Any:
        """The functions to run for a job of about `steps` turns of an inner loop."""
        self._steps += steps
        worth_it = self.is_compiled or self._steps > _PATIENCE or _always.is_set()
        return self.compiled() if worth_it else self._module

    def compiled(self) -> Any:
        with _lock:
            if self._compiled is None:
                import numba

                # Copies with their own globals, so that compiled functions call compiled ones.
                names = dict(vars(self._module))
                for name, plain in vars(self._module).items():
                    if isinstance(plain, FunctionType) and plain.__module__ == self._module.__name__:
                        copy = FunctionType(plain.__code__, names, name, plain.__defaults__)
                        names[name] = numba.njit(cache=True, nogil=True, error_model="numpy")(copy)
                self._compiled = SimpleNamespace(**names)
        return self._compiled
