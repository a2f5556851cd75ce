"""Runs a route kernel as plain Python or compiled by numba, whichever answers sooner.

Loading numba takes most of a second even from its cache, which a small ruling never wins back. So a kernel is
written once, as a plain function, and its module is compiled when the work asked of it would cost more.
"""

import inspect
import threading
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any, ClassVar

# A call that is not inlined counts a reference to each array that it is given, which doubles its time.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "forceinline": True}

_lock = threading.Lock()
_compiling_ahead = ContextVar("compiling_ahead", default=False)


class Kernels:
    """The functions of some modules, which may call each other. A name means one thing in all of them."""

    patience: ClassVar[float] = 10_000_000
    """Plain Python gets this many loop steps: about two seconds, as compiling can take far longer."""

    def __init__(self, *modules: ModuleType) -> None:
        self._modules = modules
        self.plain = ModuleType("kernels")
        for module in modules:
            vars(self.plain).update(vars(module))
        self._steps = 0.0
        self._compiled: SimpleNamespace | ModuleType | None = None

    def expecting(self, steps: float) -> Any:
        """Returns the functions to run for a job of about `steps` turns of an inner loop."""
        if self._steps >= self.patience or _compiling_ahead.get():
            return self._compiled or self.compiled()
        # A large job is seldom the last, so it counts as if two more were to follow.
        self._steps += steps if 3 * steps < self.patience else self.patience
        return self.compiled() if self._steps >= self.patience else self.plain

    @property
    def are_compiled(self) -> bool:
        return self._compiled not in (None, self.plain)

    def compiled(self) -> Any:
        """Returns the compiled functions, or the plain ones where there is no numba."""
        with _lock:
            if self._compiled is None:
                self._compiled = _compile(self._modules, self.plain)
        return self._compiled


def _compile(modules: Sequence[ModuleType], plain: ModuleType) -> SimpleNamespace | ModuleType:
    try:
        import numba
    except ImportError:
        return plain
    # Numba's cache watches only a function's own file, so its name is made to depend on the others too.
    edition = zlib.crc32("".join(map(inspect.getsource, modules)).encode())
    # The copies have their own globals, so that compiled functions call compiled ones.
    names, homes = dict(vars(plain)), [module.__name__ for module in modules]
    for name, function in vars(plain).items():
        if isinstance(function, FunctionType) and function.__module__ in homes:
            copy = FunctionType(function.__code__, names, name, function.__defaults__)
            copy.__module__, copy.__qualname__ = function.__module__, f"{name}_{edition:x}"
            try:
                names[name] = numba.njit(cache=True, **_OPTIONS)(copy)
            except RuntimeError:
                # Numba found no folder that it can write its cache to.
                names[name] = numba.njit(**_OPTIONS)(copy)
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
