"""Reads the settings of an `itk` filter through its getters."""

import re
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._images.itk import members_of, view_buffer, whole_grid_of
from ..._images.transforms import parts_of
from ..._recipe.builder import Recipe, Slot
from ..._recipe.fallback import Declined, require
from ..._recipe.grid import Grid, pad_to_three
from .._calls import to_plain
from .._table import TABLE
from .._writers import ItkCall
from . import notes

itk: Any = sys.modules["itk"]

_INTERPOLATORS = {
    "NearestNeighbor": "nearest",
    "Linear": "linear",
    "Gaussian": "gaussian",
    "LabelImageGaussian": "label-gaussian",
}


class Work(NamedTuple):
    """What one or several filters compute from their input images."""

    recipe: Recipe
    name: str
    result: Slot
    inputs: list[Any]

    # Makes the values of a filter's getters from the recipe's measures.
    answers: Callable[[Any, notes.Measures], notes.Measures]


def type_of(image: Any) -> np.dtype[Any]:
    template, (pixel, dimension) = itk.template(image)
    require(template is itk.Image and hasattr(pixel, "dtype"), "the GPU takes only itk's scalar images")
    require(dimension in (2, 3), "the GPU takes two or three dimensions")
    return np.dtype(pixel.dtype)


def pixels_of(image: Any) -> NDArray[Any]:
    require(image.GetImageDimension() in (2, 3), "the GPU takes two or three dimensions")
    require(image.GetBufferedRegion() == image.GetLargestPossibleRegion(), "only a part of the image is in memory")
    return view_buffer(image)


def call_of(process: Any) -> ItkCall:
    name, known = notes.name_of(process), notes.read(process)
    require(name in TABLE, "only the C++ class has this filter on the GPU")
    notes.demand_known_settings(process)
    require(name != "UnsharpMask" or type_of(process.GetInput()) != np.float64, "itk sharpens doubles as floats")
    dtype, grid = type_of(process.GetOutput()), whole_grid_of(process.GetOutput())
    if name == "Resample":
        return ItkCall(name, _resampling(process, grid), dtype)
    settings: dict[str, Any] = {}
    for option in TABLE[name].options + TABLE[name].itk_options:
        if option == "KernelType":
            settings |= _element(process.GetKernel(), has_heights="Function" in name)
        elif option == "BoundaryCondition":
            settings[option] = 1
        elif option == "SeedList":
            settings[option] = known.get("seeds", [])
        elif option not in ("KernelRadius", "OutputPixelType"):
            getter = getattr(process, f"Get{option}Array", None) or getattr(process, f"Get{option}")
            settings[option] = to_plain(getter())
    return ItkCall(name, settings, dtype)


def _element(element: Any, has_heights: bool) -> dict[str, Any]:
    members = members_of(element)
    if has_heights or not element.GetDecomposable():
        return {"Kernel": np.array(members, np.float64, ndmin=3)}
    require(members.all(), "the GPU takes no polygon")
    return {"KernelType": "box", "KernelRadius": list(element.GetRadius())}


def _interpolation(interpolator: Any) -> tuple[str, dict[str, Any]]:
    """The entry's word for it, and further arguments."""
    name = interpolator.GetNameOfClass().removesuffix("InterpolateImageFunction")
    if "Gaussian" in name:
        sigma = pad_to_three(list(interpolator.GetSigma()), 1.0)
        return _INTERPOLATORS[name], {"gaussian_sigma": sigma, "gaussian_alpha": interpolator.GetAlpha()}
    if name in _INTERPOLATORS:
        return _INTERPOLATORS[name], {}
    if name == "BSpline" and (interpolator.GetSplineOrder(), itk.template(interpolator)[1][-1]) == (3, itk.D):
        return "bspline", {}
    if window := re.fullmatch(r"itkWindowedSinc\w+3([A-Z][a-z]+)", type(interpolator).__name__):
        return window[1].lower(), {"sinc_radius": 3}
    raise Declined("the GPU takes no such interpolation")


def _resampling(process: Any, grid: Grid) -> dict[str, Any]:
    word, arguments = _interpolation(itk.down_cast(process.GetInterpolator()))
    return {
        "Grid": grid,
        "Interpolator": word,
        "InterpolatorArguments": arguments,
        "Transform": parts_of(process.GetTransform()),
        "DefaultPixelValue": process.GetDefaultPixelValue(),
    }
