"""Arrays of one axis or of more than three, and filters that leave an axis alone: all become 2-D or 3-D parts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from ._arrays import empty_like, is_dask_array
from ._native import Filter
from ._steps import FilterArray, Request, Step

_GAUSSIANS = (Filter.DiscreteGaussian, Filter.RecursiveGaussian, Filter.SmoothingRecursiveGaussian)


def _is_zero(length: Any) -> bool:
    return not length.removesuffix("mm").strip("0.") if isinstance(length, str) else bool(length == 0)


def _skips_axes(step: Step) -> bool:
    """ITK's recursive Gaussian takes no sigma of 0, so it must not see such an axis."""
    is_smoothing = step.filter == Filter.SmoothingRecursiveGaussian
    return is_smoothing and np.ndim(step.sigma) == 1 and any(map(_is_zero, np.array(step.sigma, object)))


def is_plain(request: Request, shape: Sequence[int]) -> bool:
    """Whether the filters take an array of this shape as it is."""
    return len(shape) - request.has_channels in (2, 3) and not any(map(_skips_axes, request.steps))


def _per_axis(request: Request, name: str, value: Any, count: int, beyond_space: float) -> list[Any]:
    """In the array's order. An image's axes after the third count volumes."""
    if request.x_first and count > 3 and np.size(value) != count:
        return [beyond_space] * (count - 3) + request.from_x(name, value, 3)[::-1]
    return request.from_x(name, value, count)[::-1]


def _lengths(request: Request, step: Step, count: int) -> list[Any]:
    """For each of the array's axes the step's radius or sigma, or what stands for them; zero if it leaves it alone."""
    if step.kernel is not None:
        if step.kernel.ndim > count:
            raise ValueError(f"kernel of shape {step.kernel.shape}: the kernel has more dimensions than the image")
        return [0] * (count - step.kernel.ndim) + [size - 1 for size in step.kernel.shape]
    if step.filter not in _GAUSSIANS:
        return _per_axis(request, "radius", step.radius, count, 0)
    sigmas = _per_axis(request, "sigma", step.sigma, count, 0)
    if step.axis is None:
        return sigmas
    if not -count <= step.axis < count:
        raise ValueError(f"axis {step.axis}: the image has {count} axes")
    along = (-1 - step.axis if request.x_first else step.axis) % count
    if _is_zero(sigmas[along]):
        raise ValueError(f"sigma {step.sigma}: expected a positive length along axis {step.axis}")
    return [sigma if axis == along else 0 for axis, sigma in enumerate(sigmas)]


def _active_axes(request: Request, count: int) -> list[int]:
    lengths = [_lengths(request, step, count) for step in request.steps]
    return [axis for axis in range(count) if not all(_is_zero(each[axis]) for each in lengths)]


def _along(request: Request, count: int, axes: Sequence[int | None]) -> Request:
    """For an array that has these of the axes. None stands for a new axis of one pixel."""

    def chosen(values: Sequence[Any], otherwise: float) -> tuple[Any, ...]:
        return tuple(otherwise if axis is None else values[axis] for axis in axes)

    def adapted(step: Step) -> Step:
        lengths = chosen(_lengths(request, step, count), 0)
        if step.kernel is not None:
            return replace(step, radius=1, kernel=step.kernel.reshape([length + 1 for length in lengths]))
        if step.axis is not None:
            along = next(axis for axis, length in enumerate(lengths) if not _is_zero(length))
            return replace(step, axis=along, sigma=lengths[along])
        return replace(step, sigma=lengths) if step.filter in _GAUSSIANS else replace(step, radius=lengths)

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


def filter_in_parts(array: Any, request: Request, filter_part: FilterArray) -> Any:
    count = array.ndim - request.has_channels
    if is_plain(request, array.shape) or count < 1 or 0 in array.shape:
        return filter_part(array, request)
    if count == 1:
        return filter_in_parts(array[None], _along(request, 1, [None, 0]), filter_part)[0]

    step = request.steps[0]
    active = _active_axes(request, count)
    if len(request.steps) > 1 and (len(active) > 3 or any(map(_skips_axes, request.steps))):
        for step in request.steps:
            array = filter_in_parts(array, replace(request, steps=(step,)), filter_part)
        return array
    if len(active) > 3:
        raise ValueError(
            f"a filter reaches along 2 or 3 axes, and this image has shape {tuple(array.shape)}; "
            "give a radius or a sigma for each axis, with 0 for time and channels"
        )
    if _skips_axes(step) and not active:
        raise ValueError(f"sigma {step.sigma}: expected a positive length along some axis")
    if _skips_axes(step) and len(active) == 1:
        request = _along(request, count, range(count))
        step = replace(request.steps[0], filter=Filter.RecursiveGaussian, axis=active[0])
        return filter_in_parts(array, _along(replace(request, steps=(step,)), count, range(count)), filter_part)

    apart = min((axis for axis in range(count) if axis not in active), key=lambda axis: int(array.shape[axis]))
    rest = _along(request, count, [axis for axis in range(count) if axis != apart])
    size = array.shape[apart]
    parts = (filter_in_parts(array[(slice(None),) * apart + (at,)], rest, filter_part) for at in range(size))
    return _stack(parts, size, apart)


def output_slices(request: Request, shape: Sequence[int]) -> tuple[slice, ...]:
    """The part of an array of any shape that its result corresponds to, without the channels."""
    bounds = [[0, size] for size in shape[: len(shape) - request.has_channels]]
    for step in request.steps:
        if step.valid:
            for bound, length in zip(bounds, _lengths(request, step, len(bounds)), strict=True):
                bound[:] = bound[0] + length // 2, bound[1] - (length + 1) // 2
    return tuple(slice(*bound) for bound in bounds)
