"""Calls a mesh kernel with arrays if it is compiled, and with lists if it runs as plain Python.

Plain Python reads a list several times as fast as an array.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from rearguard.geometry import hop_kernels, search_kernels, slide_kernels, wall_kernels
from rearguard.geometry.kernels import Kernels
from rearguard.geometry.mesh_arrays import Search

KERNELS = Kernels(wall_kernels, search_kernels, slide_kernels, hop_kernels)

_Arrays = TypeVar("_Arrays")
_Answer = TypeVar("_Answer")


class Packed(Generic[_Arrays]):
    """An array or a named tuple of arrays that kernels only read, so that its lists are made just once."""

    def __init__(self, arrays: _Arrays) -> None:
        self.arrays = arrays

    @cached_property
    def lists(self) -> Any:
        arrays: Any = self.arrays
        if isinstance(arrays, np.ndarray):
            return arrays.tolist()
        return arrays._make(part.tolist() if isinstance(part, np.ndarray) else part for part in arrays)


def run(kernel: Callable[..., _Answer], steps: float, *values: Any) -> _Answer:
    """Runs `kernel` for a job of about `steps` turns of an inner loop. It may write to any real array."""
    kernels = KERNELS.expecting(steps)
    if kernels is KERNELS.plain:
        return kernel(*map(_plain, values))
    compiled: Callable[..., _Answer] = getattr(kernels, kernel.__name__)
    return compiled(*[value.arrays if type(value) is Packed else value for value in values])


def _plain(value: Any) -> Any:
    if type(value) is Packed:
        return value.lists
    if type(value) is np.ndarray:
        return value.tolist() if value.dtype == np.complex128 else value.data
    return Search(*map(_plain, value)) if type(value) is Search else value
