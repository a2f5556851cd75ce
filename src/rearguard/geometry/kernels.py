"""Runs a route kernel as plain Python or compiled by numba, whichever answers sooner.

Loading numba takes most of a second even from its cache, which a small ruling never wins back. So a kernel is
written once, as a plain function, and its module is compiled when the work asked of it would cost more.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any, ClassVar

_lock = threading.Lock()
_compiling_ahead = ContextVar("compiling_ahead", default=False)


class Kernels:
    """The functions of one module, which may call each other."""

    patience: ClassVar[float] = 10_000_000
    """Plain Python gets this many loop steps: about two seconds, as compiling can take far longer."""

    def __init__(self, module: ModuleType) -> None:
        self._module = module
        self._steps = 0.0
        self._compiled: SimpleNamespace | ModuleType | None = None

    def expecting(self, steps: float) -> Any:
        """Returns the functions to run for a job of about `steps` turns of an inner loop."""
        if _compiling_ahead.get():
            return self.compiled()
        # A large job is seldom the last, so it counts as if two more were to follow.
        self._steps += steps if 3 * steps < self.patience else self.patience
        return self.compiled() if self._steps >= self.patience else self._module

    def compiled(self) -> Any:
        """Returns the compiled functions, or the plain ones where there is no numba."""
        with _lock:
            if self._compiled is None:
                self._compiled = _compile(self._module)
        return self._compiled


def _compile(module: ModuleType) -> SimpleNamespace | ModuleType:
    try:
        import numba
    except ImportError:
        return module
    # The copies have their own globals, so that compiled functions call compiled ones.
    names = dict(vars(module))
    for name, plain in vars(module).items():
        if isinstance(plain, FunctionType) and plain.__module__ == module.__name__:
            copy = FunctionType(plain.__code__, names, name, plain.__defaults__)
            try:
                names[name] = numba.njit(cache=True, nogil=True, error_model="numpy")(copy)
            except RuntimeError:
                # Numba found no folder that it can write its cache to.
                names[name] = numba.njit(nogil=True, error_model="numpy")(copy)
    return SimpleNamespace(**names)


@contextmanager
def compiling_ahead() -> Iterator[None]:
    """Kernels run compiled inside it, and for every thread after it. Until then the others do not wait."""
    token = _compiling_ahead.set(True)
    try:
        yield
        Kernels.patience = 0
    finally:
        _compiling_ahead.reset(token)
