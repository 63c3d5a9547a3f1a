"""Dask arrays, block by block."""

import sys
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ._arrays import broadcast_like, type_for
from ._request import FilterArray, Request


def _filter_block(filter_block: FilterArray, request: Request, block: Any, *others: Any) -> Any:
    return filter_block(block, replace(request, others=others))


def _filter_padded(
    filter_block: FilterArray, request: Request, margins: list[tuple[int, int]], block: Any, *others: Any
) -> Any:
    """Keeps the block's shape, which the overlap depends on, even if only a valid region is made."""
    result = _filter_block(filter_block, request, block, *others)
    return result if result.shape == block.shape else np.pad(result, margins)


def filter_dask_array(array: Any, request: Request, filter_block: FilterArray) -> Any:
    if np.isnan(array.shape).any():
        raise ValueError("the array's chunks have unknown sizes; call compute_chunk_sizes() first")
    job = request.make_job(array)
    if (name := job.native.global_filter()) and max(array.numblocks[: len(job.slices)]) > 1:
        raise ValueError(
            f"{name.replace('-', '_')} needs the whole image at once, since any pixel may decide any other; "
            "chunk by chunk it would leave seams. If the image fits a worker's memory, call rechunk(-1) first"
        )
    dtype = type_for(array, job.result_type)
    for_blocks = replace(request, others=(), sights=request.sights and request.sights.without_images())
    if request.resamples:
        whole = [other.rechunk(-1) for other in (array, *request.others)]
        return sys.modules["dask.array"].map_blocks(
            partial(_filter_block, filter_block, for_blocks),
            *whole,
            chunks=job.result_shape,
            meta=array._meta.astype(dtype),
            token="cudafilters",
        )
    reach = [*job.native.reach()[: len(job.slices)][::-1], -1][: array.ndim]

    if any(distance < 0 and count > 1 for distance, count in zip(reach, array.numblocks, strict=True)):
        array = array.rechunk([-1 if distance < 0 else "auto" for distance in reach])
    others = [broadcast_like(other, array, array.shape).rechunk(array.chunks) for other in request.others]

    # With a pixel more, even the smallest block has a valid region and more than one pixel along every axis.
    depth = tuple(0 if distance < 0 else distance + 1 for distance in reach)
    margins = [(part.start, size - part.stop) for part, size in zip(job.slices, array.shape, strict=False)]
    return sys.modules["dask.array"].map_overlap(
        partial(_filter_padded, filter_block, for_blocks, [*margins, (0, 0)][: array.ndim]),
        array,
        *others,
        depth=depth,
        boundary="none",
        dtype=dtype,
        meta=array._meta.astype(dtype),
        token="cudafilters",
    )[job.slices]
