"""Lets NumPy use all cores, and reuse the memory of large arrays; see ArrayMemory.cxx."""

import functools
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from .. import _native
from . import _counting, _pixelwise, _slabs

# The program may have put in a function of its own.
_NUMPYS_OWN = "ufunc", "builtin_function_or_method", "_ArrayFunctionDispatcher"


def intercept() -> None:
    for function, attempt in (*_counting.attempts(), *_pixelwise.attempts()):
        if type(function).__name__ in _NUMPYS_OWN:
            _native.intercept(function, functools.partial(call_filling, attempt), np.ndarray, _slabs.LEAST_PIXELS)


@functools.cache
def speed_up_numpy() -> None:
    """For a program that has used the GPU."""
    intercept()
    for name in ("numpy._core._multiarray_umath", "numpy.core._multiarray_umath"):
        if module := sys.modules.get(name):
            _native.recycle_array_memory(module._ARRAY_API)


def call_filling(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """For a function that fills each array that it gets from `empty`. Reused memory is then not cleared first."""
    before = _native.set_filling(True)
    try:
        return function(*args, **kwargs)
    finally:
        _native.set_filling(before)
