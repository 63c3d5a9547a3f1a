"""Filters an array of any shape, as parts of two or three axes."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from .._arrays import empty_like, is_dask_array, zero_where_masked
from .._recipe.chain import Chain
from .._recipe.chain_writer import write_recipe
from .._recipe.pixel_source import Samples
from .axes import SPAN_ALL_AXES, active_axes, along, is_plain, output_slices
from .dask import filter_dask_array
from .memory import run_recipe
from .stages import filter_in_stages


def filter_array(array: Any, chain: Chain) -> Any:
    """A masked array keeps its mask, and the filters do not see the values beneath it."""
    if not isinstance(array, np.ma.MaskedArray):
        return _filter_in_parts(array, chain)
    if chain.regrids:
        name = "resample" if chain.resamples else "crop"
        raise TypeError(f"{name} takes no masked array; {name} its data and its mask one by one")
    hiding = chain
    if array.mask.any():
        hiding = replace(chain, others=(*chain.others, (~array.mask).view(np.uint8)), hides_values=True)
        hiding = with_samples(hiding, zero_where_masked(array))
    pixels = filter_array(array.data, hiding)
    with np.errstate(invalid="ignore"):
        result = array[output_slices(chain, array.shape)].astype(pixels.dtype)  # A copy, with its own mask.
    result.data[...] = pixels
    result.unshare_mask()
    return result


def _stack(parts: Iterator[Any], count: int, axis: int) -> Any:
    first = next(parts)
    if is_dask_array(first):
        return np.stack([first, *parts], axis)
    result = empty_like(first, (*first.shape[:axis], count, *first.shape[axis:]))
    for position, part in enumerate(itertools.chain([first], parts)):
        result[(slice(None),) * axis + (position,)] = part
    return result


def _one_by_one(array: Any, chain: Chain) -> Any:
    """Runs each node by itself, for a chain whose nodes together reach along more than three axes."""
    arrays, shown = [array, *chain.others[: chain.input_count - 1]], chain.others[chain.input_count - 1 :]
    for done, node in enumerate(chain.nodes, 1):
        numbers = node.images
        operands = tuple(numbers.index(each) if isinstance(each, int) else each for each in node.operands)
        first, *others = (arrays[each] for each in numbers)
        alone = replace(
            chain, nodes=(replace(node, operands=operands),), others=(*others, *shown), other_places=(), samples=None
        )
        arrays.append(_filter_in_parts(first, alone))
        for each in numbers:
            if not any(each in later.operands for later in chain.nodes[done:]):
                arrays[each] = None
    return arrays[-1]


def _filter_stage(array: Any, stage: Chain) -> Any:
    """Either all its nodes filter slice by slice, or none. Each slice is a volume, which keeps its thickness."""
    if not stage.has_slices or array.ndim - stage.has_channels == 2:
        return run_recipe(write_recipe(stage, array), stage)

    def filter_slice(part: slice) -> Any:
        chain = stage.map_others(lambda other: other[part])
        return run_recipe(write_recipe(chain, array[part]), chain)[0]

    return _stack((filter_slice(slice(at, at + 1)) for at in range(array.shape[0])), array.shape[0], 0)


def with_samples(chain: Chain, array: Any) -> Chain:
    """Lets the recipe of each part take its defaults from this whole array, and from what the nodes make of it."""
    if chain.samples:
        return chain

    def make(number: int) -> Any:
        nodes = chain.nodes[: max(number + 1 - chain.input_count, 0)]
        return _filter_in_parts(array, replace(chain, nodes=nodes, is_part=True)) if nodes else array

    return replace(chain, samples=Samples(make, chain.has_channels))


def _filter_in_parts(array: Any, chain: Chain) -> Any:
    chain = with_samples(chain.aligned_with(array), array)
    count = array.ndim - chain.has_channels

    def filter_at(index: Any, rest: Chain) -> Any:
        return _filter_in_parts(array[index], rest.map_others(lambda other: other[index]))

    if chain.space_axes and count > chain.space_axes:
        depth = array.shape[0]
        volumes = (filter_at(at, replace(chain, is_part=chain.is_part or at > 0)) for at in range(depth))
        return _stack(volumes, depth, 0)
    if is_plain(chain, array.shape) or count < 1 or 0 in array.shape:
        if is_dask_array(array):
            return filter_dask_array(array, chain, filter_array)
        if chain.has_slices:
            return filter_in_stages(array, chain, lambda node: node.is_by_slice, _filter_stage)
        return run_recipe(write_recipe(chain, array), chain)
    if count == 1:
        return filter_at(None, along(chain, 1, [None, 0]))[0]
    active = active_axes(chain, count)
    if len(active) > 3 and len(chain.nodes) > 1:
        return _one_by_one(array, chain)
    if len(active) > 3:
        advice = "give a radius or a sigma for each axis, with 0 for time and channels"
        if chain.nodes[0].function in SPAN_ALL_AXES:
            advice = "name the axis of time or channels as channel_axis"
        raise ValueError(f"a filter reaches along 2 or 3 axes, and this image has shape {tuple(array.shape)}; {advice}")

    apart = min((axis for axis in range(count) if axis not in active), key=lambda axis: int(array.shape[axis]))
    rest = along(chain, count, [axis for axis in range(count) if axis != apart])
    size = array.shape[apart]
    return _stack((filter_at((slice(None),) * apart + (at,), rest) for at in range(size)), size, apart)
