"""Dask arrays, chunk by chunk. The filters that join what they find in all chunks are in `_chunks`."""

import sys
from collections.abc import Callable, Container, Hashable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from .. import _native
from .._arrays import broadcast_like, type_for
from .._recipe.chain import Chain
from .._recipe.chain_writer import warn_caller, write_recipe
from .._recipe.trace import Node
from .axes import output_slices
from .stages import filter_in_stages

FilterBlock = Callable[[Any, Chain], Any]


class NeedsWholeImage(ValueError):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.name = name

    def __str__(self) -> str:
        return (
            f"{self.name} needs the whole image at once, since any pixel may decide any other; chunk by chunk it would "
            "leave seams. If the image fits a worker's memory, call rechunk(-1) first"
        )


def _is_global(node: Node) -> bool:
    return node.is_filter and (
        _native.needs_whole_image(node.function) or bool(node.arguments.get("by_reconstruction"))
    )


def _kind_of(node: Node) -> Hashable:
    return "slices" if node.is_by_slice else None if _is_global(node) else "local"


def _whole_image_filter(chain: Chain, across_chunks: Container[str]) -> str | None:
    """What to call the first filter that cannot work on chunks."""
    for node in chain.nodes:
        if (how := node.arguments.get("interpolation")) in ("bspline", "gaussian", "label-gaussian"):
            return f"resample with {how}"
        if name := next(filter(node.arguments.get, ("transform", "extrapolate")), None):
            return f"resample with {name}"
        if _kind_of(node) is None and node.function not in across_chunks:
            return node.function
    return None


def _filter_block(filter_block: FilterBlock, chain: Chain, block: Any, *others: Any) -> Any:
    return filter_block(block, replace(chain, others=others))


def _filter_inside(
    filter_block: FilterBlock,
    chain: Chain,
    margins: list[tuple[int, int]],
    insides: Any,
    block: Any,
    *others: Any,
    block_id: Any,
) -> Any:
    """Pads a result that covers only the valid region, and then cuts off the overlap."""
    result = _filter_block(filter_block, chain, block, *others)
    result = result if result.shape == block.shape else np.pad(result, margins)
    return result[tuple(along[at] for along, at in zip(insides, block_id, strict=True))]


def _filter_whole(array: Any, chain: Chain, filter_block: FilterBlock) -> Any:
    recipe = write_recipe(chain, array)
    return sys.modules["dask.array"].map_blocks(
        partial(_filter_block, filter_block, chain.for_workers()),
        *(other.rechunk(-1) for other in (array, *chain.others)),
        chunks=recipe.result_shape,
        meta=array._meta.astype(type_for(array, recipe.result.type)),
        token="cudafilters",
    )


def _reach_of(array: Any, chain: Chain) -> list[int]:
    """How far the chain reads along each of the array's axes, or -1 where it needs all."""
    count = array.ndim - chain.has_channels
    is_by_slice = chain.has_slices and count == 3
    if is_by_slice:
        array, chain = array[:1], chain.map_others(lambda other: other[:1])
    reach = [*write_recipe(chain, array).native.reach()[:count][::-1], -1][: array.ndim]
    return [0, *reach[1:]] if is_by_slice else reach


def _filter_with_overlap(array: Any, chain: Chain, filter_block: FilterBlock) -> Any:
    dtype, slices = type_for(array, write_recipe(chain, array).result.type), output_slices(chain, array.shape)
    reach = _reach_of(array, chain)
    if any(distance < 0 and count > 1 for distance, count in zip(reach, array.numblocks, strict=True)):
        if max(reach) < 0 and max(array.numblocks[: len(slices)]) > 1:
            names = " or ".join(dict.fromkeys(node.function for node in chain.nodes if node.is_filter))
            warn_caller(f"{names} needs the whole image at once here, so all its chunks are joined in one worker")
        array = array.rechunk([-1 if distance < 0 else "auto" for distance in reach])
    others = [broadcast_like(other, array, array.shape).rechunk(array.chunks) for other in chain.others]

    da, meta = sys.modules["dask.array"], array._meta.astype(dtype)
    if not any(reach[: len(slices)]):
        function = partial(_filter_block, filter_block, chain.for_workers())
        return da.map_blocks(function, array, *others, meta=meta, token="cudafilters")
    from .._chunks.gather import with_overlap  # It imports Dask.

    # With a pixel more, even the smallest block has a valid region and more than one pixel along every axis.
    depth = [0 if distance < 0 else distance + 1 for distance in reach]
    depth[0] *= not (chain.has_slices and len(slices) == 3)
    margins = [*((part.start, size - part.stop) for part, size in zip(slices, array.shape, strict=False)), (0, 0)]
    arrays, (insides, *_) = zip(*(with_overlap(each, depth) for each in (array, *others)), strict=True)
    function = partial(_filter_inside, filter_block, chain.for_workers(), margins[: array.ndim], insides)
    return da.map_blocks(function, *arrays, meta=meta, token="cudafilters")[slices]


def filter_dask_array(array: Any, chain: Chain, filter_block: FilterBlock) -> Any:
    if np.isnan(array.shape).any():
        raise ValueError("the array's chunks have unknown sizes; call compute_chunk_sizes() first")
    from .. import _chunks  # It imports Dask.

    name = _whole_image_filter(chain, _chunks.NAMES)
    is_one_chunk = max(array.numblocks[: array.ndim - chain.has_channels], default=1) == 1
    if is_one_chunk and (name or not chain.resamples):  # The result of resampling may be much larger.
        return _filter_whole(array, chain, filter_block)
    if name:
        raise NeedsWholeImage(name)

    def filter_stage(source: Any, stage: Chain) -> Any:
        if _kind_of(stage.nodes[-1]) is not None:
            return _filter_with_overlap(source, stage, filter_block)
        return _chunks.filter_across_chunks(source, stage)

    return filter_in_stages(array, chain, _kind_of, filter_stage)
