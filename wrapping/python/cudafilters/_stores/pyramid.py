"""Makes each level of a pyramid from the one before, which is in the store already."""

from functools import partial
from typing import Any

import dask.array as da
import numpy as np
from numpy.typing import NDArray

from .. import _native
from .._arrays import dense_on_host
from .._chunks.tasks import new_name
from .header import factors_between


def may_hold_labels(array: Any, count: int) -> bool:
    """Judges from the middle of the first volume. `count` is the number of axes in space."""
    if array.dtype.kind == "f":
        return False
    most = (16, 512, 512)[-count:]
    middle = [
        slice(max(size - part, 0) // 2, (size + part) // 2)
        for size, part in zip(array.shape[-count:], most, strict=True)
    ]
    sample = dense_on_host(np.array(array[(*(0,) * (array.ndim - count), *middle)], ndmin=3)[..., None])
    return bool(sample.min() == sample.max()) or _native.looks_like_labels(sample, sample.dtype.name)


def _shrink(finer: Any, factors: NDArray[Any], takes_nearest: bool, block_info: Any) -> NDArray[Any]:
    """A pixel is the mean of those that it covers, or for labels the one in their middle."""
    spans = zip(block_info[None]["array-location"], factors, finer.shape, strict=True)
    edges = [np.minimum((np.arange(begin, end + 1) * factor).astype(int), size) for (begin, end), factor, size in spans]
    edges = [np.append(np.minimum(along[:-1], along[-1] - 1), along[-1]) for along in edges]
    pixels = finer[tuple(slice(along[0], along[-1]) for along in edges)]
    for axis, along in enumerate(edges):
        starts, counts = along[:-1] - along[0], np.maximum(np.diff(along), 1)
        if takes_nearest:
            pixels = pixels.take(starts + counts // 2, axis)
        elif len(starts) != pixels.shape[axis]:
            pixels = np.add.reduceat(pixels, starts, axis, np.float64) / counts.reshape(
                -1, *(1,) * (pixels.ndim - 1 - axis)
            )
    return np.asarray(np.rint(pixels) if pixels.dtype.kind == "f" != finer.dtype.kind else pixels, finer.dtype)


def shrunk(finer: Any, coarser: Any, takes_nearest: bool) -> Any:
    """A Dask array with the shape and the chunks of `coarser`. Each task reads its own part of `finer`."""
    chunks = da.core.normalize_chunks(coarser.files, coarser.shape)
    shrink = partial(_shrink, finer, factors_between(finer.shape, coarser.shape), takes_nearest)
    return da.map_blocks(shrink, chunks=chunks, meta=np.empty((0,) * finer.ndim, finer.dtype), name=new_name())
