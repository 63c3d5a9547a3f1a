"""Numbers, sorts and removes objects across chunks."""

import weakref
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from .. import _native
from .._recipe.builder import stored_type
from .regions import Regions, Rule
from .tasks import Call, Pixels, map_chunks, report, runs_of, survey


class _Objects(NamedTuple):
    """An image that holds some of the regions of another, and nothing else."""

    regions: Regions
    is_kept: Pixels

    # The label of each region, or zero. Without them, the kept regions have the source's pixels.
    labels: Pixels | None = None

    def to_array(self) -> Any:
        regions = self.regions
        array = regions.paint(self.is_kept, np.multiply) if self.labels is None else regions.paint(self.labels)
        if not regions.rule.labels and (self.labels is None or array.dtype.kind in "iu"):
            _made[array.name] = self
            weakref.finalize(array, _made.pop, array.name, None)
        return array


# By the names of the arrays that these filters have made. A filter that follows them needs no first pass of its own.
_made: dict[str, _Objects] = {}


def _objects_of(array: Any, call: Call) -> _Objects:
    rule = Rule(bool(call.arguments["fully_connected"]), call.device, bool(call.arguments.get("labels")))
    if (known := _made.get(array.name)) and known.regions.rule == rule:
        return known
    regions = Regions(array, rule)
    return _Objects(regions, np.ones(len(regions.sizes), bool))


def _to_labels(numbers: Pixels, call: Call) -> Pixels:
    if call.dtype != bool:
        _native.check_object_count(int(numbers.max(initial=0)), stored_type(call.dtype.name))
    return numbers.astype(call.dtype)


def components(call: Call, array: Any) -> Any:
    regions, is_kept, _ = _objects_of(array, call)
    report(regions.report, ("objects", int(is_kept.sum())))
    return _Objects(regions, is_kept, _to_labels(np.cumsum(is_kept) * is_kept, call)).to_array()


def islands(call: Call, array: Any) -> Any:
    regions, is_there, labels = _objects_of(array, call)
    sizes = regions.sizes * is_there
    is_kept = sizes >= max(call.least_size, 1)
    if (most := call.arguments.get("keep_largest")) is not None:
        groups = regions.values if regions.rule.labels else np.zeros(len(sizes), bool)
        order = np.lexsort((-sizes, groups))
        is_kept[order] &= np.arange(len(order)) - np.searchsorted(groups[order], groups[order]) < int(most)

    removed = sizes[is_there & ~is_kept]
    counts = ("objects", int(is_kept.sum())), ("removed objects", len(removed)), ("removed pixels", int(removed.sum()))
    report(regions.report, *counts)
    return _Objects(regions, is_kept, None if labels is None else labels * is_kept).to_array()


def _count_labels(block: Pixels) -> tuple[Pixels, Pixels]:
    _, lengths, values = runs_of(block)
    return _sum_by_label(values, lengths)


def _sum_by_label(labels: Pixels, sizes: Pixels) -> tuple[Pixels, Pixels]:
    distinct, positions = np.unique(labels, return_inverse=True)
    return distinct, np.bincount(positions, sizes).astype(np.int64)


def _replace(old: Pixels, new: Pixels, block: Pixels) -> Pixels:
    _, lengths, values = runs_of(block)
    return np.repeat(new[np.searchsorted(old, values)], lengths).reshape(block.shape)


def _number_by_size(labels: Pixels, sizes: Pixels, call: Call) -> Pixels:
    is_kept = (labels != 0) & (sizes >= call.least_size)
    order = np.lexsort((labels, -sizes))
    numbers = np.zeros(len(labels), np.int64)
    numbers[order] = np.cumsum(is_kept[order]) * is_kept[order]
    report(None, ("objects", int(is_kept.sum())))
    return _to_labels(numbers, call)


def relabel(call: Call, array: Any) -> Any:
    if (known := _made.get(array.name)) and known.labels is not None:
        numbers = _number_by_size(known.labels, known.regions.sizes, call)
        return _Objects(known.regions, numbers != 0, numbers).to_array()

    counts = survey(_count_labels, array)
    labels, sizes = _sum_by_label(*map(np.concatenate, zip(*counts, strict=True)))
    numbers = _number_by_size(labels, sizes, call)
    functions = (partial(_replace, own, numbers[np.searchsorted(labels, own)]) for own, _ in counts)
    return map_chunks(functions, call.dtype, array)
