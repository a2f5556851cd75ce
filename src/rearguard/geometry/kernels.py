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
_rehearsing = ContextVar("rehearsing", default=False)


class Kernels:
    """The functions of one module, which may call each other."""

    patience: ClassVar[float] = 1_500_000
    """Loop steps left to plain Python: about a fifth of a second, since a program is likely to ask again."""

    def __init__(self, module: ModuleType) -> None:
        self._module = module
        self._steps = 0.0
        self._compiled: SimpleNamespace | None = None

    def expecting(self, steps: float) -> Any:
        """The functions to run for a job of about `steps` turns of an inner loop."""
        if _rehearsing.get():
            return self.compiled()
        # A large job is seldom the last, so it counts as if two more were to follow.
        self._steps += steps if 3 * steps < self.patience else self.patience
        return self.compiled() if self._steps >= self.patience else self._module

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


def expect_one_job() -> None:
    """A process that ends after one ruling compiles only what would take longer than loading numba."""
    Kernels.patience = 9_000_000


@contextmanager
def rehearsal() -> Iterator[None]:
    """Kernels run compiled inside it, and for every thread after it. Until then the others do not wait."""
    token = _rehearsing.set(True)
    try:
        yield
        Kernels.patience = 0
    finally:
        _rehearsing.reset(token)
