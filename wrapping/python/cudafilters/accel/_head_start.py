"""Starts CUDA while a script reads its first large image, which takes about as long."""

import contextlib
import math
import sys
import threading
from collections.abc import Callable
from typing import Any

from .. import _native

# Nearly any filter of such an image pays for the start.
_LEAST_PIXELS = 1 << 22
_LEAST_SLICES = 16

# A script that has imported one of these may fork workers, and those lose the GPU once CUDA has started.
_FORKERS = ("multiprocessing", "concurrent.futures", "joblib", "dask")

_has_started = False


def _is_large(reader: Any) -> bool:
    if hasattr(reader, "GetFileNames"):
        return len(reader.GetFileNames()) >= _LEAST_SLICES
    with contextlib.suppress(RuntimeError):
        reader.ReadImageInformation()
        return bool(math.prod(reader.GetExtractSize() or reader.GetSize()) >= _LEAST_PIXELS)
    return False


def read(original: Callable[..., Any], reader: Any, /) -> Any:
    global _has_started
    if not _has_started and not any(name in sys.modules for name in _FORKERS) and _is_large(reader):
        _has_started = True
        threading.Thread(target=_native.warm_up, name="cudafilters start").start()
    return original(reader)
