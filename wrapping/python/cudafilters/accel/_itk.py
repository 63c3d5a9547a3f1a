"""Hooks the method with which each of itk's functions, such as `median_image_filter`, runs the filter that it made."""

import functools
import sys
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any

import numpy as np

from .._images.itk import grid_of, members_of, view_pixels
from .._recipe.fallback import Declined, require
from .._recipe.grid import Grid
from . import _calls, _profile
from ._table import TABLE
from ._transforms import affines_of
from ._writers import ItkCall

itk: Any = sys.modules["itk"]

# Keywords whose effect shows in the inputs, the output's grid or the getter of another option.
_INDIRECT = """input input1 input2 markerimage maskimage kernelimage ttype numberofworkunits numberofobjectstoprint
    kernel radius dilatevalue erodevalue sigma sigmaarray seed transforminput outputstartindex referenceimage
    usereferenceimage outputparametersfromimage""".split()  # noqa: SIM905

_INTERPOLATORS = {
    "NearestNeighborInterpolateImageFunction": "nearest",
    "LinearInterpolateImageFunction": "linear",
    "BSplineInterpolateImageFunction": "bspline",
}


def hook(module: ModuleType) -> None:
    process_object = module.itkProcessObject
    original = process_object.__internal_call__

    @functools.wraps(original)
    def internal_call(process: Any) -> Any:
        name = process.GetNameOfClass().removesuffix("ImageFilter")
        function = sys._getframe(1)  # Its keywords tell of options that have no getter.
        if name in TABLE and function.f_code.co_name.endswith("_image_filter"):
            keywords = function.f_locals["kwargs"]
            images = _updated_inputs(name, process)
            ours = functools.partial(_filter, name, process, images, keywords)
            return _calls.gpu_or_original(name, ours, lambda: original(process))
        with _profile.timed(name, "only itk's functions use the GPU" if name in TABLE else _calls.NO_FILTER):
            return original(process)

    process_object.__internal_call__ = internal_call
    if _profile.is_on():
        process_object.Update = _timing(process_object.Update)


def _timing(update: Callable[[Any], None]) -> Callable[[Any], None]:
    @functools.wraps(update)
    def timed_update(process: Any) -> None:
        with _profile.timed(f"{process.GetNameOfClass()}.Update", "only itk's functions use the GPU"):
            update(process)

    return timed_update


def _updated_inputs(name: str, process: Any) -> list[Any]:
    """Raises ITK's own errors, for the sources and for inputs that do not go together."""
    process.UpdateOutputInformation()
    second = "GetMarkerImage" if TABLE[name].second == "labels" else "GetMaskImage"
    getters = [getter for getter in ("GetInput", second, "GetKernelImage") if hasattr(process, getter)]
    return [image for getter in getters if (image := getattr(process, getter)()) is not None]


def _type_of(image: Any) -> np.dtype[Any]:
    template, (pixel, dimension) = itk.template(image)
    require(template is itk.Image and hasattr(pixel, "dtype"), "the GPU takes only itk's scalar images")
    require(dimension in (2, 3), "the GPU takes two or three dimensions")
    return np.dtype(pixel.dtype)


def _filter(name: str, process: Any, images: list[Any], keywords: Mapping[str, Any]) -> Any:
    entry = TABLE[name]
    options = entry.options + entry.itk_options
    known = {*_INDIRECT, *map(str.lower, options)} - {"boundarycondition"}
    for keyword in keywords:
        require(keyword.replace("_", "").lower() in known, f"the accelerator does not know {keyword}")
    require(
        len(images) == len(entry.images) or name in ("OtsuThreshold", "ConnectedComponent"),
        "an image is missing",
    )

    output = process.GetOutput()
    dtype, types = _type_of(output), [_type_of(each) for each in images]
    require(name != "UnsharpMask" or types[0] != np.float64, "itk sharpens doubles as floats")
    arrays = [view_pixels(each) for each in images]
    for image in images:
        require(image.GetBufferedRegion() == image.GetLargestPossibleRegion(), "only a part of the image is in memory")
        require(
            name == "Convolution" or image.GetBufferedRegion() == images[0].GetBufferedRegion(),
            "the images lie on different grids",
        )

    result = type(output).New()
    result.CopyInformation(output)
    result.SetRegions(output.GetLargestPossibleRegion())

    def allocate(_: Grid) -> tuple[Any, Any]:
        result.Allocate()
        return result, view_pixels(result)

    call = ItkCall(name, _settings(name, process, options, grid_of(result)), dtype)
    if "SeedList" in options:  # Python cannot read them back.
        call.settings["SeedList"] = [_plain(value) for key, value in keywords.items() if key.lower() == "seed"][-1:]
    return _calls.run(call, arrays, grid_of(images[0]), allocate, itk.Object.GetGlobalWarningDisplay())[0]


def _settings(name: str, process: Any, options: list[str], grid: Grid) -> dict[str, Any]:
    if name == "Resample":
        return _resampling(process, grid)
    settings: dict[str, Any] = {}
    for option in options:
        if option == "KernelType":
            settings |= _element(process.GetKernel(), grid.dimension)
        elif option == "BoundaryCondition":
            settings[option] = 1
        elif option not in ("KernelRadius", "OutputPixelType", "SeedList"):
            getter = getattr(process, f"Get{option}Array", None) or getattr(process, f"Get{option}")
            settings[option] = _plain(getter())
    return settings


def _plain(value: Any) -> Any:
    return value if np.isscalar(value) else [_plain(each) for each in value]


def _element(element: Any, dimension: int) -> dict[str, Any]:
    members = members_of(element)
    if not element.GetDecomposable():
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
    affines = affines_of(
        process.GetTransform(),
        grid.dimension,
        lambda each: (
            each.GetNameOfClass(),
            each if each.GetNameOfClass() == "IdentityTransform" else itk.down_cast(each),
        ),
        lambda each: itk.array_from_matrix(each.GetMatrix()),
    )
    return {
        "Grid": grid,
        "Interpolator": kind,
        "Transform": affines,
        "DefaultPixelValue": process.GetDefaultPixelValue(),
    }
