"""The planners for the functions of SciPy's `ni_filters.c`, with their arguments."""

import math
import operator
from collections.abc import Sequence

import numpy as np

from ... import _native
from ..._native import Border, Extreme, Operation, Plan
from ..._recipe.fallback import require
from .._arrays.job import Array, Job, as_volume, pixel_type

# By SciPy's number for the mode. A filter makes no difference between "wrap" and "grid-wrap", or the two constants.
_BORDERS = Border.nearest, Border.wrap, Border.reflect, Border.mirror, Border.constant, Border.wrap, Border.constant


def centered(window: Array, origins: Sequence[int]) -> Array:
    """The same window with three axes, padded so that the output's pixel is its middle."""
    margins = []
    for length, origin in zip(window.shape, origins, strict=True):
        before = length // 2 + operator.index(origin)
        require(0 <= before < length, "the origin lies outside the window")
        excess = length - 1 - 2 * before
        margins.append((max(excess, 0), max(-excess, 0)))
    return np.ascontiguousarray(as_volume(np.pad(window, margins) if np.any(margins) else window))


def _window_in(image: Array, output: Array, window: Array, origins: Sequence[int], border: Border) -> Array:
    require(output.dtype != np.uint64, "SciPy has a cast of its own to uint64")
    result = centered(window, origins)
    reaches_far = any(
        reach // 2 > 2 * length > 2 for reach, length in zip(result.shape[::-1], image.shape[::-1], strict=False)
    )
    require(border != Border.reflect or not reaches_far, "SciPy reads beyond an array that it reflects more than twice")
    return result


def _line_window(image: Array, axis: int, size: int, origin: int, mode: int, constant: float) -> _native.LineWindow:
    size = operator.index(size)
    require(size < 1 << 24, "the window is too long")
    return _native.LineWindow(image.ndim - 1 - axis, size, size // 2 + operator.index(origin), _BORDERS[mode], constant)


def _holding(image: Plan, border: Border, constant: float) -> Plan:
    """In a type that holds the border's constant."""
    with np.errstate(all="ignore"):
        holds = border != Border.constant or np.float64(constant).astype(image.dtype).astype(float) == constant
    return image if holds else _native.cast(image, "float64")


def _through_double(image: Plan, output: Array) -> Plan:
    is_exact = image.dtype == pixel_type(output) and image.dtype not in ("int64", "uint64")
    return image if is_exact else _native.cast(_native.cast(image, "float64"), pixel_type(output))


def _padded(image: Plan, window: Array, border: Border, constant: float) -> Plan:
    x, y, z = (length // 2 for length in window.shape[::-1])
    return _native.pad(image, (-(-x // 4) * 4, y, z), border, constant)  # Whole quads keep the rows aligned.


def _has_plain_order(job: Job, image: Plan, border: Border, constant: float) -> bool:
    """Whether equal pixels have equal bits, so that it does not matter which of them SciPy takes."""
    if not image.dtype.startswith("float"):
        return True
    if border == Border.constant and not abs(constant) > 1e-37:
        is_positive_zero = constant == 0 and math.copysign(1, constant) > 0
        if not is_positive_zero or job.has("negative_zero"):
            return False
    return not job.has("nan") and not job.has("both_zeros")


def correlate_line(
    job: Job, image: Array, weights: Array, axis: int, output: Array, mode: int, constant: float, origin: int
) -> Plan:
    job.may_run_in_place = True
    window = _line_window(image, axis, len(weights), origin, mode, constant)
    return _native.correlate_line(job.read(image), window, weights.tolist(), pixel_type(output))


def running_mean(
    job: Job, image: Array, size: int, axis: int, output: Array, mode: int, constant: float, origin: int
) -> Plan:
    job.may_run_in_place = True
    return _native.running_mean(
        job.read(image), _line_window(image, axis, size, origin, mode, constant), pixel_type(output)
    )


def correlate(
    job: Job, image: Array, weights: Array, output: Array, mode: int, constant: float, origins: list[int]
) -> Plan:
    """SciPy leaves out the least weights. For finite pixels, a weight of zero does the same."""
    border = _BORDERS[mode]
    source = _holding(job.read(image), border, constant)
    weights = _window_in(image, output, np.where(abs(weights) > np.finfo(float).eps, weights, 0), origins, border)
    if not weights.all():
        is_finite = math.isfinite(constant) or border != Border.constant
        require(
            is_finite and not job.has("nan") and not job.has("infinity"), "a weight is zero, and a pixel not finite"
        )
    return _native.correlate(source, weights, border, constant, pixel_type(output))


def _covers_its_reflections(window: Array) -> bool:
    """Whether it holds every offset that is on no axis farther from the middle than one of its own."""
    for axis, length in enumerate(window.shape):
        lines = np.moveaxis(window, axis, 0)
        if not np.array_equal(lines, lines[::-1]) or (lines[: length // 2] > lines[1 : length // 2 + 1]).any():
            return False
    return True


def _flat_extreme(image: Plan, extreme: Extreme, window: Array, border: Border, constant: float) -> Plan:
    if border == Border.constant:
        return _native.extreme(image, extreme, window, constant)
    if border != Border.wrap and _covers_its_reflections(window):
        return _native.extreme(image, extreme, window, None)
    return _native.crop_like(_native.extreme(_padded(image, window, border, 0), extreme, window, None), image)


def _offsets_of(window: Array) -> list[list[int]]:
    offsets: list[list[int]] = (np.argwhere(window) - np.array(window.shape) // 2)[:, ::-1].tolist()
    return offsets


def extreme_of_line(
    job: Job, image: Array, size: int, axis: int, output: Array, mode: int, constant: float, origin: int, least: int
) -> Plan:
    """Of equal samples, SciPy takes the last here."""
    job.may_run_in_place = True
    border, extreme = _BORDERS[mode], Extreme.least if least else Extreme.most
    source = _holding(job.read(image), border, constant)
    along = np.arange(image.ndim) == axis
    window = centered(np.ones(np.where(along, operator.index(size), 1), bool), list(along * operator.index(origin)))
    require(output.dtype != np.float32 or source.dtype != "float64", "rounding to float32 may make zeros of both signs")
    if _has_plain_order(job, source, border, constant):
        return _through_double(_flat_extreme(source, extreme, window, border, constant), output)
    require(not job.has("nan") and (border != Border.constant or not math.isnan(constant)), "a pixel is NaN")
    return _native.extreme_in_turn(source, extreme, _offsets_of(window)[::-1], [], border, constant, pixel_type(output))


def extreme(
    job: Job,
    image: Array,
    footprint: Array,
    structure: Array | None,
    output: Array,
    mode: int,
    constant: float,
    origins: list[int],
    least: int,
) -> Plan:
    source, border, which = job.read(image), _BORDERS[mode], Extreme.least if least else Extreme.most
    window = _window_in(image, output, footprint, origins, border)
    require(window.any(), "the footprint is empty")
    if structure is None and _has_plain_order(job, source, border, constant):
        return _through_double(_flat_extreme(source, which, window, border, constant), output)
    require(structure is None or structure.size == footprint.size, "the structure does not fit the footprint")
    heights = [] if structure is None else (structure.ravel()[footprint.ravel()] * (-1 if least else 1)).tolist()
    return _native.extreme_in_turn(source, which, _offsets_of(window), heights, border, constant, pixel_type(output))


def rank(
    job: Job,
    image: Array,
    position: int,
    footprint: Array,
    output: Array,
    mode: int,
    constant: float,
    origins: list[int],
) -> Plan:
    source, border = job.read(image), _BORDERS[mode]
    window = _window_in(image, output, footprint, origins, border)
    count = np.count_nonzero(window)
    require(count < 1 << 22, "the footprint is too large")
    require(
        _has_plain_order(job, source, border, constant),
        "among NaNs or zeros of both signs, only SciPy's own search gives its pixels",
    )
    is_median = count == window.size and position == count // 2
    padded = source if is_median and border == Border.nearest else _padded(source, window, border, constant)
    if is_median:
        result = _native.median(padded, [length // 2 for length in window.shape[::-1]])
    else:
        result = _native.rank(padded, window, (position + 0.5) / (count - 1))
    result = _native.crop_like(result, source)
    return _through_double(_through_double(result, image), output)


def _arithmetic(operation: Operation, job: Job, first: Array, second: Array) -> Plan:
    require(first.dtype != bool, "the GPU does not add truth values")
    return _native.combine(operation, job.read(first), job.read(second))


def add(job: Job, first: Array, second: Array, _: Array) -> Plan:
    return _arithmetic(Operation.add, job, first, second)


def multiply(job: Job, first: Array, second: Array, _: Array) -> Plan:
    return _arithmetic(Operation.multiply, job, first, second)


def square_root(job: Job, values: Array, _: Array) -> Plan:
    require(values.dtype.kind == "f", "the GPU takes only the roots of real pixels")
    return _native.square_root(job.read(values))
