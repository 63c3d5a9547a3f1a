"""Arrays of one axis or of more than three: all become 2-D or 3-D parts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from . import _native
from ._arrays import empty_like, is_dask_array
from ._grids import Grid
from ._request import PER_AXIS, FilterArray, Request
from ._sights import Sights
from ._steps import Step

_SPAN_ALL_AXES = frozenset(filter(_native.spans_all_axes, _native.table()))


def _is_zero(length: Any) -> bool:
    if isinstance(length, str):
        return not length.removesuffix("mm").removesuffix("px").strip("0.")
    return bool(length == 0)


def is_plain(request: Request, shape: Sequence[int]) -> bool:
    """Whether the filters take an array of this shape as it is."""
    return len(shape) - request.has_channels in (2, 3)


def _per_axis(request: Request, name: str, value: Any, count: int, beyond_space: float) -> list[Any]:
    """In the array's order. An image's axes after the third count volumes."""
    if request.x_first and count > 3 and np.size(value) != count:
        return [beyond_space] * (count - 3) + request.from_x(name, value, 3)[::-1]
    return request.from_x(name, value, count)[::-1]


def _lengths(request: Request, step: Step, count: int) -> list[Any]:
    """For each of the array's axes the step's radius or sigma, or what stands for them; zero if it leaves it alone."""
    if (kernel := step.arguments.get("kernel")) is not None:
        if kernel.ndim > count:
            raise ValueError(f"kernel of shape {kernel.shape}: the kernel has more dimensions than the image")
        return [0] * (count - kernel.ndim) + [size - 1 for size in kernel.shape]
    name = next((each for each in PER_AXIS if each in step.arguments), "radius")
    lengths = _per_axis(request, name, step.arguments.get(name, int(step.function in _SPAN_ALL_AXES)), count, 0)
    if (axis := step.arguments.get("axis")) is None:
        return lengths
    if not -count <= axis < count:
        raise ValueError(f"axis {axis}: the image has {count} axes")
    along = (-1 - axis if request.x_first else axis) % count
    if _is_zero(lengths[along]):
        raise ValueError(f"sigma {step.arguments[name]}: expected a positive length along axis {axis}")
    return [length if each == along else 0 for each, length in enumerate(lengths)]


def _active_axes(request: Request, count: int) -> list[int]:
    lengths = [_lengths(request, step, count) for step in request.steps]
    return [axis for axis in range(count) if not all(_is_zero(each[axis]) for each in lengths)]


def _along(request: Request, count: int, axes: Sequence[int | None]) -> Request:
    """For an array that has these of the axes. None stands for a new axis of one pixel."""

    def chosen(values: Sequence[Any], otherwise: float | str) -> tuple[Any, ...]:
        return tuple(otherwise if axis is None else values[axis] for axis in axes)

    def adapted(step: Step) -> Step:
        lengths = chosen(_lengths(request, step, count), 0)
        if "kernel" in step.arguments:
            return step.changed(kernel=step.arguments["kernel"].reshape([length + 1 for length in lengths]))
        if "seed" in step.arguments:
            seeds = (_per_axis(request, "seed", seed, count, 0) for seed in step.arguments["seed"])
            return step.changed(seed=tuple(chosen(seed, 0) for seed in seeds))
        if "axis" in step.arguments:
            along = next(axis for axis, length in enumerate(lengths) if not _is_zero(length))
            return step.changed(axis=along, sigma=lengths[along])
        if "spacing" in step.arguments:
            return step.changed(spacing=chosen(_lengths(request, step, count), "1px"))
        return step.changed(**dict.fromkeys(step.arguments.keys() & set(PER_AXIS), lengths))

    spacing = chosen(_per_axis(request, "spacing", request.spacing, count, 1), 1)
    return replace(request, steps=tuple(map(adapted, request.steps)), spacing=spacing, x_first=False)


def _stack(parts: Iterator[Any], count: int, axis: int) -> Any:
    first = next(parts)
    if is_dask_array(first):
        return np.stack([first, *parts], axis)
    result = empty_like(first, (*first.shape[:axis], count, *first.shape[axis:]))
    for position, part in enumerate(chain([first], parts)):
        result[(slice(None),) * axis + (position,)] = part
    return result


def _one_by_one(array: Any, request: Request, filter_part: FilterArray) -> Any:
    arrays, shown = [array, *request.others[: request.input_count - 1]], request.others[request.input_count - 1 :]
    for number, step in enumerate(request.steps, 1):
        slots = [operand for operand in step.operands if isinstance(operand, int)]
        operands = tuple(slots.index(each) if isinstance(each, int) else each for each in step.operands)
        first, *others = (arrays[slot] for slot in slots)
        alone = replace(
            request, steps=(replace(step, operands=operands),), others=(*others, *shown), other_places=(), sights=None
        )
        arrays.append(filter_in_parts(first, alone, filter_part))
        for slot in slots:
            if not any(slot in later.operands for later in request.steps[number:]):
                arrays[slot] = None
    return arrays[-1]


def with_sights(request: Request, array: Any, filter_part: FilterArray) -> Request:
    """Lets the jobs look at this whole array, and at what the steps make of it."""
    if request.sights:
        return request

    def make(number: int) -> Any:
        steps = request.steps[: max(number + 1 - request.input_count, 0)]
        return filter_in_parts(array, replace(request, steps=steps), filter_part) if steps else array

    return replace(request, sights=Sights(make, request.has_channels))


def filter_in_parts(array: Any, request: Request, filter_part: FilterArray) -> Any:
    request = with_sights(request.aligned_with(array), array, filter_part)
    count = array.ndim - request.has_channels
    if is_plain(request, array.shape) or count < 1 or 0 in array.shape:
        return filter_part(array, request)

    def filter_at(index: Any, rest: Request) -> Any:
        return filter_in_parts(array[index], rest.map_others(lambda other: other[index]), filter_part)

    if count == 1:
        return filter_at(None, _along(request, 1, [None, 0]))[0]
    active = _active_axes(request, count)
    if len(active) > 3 and len(request.steps) > 1:
        return _one_by_one(array, request, filter_part)
    if len(active) > 3:
        advice = "give a radius or a sigma for each axis, with 0 for time and channels"
        if request.steps[0].function in _SPAN_ALL_AXES:
            advice = "name the axis of time or channels as channel_axis"
        raise ValueError(f"a filter reaches along 2 or 3 axes, and this image has shape {tuple(array.shape)}; {advice}")

    apart = min((axis for axis in range(count) if axis not in active), key=lambda axis: int(array.shape[axis]))
    rest = _along(request, count, [axis for axis in range(count) if axis != apart])
    size = array.shape[apart]
    return _stack((filter_at((slice(None),) * apart + (at,), rest) for at in range(size)), size, apart)


def output_grid(request: Request, array: Any) -> Grid:
    """Of each volume of an image's result."""
    request = request.aligned_with(array)
    count = array.ndim - request.has_channels
    if is_plain(request, array.shape):
        return request.make_job(array).grid
    first, axes = (None, [None, 0]) if count == 1 else ((0,) * (count - 3), list(range(count - 3, count)))
    return _along(request, count, axes).map_others(lambda other: other[first]).make_job(array[first]).grid


def output_slices(request: Request, shape: Sequence[int]) -> tuple[slice, ...]:
    """The part of an array of any shape that its result corresponds to, without the channels."""
    whole = tuple(slice(0, size) for size in shape[: len(shape) - request.has_channels])
    parts = [whole] * request.input_count
    for step in request.steps:
        part = parts[next(operand for operand in step.operands if isinstance(operand, int))]
        if step.arguments.get("valid"):
            lost = zip(part, _lengths(request, step, len(whole)), strict=True)
            part = tuple(slice(each.start + length // 2, each.stop - (length + 1) // 2) for each, length in lost)
        parts.append(part)
    return parts[-1]
