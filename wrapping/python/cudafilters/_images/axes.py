"""Adapts a chain to arrays of one axis or of more than three, since filters take two or three."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from .. import _native
from .._recipe.chain import PER_AXIS, Chain
from .._recipe.chain_writer import write_recipe
from .._recipe.grid import Grid
from .._recipe.trace import Node

SPAN_ALL_AXES = frozenset(filter(_native.spans_all_axes, _native.table()))


def _is_zero(length: Any) -> bool:
    if isinstance(length, str):
        return not re.search("[1-9]", length)
    return bool(length == 0)


def is_plain(chain: Chain, shape: Sequence[int]) -> bool:
    """Whether the filters take an array of this shape as it is."""
    return len(shape) - chain.has_channels in (2, 3)


def _per_axis(chain: Chain, name: str, value: Any, count: int, beyond_space: float) -> list[Any]:
    """One value for each axis, in the array's order. An image's axes after the third may get `beyond_space`."""
    if chain.x_first and count > 3 and np.size(value) != count:
        return [beyond_space] * (count - 3) + chain.per_axis_from_x(name, value, 3)[::-1]
    return chain.per_axis_from_x(name, value, count)[::-1]


def _in_plane(chain: Chain, node: Node) -> Node:
    """The node with lengths for x and y alone."""
    lists = {name: each for name, each in node.arguments.items() if name in PER_AXIS and np.ndim(each)}
    return node.without("axis").changed(
        **{name: each[:2] if chain.x_first else each[-2:] for name, each in lists.items()}
    )


def _lengths(chain: Chain, node: Node, count: int) -> list[Any]:
    """The node's radius, sigma or the like for each axis of the array. Zero means that it does not filter there."""
    if (kernel := node.arguments.get("kernel")) is not None:
        if kernel.ndim > count:
            raise ValueError(f"kernel of shape {kernel.shape}: the kernel has more dimensions than the image")
        return [0] * (count - kernel.ndim) + [size - 1 for size in kernel.shape]
    if node.function == "crop":
        return [int(axis >= count - 3) for axis in range(count)]
    if node.is_by_slice and count > 2:
        return [0] * (count - 2) + _lengths(chain, _in_plane(chain, node), 2)
    name = next((each for each in PER_AXIS if each in node.arguments), "radius")
    lengths = _per_axis(chain, name, node.arguments.get(name, int(node.function in SPAN_ALL_AXES)), count, 0)
    if (axis := node.arguments.get("axis")) is None:
        return lengths
    chosen = count - 1 - chain.axis_from_x(axis, count)
    if _is_zero(lengths[chosen]):
        raise ValueError(f"sigma {node.arguments[name]}: expected a positive length along axis {axis}")
    return [length if each == chosen else 0 for each, length in enumerate(lengths)]


def active_axes(chain: Chain, count: int) -> list[int]:
    lengths = [_lengths(chain, node, count) for node in chain.nodes]
    return [axis for axis in range(count) if not all(_is_zero(each[axis]) for each in lengths)]


def along(chain: Chain, count: int, axes: Sequence[int | None]) -> Chain:
    """The chain for a part of the array that has only these of its axes. None stands for a new axis of one pixel."""

    def chosen(values: Sequence[Any], otherwise: float | str) -> tuple[Any, ...]:
        return tuple(otherwise if axis is None else values[axis] for axis in axes)

    def adapted(node: Node) -> Node:
        lengths = chosen(_lengths(chain, node, count), 0)
        if node.function == "crop":
            return node.changed(pad=chosen(_per_axis(chain, "pad", node.arguments["pad"], count, 0), 0))
        if "kernel" in node.arguments:
            return node.changed(kernel=node.arguments["kernel"].reshape([length + 1 for length in lengths]))
        if "seed" in node.arguments:
            seeds = (_per_axis(chain, "seed", seed, count, 0) for seed in node.arguments["seed"])
            return node.changed(seed=tuple(chosen(seed, 0) for seed in seeds))
        if "axis" in node.arguments:
            active = next(axis for axis, length in enumerate(lengths) if not _is_zero(length))
            return node.changed(axis=active, **dict.fromkeys(node.arguments.keys() & set(PER_AXIS), lengths[active]))
        if "spacing" in node.arguments:
            return node.changed(spacing=chosen(_lengths(chain, node, count), "1px"))
        return node.changed(**dict.fromkeys(node.arguments.keys() & set(PER_AXIS), lengths))

    spacing = chosen(_per_axis(chain, "spacing", chain.spacing, count, 1), 1)
    return replace(chain, nodes=tuple(map(adapted, chain.nodes)), spacing=spacing, x_first=False)


def output_region(chain: Chain, array: Any) -> tuple[list[int], list[int], Grid | None]:
    """Where an image's result begins and ends along x, y and so on, and its grid if that is new.

    The ends are indices of that grid, or without one they count from the image's first pixel.
    """
    if not chain.regrids:
        parts = output_slices(chain, array.shape)[::-1]
        return [part.start for part in parts], [part.stop for part in parts], None
    chain, count = chain.aligned_with(array), array.ndim - chain.has_channels
    volumes = array.shape[: max(count - 3, 0)][::-1]
    if not is_plain(chain, array.shape):
        first, axes = (None, [None, 0]) if count == 1 else ((0,) * (count - 3), list(range(count - 3, count)))
        chain, array = along(chain, count, axes).map_others(lambda other: other[first]), array[first]
    grid = write_recipe(replace(chain, is_part=True), array).result_grid
    return [*grid.begin[:count], *[0] * len(volumes)], [*grid.end[:count], *volumes], grid


def output_slices(chain: Chain, shape: Sequence[int]) -> tuple[slice, ...]:
    """The part of an array of any shape that its result corresponds to, without the channels."""
    whole = tuple(slice(0, size) for size in shape[: len(shape) - chain.has_channels])
    parts = [whole] * chain.input_count
    for node in chain.nodes:
        part = parts[node.images[0]]
        if node.arguments.get("valid"):
            lost = zip(part, _lengths(chain, node, len(whole)), strict=True)
            part = tuple(slice(each.start + length // 2, each.stop - (length + 1) // 2) for each, length in lost)
        parts.append(part)
    return parts[-1]
