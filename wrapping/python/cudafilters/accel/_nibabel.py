"""Hooks for nibabel's gzip files. nibabel still makes and interprets every uncompressed byte."""

import contextlib
import gzip
import math
import sys
import zlib
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

from . import _profile
from ._early_start import expect_filters
from ._functions import rebind, replace
from ._slabs import copy_into, is_large

# From these sizes on, our gzip saves more time than loading it takes.
_LEAST_READ = 16 << 20
_LEAST_WRITTEN = 4 << 20

_MOST_PENDING = 64 << 20
_HIGHEST_LEVEL = 6


def _inflating(original: Callable[..., Any]) -> Callable[..., Any]:
    def array_from_file(shape: Any, dtype: Any, file: Any, offset: int, order: Any, **options: Any) -> Any:
        stream, count = getattr(file, "fobj", None), math.prod(map(int, shape)) * np.dtype(dtype).itemsize
        if count >= _LEAST_READ and isinstance(stream, gzip.GzipFile) and file.me_opened:
            # nibabel reports a damaged file itself.
            with (
                _profile.timed("nibabel.load", "nibabel's gzip") as timed,
                contextlib.suppress(ImportError, MemoryError, RuntimeError),
            ):
                from .. import _native

                if "scipy.ndimage" in sys.modules:
                    expect_filters()
                pixels = np.empty(count, np.uint8)
                _native.inflate_into(b"/proc/self/fd/%d" % stream.fileno(), int(offset), pixels)
                timed.detail = "our decompression"
                return np.ndarray(shape, dtype, pixels, order=order)
        return original(shape, dtype, file, offset=offset, order=order, **options)

    return array_from_file


class _Compressor:
    """Stands in for a GzipFile's zlib object, which only ends the stream or takes a short one."""

    def __init__(self, zlibs: Any) -> None:
        self._zlibs, self._pending = zlibs, bytearray()

    def _take_pending(self) -> bytes:
        pending, self._pending = self._pending, bytearray()
        if len(pending) >= _LEAST_WRITTEN:
            with _profile.timed("nibabel.save", "our compression"), contextlib.suppress(ImportError):
                from .. import _native

                return bytes(_native.deflated_blocks(np.frombuffer(pending, np.uint8)))
        return bytes(self._zlibs.compress(pending))

    def compress(self, data: Any) -> bytes:
        self._pending += memoryview(data)
        return self._take_pending() if len(self._pending) >= _MOST_PENDING else b""

    def flush(self, mode: int = zlib.Z_FINISH) -> bytes:
        """After a full flush, zlib refers to no earlier bytes, so that our blocks may come between."""
        return self._take_pending() + bytes(self._zlibs.flush(mode if mode == zlib.Z_FINISH else zlib.Z_FULL_FLUSH))


def _deflating(original: Callable[..., Any]) -> Callable[..., Any]:
    def gzip_open(filename: Any, mode: str = "rb", compresslevel: int = 9, *args: Any, **kwargs: Any) -> Any:
        stream = original(filename, mode, compresslevel, *args, **kwargs)
        if mode.startswith("w") and 0 < compresslevel <= _HIGHEST_LEVEL:
            stream.compress = _Compressor(stream.compress)
        return stream

    return gzip_open


def _turning_first(original: Callable[..., Any]) -> Callable[..., Any]:
    """nibabel would gather each slice of an array in C order from all over it."""

    def write_data(data: Any, file: Any, dtype: Any, order: str, *args: Any, **kwargs: Any) -> Any:
        if order == "F" and is_large(data) and abs(data.strides[0]) > abs(data.strides[-1]):
            with contextlib.suppress(MemoryError):
                data = copy_into(np.empty(data.shape, data.dtype, "F"), data)
        return original(data, file, dtype, order, *args, **kwargs)

    return write_data


def hook(nibabel: ModuleType) -> None:
    rebind(nibabel.volumeutils, "_write_data", _turning_first)
    rebind(nibabel.arrayproxy, "array_from_file", _inflating)
    replace(nibabel.openers.Opener.gz_def[0], _deflating)
