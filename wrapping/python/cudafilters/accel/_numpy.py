"""Lets NumPy reuse the memory of large arrays; see ArrayMemory.cxx."""

import functools
import sys

from .. import _native


@functools.cache
def recycle_array_memory() -> None:
    """For a program that has used the GPU."""
    for name in ("numpy._core._multiarray_umath", "numpy.core._multiarray_umath"):
        if module := sys.modules.get(name):
            _native.recycle_array_memory(module._ARRAY_API)
