"""Fills holes across chunks."""

import itertools
from functools import partial
from typing import Any

import numpy as np

from .. import _native
from .._recipe.trace import Node
from .regions import Regions, Rule
from .tasks import Call, Index, Pixels, edges_of, indices_of, map_chunks, run_node, survey

# Where some pixels lie in a chunk with a rim of one pixel, and their values.
_Patch = tuple[tuple[slice, ...], Pixels]


def fill_holes(call: Call, array: Any) -> Any:
    fully_connected = bool(call.arguments["fully_connected"])
    if call.arguments.get("labels"):
        return _fill_labels(Regions(array, Rule(fully_connected, call.device, labels=True, with_background=True)))

    foreground = call.arguments.get("binary", True if array.dtype == bool else None)
    if foreground is None:
        values = np.unique(np.concatenate(survey(_some_values, array)))
        if np.isnan(values).any():
            raise ValueError("fill_holes needs the whole image at once if that has NaNs; replace them first")
        if len(values) > 2:
            return _Flood(array, values[0], values[-1], fully_connected, call.device).settle()
        foreground = values[-1]
    foreground = array.dtype.type(foreground)
    regions = Regions(array, Rule(fully_connected, call.device, other_than=foreground))
    return regions.paint(~regions.is_at_edge, partial(_overwrite, foreground))


def _some_values(block: Pixels) -> Pixels:
    """The lowest, the highest, and a third if there is one."""
    low, high = block.min(), block.max()
    return np.array([low, high, block.flat[np.argmax((block != low) & (block != high))]])


def _overwrite(value: Any, block: Pixels, is_hole: Pixels) -> Pixels:
    return np.where(is_hole, value, block)


def _fill_labels(regions: Regions) -> Any:
    at_edge = np.flatnonzero(regions.is_at_edge) + 1
    contacts = np.concatenate([regions.contacts + 1, np.column_stack([np.zeros_like(at_edge), at_edge])])
    labels = np.insert(regions.values, 0, 0).astype(np.uint64)
    enclosing = np.array(_native.enclosing_labels(labels, contacts.astype(np.uint64))[1:], np.uint64)
    return regions.paint((enclosing * (regions.values == 0)).astype(regions.values.dtype), np.add)


def _drain(node: Node, device: str | None, lowest: Any, highest: Any, rim: list[_Patch], block: Pixels) -> Pixels:
    """Lets the water in a chunk run off over its rim. Beyond the image, that has the lowest value."""
    floor = np.pad(block, 1, constant_values=lowest)
    for place, levels in rim:
        floor[place] = levels
    water, inside = floor.copy(), (slice(1, -1),) * block.ndim
    water[inside] = highest
    return np.asarray(run_node(node, device, floor, water)[inside])


def _faces_after(drain: Any, block: Pixels) -> list[Pixels]:
    levels = drain(block)
    return [levels.take([0, -1], axis) for axis in range(block.ndim)]


class _Flood:
    """Grey holes. The image starts full of water, and each chunk drains again until its neighbours' levels stay."""

    def __init__(self, array: Any, lowest: Any, highest: Any, fully_connected: bool, device: str | None) -> None:
        node = Node("reconstruct", {"by": "erosion", "fully_connected": fully_connected}, (0, 1))
        self._array, self._edges = array, edges_of(array)
        self._drain = partial(_drain, node, device, lowest, highest)

        # For each axis, the levels in the first and the last plane of every chunk.
        self._planes = [
            np.full([*array.shape[:axis], 2 * count, *array.shape[axis + 1 :]], highest)
            for axis, count in enumerate(array.numblocks)
        ]

    def _span(self, index: Index, margin: int) -> list[slice]:
        pairs = zip(self._edges, index, strict=True)
        return [slice(max(edges[at] - margin, 0), min(edges[at + 1] + margin, edges[-1])) for edges, at in pairs]

    def _drain_of(self, index: Index) -> Any:
        span, rim = self._span(index, 1), []
        place = [
            slice(wide.start - own.start + 1, wide.stop - own.start + 1)
            for wide, own in zip(span, self._span(index, 0), strict=True)
        ]
        for axis, (at, planes) in enumerate(zip(index, self._planes, strict=True)):
            for plane, side in ((2 * at - 1, slice(0, 1)), (2 * at + 2, slice(-1, None))):
                if 0 <= plane < planes.shape[axis]:
                    levels = planes[(*span[:axis], slice(plane, plane + 1), *span[axis + 1 :])].copy()
                    rim.append(((*place[:axis], side, *place[axis + 1 :]), levels))
        return partial(self._drain, rim)

    def settle(self) -> Any:
        everywhere = list(indices_of(self._array))
        pending = everywhere
        while pending:
            functions = {index: partial(_faces_after, self._drain_of(index)) for index in pending}
            stirred: set[Index] = set()
            for index, faces in zip(pending, survey(functions, self._array), strict=True):
                span = self._span(index, 0)
                for axis, (at, planes, levels) in enumerate(zip(index, self._planes, faces, strict=True)):
                    known = planes[(*span[:axis], slice(2 * at, 2 * at + 2), *span[axis + 1 :])]
                    if (known != levels).any():
                        known[...] = levels
                        stirred |= set(itertools.product(*((each - 1, each, each + 1) for each in index))) - {index}
            pending = [index for index in everywhere if index in stirred]
        return map_chunks(map(self._drain_of, everywhere), self._array.dtype, self._array)
