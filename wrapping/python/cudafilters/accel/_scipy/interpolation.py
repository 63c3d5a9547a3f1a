"""The planners for the functions of SciPy's `ni_interpolation.c`, with their arguments."""

import operator
from typing import Any

import numpy as np
import scipy
from scipy.ndimage import _interpolation, _ni_support

from ... import _native
from ..._native import Border, Plan, SplineEnds
from ..._recipe.fallback import require
from .._arrays.job import Array, Job, pixel_type, xyz
from . import tape

_REFLECT = SplineEnds.reflect if np.lib.NumpyVersion(scipy.__version__) >= "1.18.0" else SplineEnds.reflect_in_place

# By SciPy's number for the mode.
_ENDS = {0: _REFLECT, 2: _REFLECT, 5: SplineEnds.periodic}


def pad(job: Job, image: Array, mode: str, constant: float, padded: Array) -> Plan:
    margins = xyz([(after - before) // 2 for after, before in zip(padded.shape, image.shape, strict=True)], 0)
    if mode == "nearest":
        return _native.pad(job.read(image), margins, Border.nearest, 0)
    pixel = np.pad(np.zeros(1, image.dtype), 1, constant_values=constant)[0]
    require(float(pixel) == pixel.item() or np.isnan(pixel), "the constant needs more than 53 bits")
    return _native.pad(job.read(image), margins, Border.constant, float(pixel))


def spline_along(job: Job, image: Array, order: int, axis: int, output: Array, mode: int) -> Plan:
    job.may_run_in_place = True
    ends = _ENDS.get(mode, SplineEnds.mirror)
    return _native.cast(
        _native.spline_along(job.read(image), image.ndim - 1 - axis, operator.index(order), ends), pixel_type(output)
    )


def _sampling(image: Array, output: Array, order: int, mode: int, constant: float, margin: int) -> _native.Sampling:
    return _native.Sampling(image.ndim, operator.index(order), mode, constant, margin, output.dtype != bool)


def zoom_shift(
    job: Job,
    image: Array,
    zoom: Array | None,
    shift: Array | None,
    output: Array,
    order: int,
    mode: int,
    constant: float,
    margin: int,
    grid_mode: bool,
) -> Plan:
    require(output.ndim == image.ndim, "the output has another dimension")
    shifts, zooms = xyz([0.0] * 3 if shift is None else shift, 0.0), xyz([1.0] * 3 if zoom is None else zoom, 1.0)
    require(np.isfinite([shifts, zooms]).all(), "a zoom or a shift is not finite")
    sampling = _sampling(image, output, order, mode, constant, margin)
    center = 0.5 if operator.index(grid_mode) and zoom is not None else 0.0
    return _native.sample_zoomed(
        job.read(image), sampling, shifts, zooms, center, xyz(output.shape, 1), pixel_type(output)
    )


def transform(
    job: Job,
    image: Array,
    mapping: Any,
    coordinates: Array | None,
    matrix: Array,
    offset: Array,
    output: Array,
    order: int,
    mode: int,
    constant: float,
    margin: int,
    *_: Any,
) -> Plan:
    require(mapping is None, "the GPU cannot call a mapping")
    require(output.ndim <= 3 and output.size > 0, "the GPU cannot fill this output")
    source, sampling = job.read(image), _sampling(image, output, order, mode, constant, margin)
    if coordinates is not None:
        places = [job.read(each, least_dimension=1) for each in coordinates[::-1]]
        return _native.sample_listed(source, sampling, places, pixel_type(output))
    columns = xyz([xyz(column, 0.0) for column in matrix.T], (0.0, 0.0, 0.0))
    size = xyz(output.shape, job.slices)
    return _native.sample_affine(source, sampling, xyz(offset, 0.0), columns, size, pixel_type(output))


def rotate(job: Job, input: Array, angle: float, axes: Any, reshape: bool, output: Any, **options: Any) -> Array:
    """SciPy turns a volume plane by plane. The passes that it makes for one plane serve for all."""
    first, second = sorted(range(3)[operator.index(axis)] for axis in axes)
    require(first != second, "the axes are the same")
    order = 3 - first - second, first, second
    stack = input.transpose(order)
    plane = np.empty(stack.shape[1:], input.dtype)
    job.write(plane, job.read(stack))
    job.slices = len(stack)

    passes: list[tape.Pass] = []
    dtype = output.dtype if isinstance(output, np.ndarray) else output
    turned = tape.collect(passes, _interpolation.rotate, plane, angle, (0, 1), reshape, dtype, **options)
    tape.plan(job, passes)
    shape = list(input.shape)
    shape[first], shape[second] = turned.shape
    result: Array = _ni_support._get_output(output, input, tuple(shape))
    job.may_run_in_place = False
    job.fill(result.transpose(order), job.read(turned))
    return result
