"""Lets NumPy use all cores, and reuse the memory of large arrays; see ArrayMemory.cxx."""

import functools
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from .. import _native
from . import _counting, _pixelwise, _selecting, _slabs

# The program may have put in a function of its own.
_NUMPYS_OWN = "ufunc", "builtin_function_or_method", "_ArrayFunctionDispatcher"

_EXTENSION = sys.modules[f"numpy.{'core' if np.__version__.startswith('1.') else '_core'}._multiarray_umath"]


def intercept() -> None:
    _native.set_large_arrays(np.ndarray, _slabs.LEAST_PIXELS)
    _native.intercept_indexing(functools.partial(call_filling, _selecting.select), _selecting.assign)
    for function, attempt in (*_counting.attempts(), *_pixelwise.attempts(_EXTENSION), *_selecting.attempts()):
        if type(function).__name__ in _NUMPYS_OWN:
            _native.intercept(function, functools.partial(call_filling, attempt))


@functools.cache
def speed_up_numpy() -> None:
    """For a program that has used the GPU."""
    intercept()
    _native.recycle_array_memory(_EXTENSION._ARRAY_API)


def call_filling(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """For a function that fills each array that it gets from `empty`. Reused memory is then not cleared first."""
    before = _native.set_filling(True)
    try:
        return function(*args, **kwargs)
    finally:
        _native.set_filling(before)
