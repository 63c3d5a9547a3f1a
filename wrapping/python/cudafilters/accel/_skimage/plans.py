"""The planners for scikit-image's functions, with their arguments."""

import math
import operator
from typing import Any

import numpy as np

from ... import _native
from ..._native import Connectivity, Extreme, Operation
from ..._recipe.fallback import require
from .._arrays.job import Array, Job
from .._arrays.masks import connectivity_of, connectivity_of_rank, count_of, is_not_zero


def label(job: Job, label_image: Array, background: Any, return_num: bool, connectivity: int | None) -> Any:
    rank = label_image.ndim if connectivity is None else operator.index(connectivity)
    require(1 <= rank <= label_image.ndim, "there is no such connectivity")
    require(min(label_image.shape, default=0) > 1, "scikit-image moves the axes of one pixel")
    labels = job.read(label_image)
    background = 0 if background is None else operator.index(background)
    if background or label_image.dtype.kind == "f":
        require(abs(background) < 1 << 53 and not job.has("nan") and not job.has("infinity"), "a label is no integer")
        labels = _native.cast(labels, "int64")
        labels = _native.combine(Operation.bitwise_xor, labels, _native.constant_like(labels, background))
    found = _native.Found()
    numbers = _native.components(labels, connectivity_of_rank(rank, label_image.ndim), "int64", True, found)
    result = job.fill(np.empty(label_image.shape, np.intp), numbers)
    return (result, count_of(found)) if return_num else result


def remove_small_objects(
    job: Job, ar: Array, min_size: Any, connectivity: int, out: Any, max_size: Any = None
) -> Array:
    """From version 0.26 on, a decorator has turned `min_size` into `max_size`."""
    least = max(1, math.ceil(min_size) if max_size is None else math.floor(max_size) + 1)
    result = np.empty(ar.shape, ar.dtype) if out is None else out
    require(type(result) is np.ndarray and (result.shape, result.dtype) == (ar.shape, ar.dtype), "the output differs")
    require(ar.dtype.kind in "iub" and ar.dtype != np.uint64, "the pixels are no labels")
    image = job.read(ar)
    job.may_run_in_place = True
    if ar.dtype == bool:
        return job.fill(
            result, _native.large_islands(image, connectivity_of_rank(operator.index(connectivity), ar.ndim), least)
        )
    lowest, highest = job.range_of_input()
    require(lowest >= 0 and highest != 1, "a label is negative, or there is only one")
    return job.fill(result, _native.where_not_zero(_native.number_large_labels(image, least), image))


def reconstruction(job: Job, seed: Array, mask: Array, method: str, footprint: Any, offset: Any) -> Array:
    """The result is a view into a padded array, since NumPy's sums over it depend on that."""
    connectivity = Connectivity.full if footprint is None else connectivity_of(footprint, seed.ndim)
    require(connectivity != Connectivity.edges and offset is None, "the GPU floods through faces, or all neighbours")
    require(seed.shape == mask.shape, "the shapes differ")
    extreme = {"dilation": Extreme.most, "erosion": Extreme.least}[method]
    real = "float32" if mask.dtype == np.float32 else "float64"
    marker, limit = job.read(seed), job.read(mask)
    require(
        np.can_cast(seed.dtype, real) and "int64" not in marker.dtype + limit.dtype,
        "the pixels would be rounded",
    )
    require(not job.has("nan") and not job.has("negative_zero"), "among NaNs or negative zeros, NumPy's sort decides")

    # Our own reconstruction of reals stops short, as ITK's does. That of their keys does not.
    if seed.dtype == mask.dtype and mask.dtype.kind != "f":
        result = _native.reconstruct(marker, limit, extreme, seed.ndim, connectivity)
    else:
        marker, limit = (_native.swap_reals_and_keys(_native.cast(each, real)) for each in (marker, limit))
        result = _native.swap_reals_and_keys(_native.reconstruct(marker, limit, extreme, seed.ndim, connectivity))
    return job.fill(np.empty([length + 2 for length in seed.shape], real)[(slice(1, -1),) * seed.ndim], result)


def watershed(
    job: Job,
    image: Array,
    markers: Any,
    connectivity: Any,
    offset: Any,
    mask: Any,
    compactness: float,
    watershed_line: bool,
) -> Array:
    require(isinstance(markers, np.ndarray) and markers.dtype.kind in "iu", "the markers are no array of integers")
    require(offset is None and not compactness > 0, "the GPU takes no offset and no compactness")
    require(
        markers.shape == image.shape and min(image.shape, default=0) > 1, "the shapes differ, or an axis has one pixel"
    )
    if np.ndim(connectivity) == 0:
        neighbors = connectivity_of_rank(operator.index(connectivity or 1), image.ndim)
    else:
        neighbors = connectivity_of(np.array(connectivity, bool), image.ndim, needs_middle=True)
    require(image.size * (3**image.ndim if watershed_line else 1) < 1 << 32, "scikit-image's count of entries may wrap")

    relief = job.read(image)
    require(not job.has("nan"), "a pixel is NaN")
    within = None
    if mask is not None:
        within = is_not_zero(job.read(mask))
        corner = (slice(2),) * image.ndim
        require(mask.shape == image.shape, "the shapes differ")
        require(
            not (markers[corner] * mask[corner].astype(bool)).flags.fnc, "scikit-image floods a copy in Fortran order"
        )
    relief = _native.cast(relief, "float64") if "int64" in relief.dtype else relief
    basins = _native.watershed(relief, job.read(markers), within, neighbors, bool(watershed_line))
    return job.fill(np.empty(image.shape, markers.dtype), basins)
