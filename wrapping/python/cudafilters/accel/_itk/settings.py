"""Reads the settings of an `itk` filter through its getters."""

import sys
from typing import Any

import numpy as np

from ..._images.itk import members_of, whole_grid_of
from ..._images.transforms import parts_of
from ..._recipe.fallback import Declined, require
from ..._recipe.grid import Grid
from .._table import TABLE
from .._writers import ItkCall
from . import notes

itk: Any = sys.modules["itk"]

_INTERPOLATORS = {
    "NearestNeighborInterpolateImageFunction": "nearest",
    "LinearInterpolateImageFunction": "linear",
    "BSplineInterpolateImageFunction": "bspline",
}


def type_of(image: Any) -> np.dtype[Any]:
    template, (pixel, dimension) = itk.template(image)
    require(template is itk.Image and hasattr(pixel, "dtype"), "the GPU takes only itk's scalar images")
    require(dimension in (2, 3), "the GPU takes two or three dimensions")
    return np.dtype(pixel.dtype)


def call_of(process: Any) -> ItkCall:
    name, known = notes.name_of(process), notes.read(process)
    require(name in TABLE, "only the C++ class has this filter on the GPU")
    require("unknown" not in known, f"the accelerator does not know {known.get('unknown')}")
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
            settings[option] = _plain(getter())
    return ItkCall(name, settings, dtype)


def _plain(value: Any) -> Any:
    return value if np.isscalar(value) else [_plain(each) for each in value]


def _element(element: Any, has_heights: bool) -> dict[str, Any]:
    members = members_of(element)
    if has_heights or not element.GetDecomposable():
        return {"Kernel": np.array(members, np.float64, ndmin=3)}
    require(members.all(), "the GPU takes no polygon")
    return {"KernelType": "box", "KernelRadius": list(element.GetRadius())}


def _resampling(process: Any, grid: Grid) -> dict[str, Any]:
    interpolator = itk.down_cast(process.GetInterpolator())
    kind = _INTERPOLATORS.get(interpolator.GetNameOfClass())
    if kind is None or (
        kind == "bspline" and (interpolator.GetSplineOrder(), itk.template(interpolator)[1][-1]) != (3, itk.D)
    ):
        raise Declined("the GPU takes only nearest, linear and cubic B-spline interpolation")

    return {
        "Grid": grid,
        "Interpolator": kind,
        "Transform": parts_of(process.GetTransform()),
        "DefaultPixelValue": process.GetDefaultPixelValue(),
    }
