"""The planners for binary morphology, the distance transform and `label`."""

import operator
from typing import Any

import numpy as np
from scipy.ndimage import _filters, _morphology, _ni_support

from ... import _native
from ..._native import Extreme, Operation, Plan
from ..._recipe.fallback import require
from .._arrays.job import Array, Job, pixel_type, xyz
from .._arrays.masks import connectivity_of, count_of, is_not_zero, is_zero
from .filters import centered

# Each is a few launches on the whole image, where SciPy visits only the pixels that change.
_MOST_ITERATIONS = 256


def _choose(mask: Plan, chosen: Plan, other: Plan) -> Plan:
    changes = _native.combine(Operation.bitwise_and, mask, _native.combine(Operation.bitwise_xor, chosen, other))
    return _native.combine(Operation.bitwise_xor, other, changes)


def erode_or_dilate(
    job: Job,
    input: Array,
    structure: Any,
    iterations: int,
    mask: Any,
    output: Any,
    border_value: int,
    origin: Any,
    invert: int,
    axes: Any,
    **_: Any,
) -> Array:
    iterations, border = operator.index(iterations), operator.index(border_value) != 0
    axes = _ni_support._check_axes(axes, input.ndim)
    structure = (
        _morphology.generate_binary_structure(len(axes), 1) if structure is None else np.asarray(structure, bool)
    )
    structure = _filters._expand_footprint(input.ndim, axes, structure)
    window = centered(structure, _filters._expand_origin(input.ndim, axes, origin))
    require(window.any(), "the structure is empty")
    require(iterations <= _MOST_ITERATIONS, "there are too many iterations")

    result = np.asarray(output) if isinstance(output, np.ndarray) else np.empty(input.shape, bool)
    mask = None if mask is None else np.asarray(mask)
    require(result.shape == input.shape and (mask is None or mask.shape == input.shape), "the shapes differ")
    if iterations != 1:
        require(result.itemsize == 1 and (mask is None or mask.dtype.char in "?B"), "SciPy iterates only on bytes")
        sizes = zip(input.shape[::-1], structure.shape[::-1], window.shape[::-1], strict=False)
        is_short = any(size - padded // 2 < length < size for length, size, padded in sizes)
        require(not is_short, "SciPy's iterations lose their way along an axis that is shorter than the structure")
    require(mask is None or not np.may_share_memory(mask, result), "the output overlaps the mask")

    image = is_not_zero(job.read(input))
    may_change = None if mask is None else is_not_zero(job.read(mask))
    for _step in range(max(iterations, 1)):
        changed = _native.binary_extreme(image, Extreme.most if invert else Extreme.least, window, border)
        image = changed if may_change is None else _choose(may_change, changed, image)

    # The first iteration has let the border in. All that follows is a flood from the pixels that have the new value.
    if iterations < 1:
        connectivity = connectivity_of(window[0] if input.ndim == 2 else window, input.ndim, needs_middle=True)
        seeds = image if invert else is_zero(image)
        region = _native.combine(Operation.bitwise_or, seeds, may_change or _native.constant_like(seeds, 1))
        flooded = _native.keep_marked(seeds, region, connectivity)
        image = flooded if invert else is_zero(flooded)
    job.may_run_in_place = True
    return job.fill(result, image)


def distance(
    job: Job, input: Array, sampling: Any, return_distances: bool, return_indices: bool, distances: Any, indices: Any
) -> Any:
    spacing = np.asarray(_ni_support._normalize_sequence(1 if sampling is None else sampling, input.ndim), float)
    require(spacing.ndim == 1 and ((abs(spacing) > 1e-100) & (abs(spacing) < 1e100)).all(), "the sampling is extreme")
    require(return_distances or return_indices, "nothing is asked for")
    require(not isinstance(indices, np.ndarray) or not input.all(), "SciPy would leave old values in the indices")
    source = job.read(input)
    mask = source if source.dtype == "uint8" else is_not_zero(source)
    lengths, coordinates = _native.nearest_zeros(mask, input.ndim, xyz(spacing, 1.0))

    made, filled = [], []
    for is_wanted, array, shape, dtype, plans in (
        (return_distances, distances, input.shape, np.float64, [lengths]),
        (return_indices, indices, (input.ndim, *input.shape), np.int32, coordinates[::-1]),
    ):
        if isinstance(array, np.ndarray):
            require(is_wanted and array.shape == shape and array.dtype == dtype, "an output does not fit")
        elif is_wanted:
            made.append(array := np.empty(shape, dtype))
        else:
            continue
        for part, plan in zip([array] if len(plans) == 1 else array, plans, strict=True):
            job.write(part, plan)
            filled.append(part)
    job.run(*filled)
    return tuple(made) if len(made) == 2 else made[0] if made else None


def label(job: Job, image: Array, structure: Array, output: Array) -> int:
    """SciPy numbers the objects in C order, except that the output's densest axis comes last."""
    connectivity = connectivity_of(structure, image.ndim)
    require(output.dtype.kind in "iu", "the GPU makes only integers for labels")
    if not output.flags.c_contiguous:
        require(output.itemsize >= 4 and min(output.strides) > 0, "SciPy's order is unknown for this output")
        axis = int(np.argmin(output.strides))
        image, output = np.moveaxis(image, axis, -1), np.moveaxis(output, axis, -1)
    found = _native.Found()
    job.fill(output, _native.components(job.read(image), connectivity, pixel_type(output), False, found))
    return count_of(found)
