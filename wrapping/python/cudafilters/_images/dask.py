"""Dask arrays, block by block."""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from .._arrays import broadcast_like, type_for
from .._recipe.chain import Chain
from .._recipe.chain_writer import write_recipe
from .axes import output_slices

FilterBlock = Callable[[Any, Chain], Any]


def _filter_block(filter_block: FilterBlock, chain: Chain, block: Any, *others: Any) -> Any:
    return filter_block(block, replace(chain, others=others))


def _filter_padded(
    filter_block: FilterBlock, chain: Chain, margins: list[tuple[int, int]], block: Any, *others: Any
) -> Any:
    """Pads a result that covers only the valid region, since Dask's overlap needs blocks that keep their shape."""
    result = _filter_block(filter_block, chain, block, *others)
    return result if result.shape == block.shape else np.pad(result, margins)


def filter_dask_array(array: Any, chain: Chain, filter_block: FilterBlock) -> Any:
    if np.isnan(array.shape).any():
        raise ValueError("the array's chunks have unknown sizes; call compute_chunk_sizes() first")
    recipe, slices = write_recipe(chain, array), output_slices(chain, array.shape)
    if (name := recipe.native.global_filter()) and max(array.numblocks[: len(slices)]) > 1:
        raise ValueError(
            f"{name.replace('-', '_')} needs the whole image at once, since any pixel may decide any other; "
            "chunk by chunk it would leave seams. If the image fits a worker's memory, call rechunk(-1) first"
        )
    dtype = type_for(array, recipe.result.type)
    for_blocks = replace(chain, others=(), samples=chain.samples and chain.samples.without_images())
    if chain.resamples:
        whole = [other.rechunk(-1) for other in (array, *chain.others)]
        return sys.modules["dask.array"].map_blocks(
            partial(_filter_block, filter_block, for_blocks),
            *whole,
            chunks=recipe.result_shape,
            meta=array._meta.astype(dtype),
            token="cudafilters",
        )
    reach = [*recipe.native.reach()[: len(slices)][::-1], -1][: array.ndim]

    if any(distance < 0 and count > 1 for distance, count in zip(reach, array.numblocks, strict=True)):
        array = array.rechunk([-1 if distance < 0 else "auto" for distance in reach])
    others = [broadcast_like(other, array, array.shape).rechunk(array.chunks) for other in chain.others]

    # With a pixel more, even the smallest block has a valid region and more than one pixel along every axis.
    depth = tuple(0 if distance < 0 else distance + 1 for distance in reach)
    margins = [(part.start, size - part.stop) for part, size in zip(slices, array.shape, strict=False)]
    return sys.modules["dask.array"].map_overlap(
        partial(_filter_padded, filter_block, for_blocks, [*margins, (0, 0)][: array.ndim]),
        array,
        *others,
        depth=depth,
        boundary="none",
        dtype=dtype,
        meta=array._meta.astype(dtype),
        token="cudafilters",
    )[slices]
