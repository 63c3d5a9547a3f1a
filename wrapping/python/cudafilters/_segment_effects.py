"""Computes the filters that the Segment Editor's effects call, voxel for voxel, with ITK's classes on the GPU."""

import math
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._recipe.builder import Recipe, Slot
from ._recipe.fallback import as_pixel, require, run_on_gpu
from ._recipe.grid import Grid

Voxels = NDArray[Any]


class Segment(NamedTuple):
    """A segment's voxels, and the name of the VTK filter that they are the input of."""

    filter_name: str
    voxels: Voxels
    grid: Grid

    def recipe(self) -> tuple[Recipe, Slot]:
        recipe = Recipe([self.voxels], self.grid)
        return recipe, recipe.inputs[0]

    def run(self, recipe: Recipe, result: Slot) -> tuple[Voxels, dict[str, NDArray[Any]]]:
        voxels = np.empty_like(self.voxels)
        return run_on_gpu(recipe, self.filter_name, recipe.cast(result, voxels.dtype), lambda _: (voxels, voxels))


Effect = Callable[[Any, Segment], Voxels]


def _radius_for_mask(segment: Segment, size: tuple[int, int, int]) -> list[int]:
    require(all(length > 0 and length % 2 == 1 for length in size), "the kernel's size is even")
    require(segment.voxels.min() >= 0 and segment.voxels.max() <= 1, "the image has other values than 0 and 1")
    return [length // 2 for length in size]


def median(algorithm: Any, segment: Segment) -> Voxels:
    """VTK's window shrinks at the border as BoxMean's does, and a tie gives 0. So twice the share of the zeros,
    without its fraction, is the opposite of the median."""
    radius = _radius_for_mask(segment, algorithm.GetKernelSize())
    recipe, mask = segment.recipe()
    zeros = recipe.combine("multiply", recipe.combine("equal", mask, 0), 2)
    return segment.run(recipe, recipe.combine("equal", recipe.add("BoxMean", zeros, radius=radius), 0))[0]


def open_close(algorithm: Any, segment: Segment) -> Voxels:
    values = algorithm.GetOpenValue(), algorithm.GetCloseValue()
    require(values in ((1, 0), (0, 1)), "the filter has other values than 0 and 1")
    radius = _radius_for_mask(segment, algorithm.GetFilter0().GetKernelSize())
    recipe, mask = segment.recipe()
    name = "BinaryMorphologicalOpening" if values == (1, 0) else "BinaryMorphologicalClosing"
    return segment.run(recipe, recipe.add(name, mask, radius=radius, binary=1, safe_border=False))[0]


def _weights(first: int, last: int, deviation: float) -> list[float]:
    """Adds them up in order as VTK does, since Python's `sum` compensates for rounding."""
    weights = [math.exp(-float(x * x) / (deviation * deviation * 2.0)) for x in range(first, last + 1)]
    total = np.add.accumulate(weights)[-1]
    return [weight / total for weight in weights]


def _blur_border(source: Voxels, result: Voxels, radius: int, deviation: float) -> None:
    """Redoes both ends of the first axis, where VTK renormalizes the weights. Lines of zeros need no work."""
    length = len(source)
    for begin, end in ((0, min(radius, length)), (max(length - radius, radius), length)):
        first = max(begin - radius, 0)
        slab = source[first : end + radius]
        lines = slab.any(axis=0)
        samples = slab[:, lines].astype(np.float64)
        for index in range(begin, end) if samples.size else ():
            low, high = max(index - radius, 0), min(index + radius, length - 1)
            total = np.zeros(samples.shape[1])
            for place, weight in enumerate(_weights(low - index, high - index, deviation), low - first):
                total += weight * samples[place]
            result[index][lines] = total.astype(result.dtype)


def gaussian(algorithm: Any, segment: Segment) -> Voxels:
    """Passes from the last axis to the first, each of which drops the fractions."""
    require(algorithm.GetDimensionality() == 3, "the filter has fewer than three dimensions")
    require(segment.voxels.itemsize < 8, "the labels have 64 bits")
    passes = zip(algorithm.GetStandardDeviations()[::-1], algorithm.GetRadiusFactors()[::-1], strict=True)
    for axis, (deviation, factor) in enumerate(passes):
        require(deviation > 0 and factor >= 0, "a deviation is not positive")
        radius = int(deviation * factor)
        require(radius < 1 << 16, "the kernel is too wide")
        kernel = np.moveaxis(np.array(_weights(-radius, radius, deviation), ndmin=3), 2, axis).copy()
        recipe, image = segment.recipe()
        voxels, _ = segment.run(recipe, recipe.add("NeighborhoodOperator", image, kernel=kernel))
        _blur_border(np.moveaxis(segment.voxels, axis, 0), np.moveaxis(voxels, axis, 0), radius, deviation)
        segment = segment._replace(voxels=voxels)
    return segment.voxels


def margin(algorithm: Any, segment: Segment) -> Voxels:
    unit = "MM" if algorithm.GetCalculateMarginInMM() else "Voxels"
    inner, outer = (getattr(algorithm, f"Get{side}Margin{unit}")() for side in ("Inner", "Outer"))
    require(algorithm.GetInnerMarginMM() <= algorithm.GetOuterMarginMM(), "the inner margin lies beyond the outer")
    inner, outer = inner - sys.float_info.epsilon, outer + sys.float_info.epsilon
    lower = inner * abs(inner) if inner > -math.inf else float(np.finfo(np.float32).min)

    recipe, mask = segment.recipe()
    background = as_pixel(algorithm.GetBackgroundValue(), mask.dtype)
    squares = recipe.add(
        "SignedMaurerDistanceMap", mask, squared=True, background=background, use_image_spacing=unit == "MM"
    )
    shell = recipe.add("BinaryThreshold", squares, lower=lower, upper=outer * abs(outer))
    return segment.run(recipe, recipe.choose(shell, np.iinfo(mask.dtype).max, 0, mask.dtype))[0]


def islands(algorithm: Any, segment: Segment) -> Voxels:
    recipe, mask = segment.recipe()
    objects = recipe.add(
        "ConnectedComponent", mask, fully_connected=algorithm.GetFullyConnected(), type=mask.dtype.name
    )
    voxels, measures = segment.run(recipe, recipe.add("RelabelComponent", objects, min_size=algorithm.GetMinimumSize()))
    algorithm.SetNumberOfIslands(int(measures["NumberOfObjects"][0]))
    algorithm.SetOriginalNumberOfIslands(int(measures["OriginalNumberOfObjects"][0]))
    return voxels
