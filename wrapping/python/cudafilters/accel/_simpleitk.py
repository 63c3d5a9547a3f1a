"""Hooks in SimpleITK's private module, where its functions and methods look up their code at each call."""

import ctypes
import functools
import os
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

from .._images.simpleitk import grid_of, new_image, pixel_id_of, view_pixels
from .._images.transforms import parts_of
from .._recipe.fallback import Declined, require
from .._recipe.grid import Grid
from . import _calls, _profile, _simpleitk_arrays, _simpleitk_fields, _simpleitk_io, _simpleitk_measures
from ._simpleitk_objects import MEASURES, demand_same_grid
from ._table import TABLE
from ._writers import ItkCall

sitk: Any = __import__("SimpleITK")

Original = Callable[..., Any]


_TYPES = {
    pixel_id_of(np.dtype(code), is_vector): (np.dtype(code), is_vector)
    for code in ("u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f4", "f8")
    for is_vector in (False, True)
}
_LABEL_TYPES = [key for key, (dtype, is_vector) in _TYPES.items() if dtype.kind != "f" and not is_vector]
_SHAPES = {sitk.sitkBall: "ball", sitk.sitkBox: "box", sitk.sitkCross: "cross"}
_INTERPOLATORS = {
    getattr(sitk, f"sitk{theirs}", None): ours
    for theirs, ours in {
        "NearestNeighbor": "nearest",
        "Linear": "linear",
        "BSpline": "bspline",
        "Gaussian": "gaussian",
        "LabelGaussian": "label-gaussian",
        "LabelLinear": "label",
        **{f"{window}WindowedSinc": window.lower() for window in ("Lanczos", "Hamming", "Cosine", "Welch", "Blackman")},
    }.items()
}

# A setter takes one number for these, and a function only a list.
_LISTS = ("Radius", "KernelRadius")


def hook(package: ModuleType) -> None:
    private = vars(sitk.SimpleITK._SimpleITK)
    if isinstance(private["ImageFileReader_Execute"], functools.partial):
        return

    def replace(key: str, ours: Callable[..., Any], *leading: Any) -> None:
        if key in private:
            private[key] = functools.partial(ours, private[key], *leading)

    _simpleitk_arrays.hook()
    _simpleitk_measures.hook(replace)
    _simpleitk_fields.hook(replace)
    if not _has_plug_in():
        _hook_filters_and_files(private, replace)
    for reader in ("ImageFileReader", "ImageSeriesReader"):
        replace(f"{reader}_Execute", _simpleitk_io.read_while_cuda_starts)


def _hook_filters_and_files(private: dict[str, Any], replace: Callable[..., None]) -> None:
    for name, entry in TABLE.items():
        replace(name, _call_function, name)
        replace(f"{name}ImageFilter_Execute", _execute, name)
        for getter in entry.getters:
            replace(f"{name}ImageFilter_Get{getter}", _get_measure, getter)
    replace("ProcessObject_GetProgress", _get_measure, "progress")
    replace("ImageFileReader_Execute", _simpleitk_io.read)
    replace("ImageFileWriter_Execute", _simpleitk_io.write)

    for key in [key for key in private if key.endswith("_Execute")] if _profile.is_on() else []:
        name = key.removesuffix("_Execute").removesuffix("ImageFilter")
        if not isinstance(private[key], functools.partial):
            replace(key, _time, name)
            replace(name, _time, name)


def _has_plug_in() -> bool:
    """A SimpleITK that shares our ITK loads the plug-in, which also spares it the copy of each result."""
    sitk.Image(1, 1, sitk.sitkUInt8)
    try:
        ctypes.CDLL("libCudaFiltersPluginFactory.so", os.RTLD_NOLOAD)
    except OSError:
        return False
    return True


def _time(original: Original, name: str, /, *args: Any, **kwargs: Any) -> Any:
    with _profile.timed(name, _calls.NO_FILTER):
        return original(*args, **kwargs)


def _get_measure(original: Original, measure: str, process: Any, /) -> Any:
    stale = original(process)
    values = vars(process).get(MEASURES, {}).get(measure)
    if values is None:
        return stale
    if isinstance(stale, tuple):
        return tuple(map(int if measure == "SizeOfObjectsInPixels" else float, values))
    return type(stale)(values[0])


def _execute(original: Original, name: str, process: Any, /, *images: Any, **kwargs: Any) -> Any:
    def ours() -> Any:
        require(not kwargs, "an image is given by name")
        require(not _simpleitk_io.is_observed(process), "a command observes the filter")
        return _filter(name, process, images)

    vars(process).pop(MEASURES, None)
    return _calls.gpu_or_original([name], ours, lambda: original(process, *images, **kwargs))


def _call_function(original: Original, name: str, /, *args: Any, **kwargs: Any) -> Any:
    def ours() -> Any:
        entry = TABLE[name]
        count = next((index for index, each in enumerate(args) if not isinstance(each, sitk.Image)), len(args))
        named = dict(kwargs)
        images = [*args[:count], *(named.pop(key) for key in entry.images[count:] if key in named)]
        options = entry.options
        given = dict(zip(options, args[count:], strict=False))
        require(len(given) == len(args) - count and (len(images) == count or not given), "the arguments are unusual")
        for key, value in named.items():
            option = key[0].upper() + key[1:]
            require(key[0].islower() and option in options and option not in given, f"{key} is no parameter")
            given[option] = value

        process = getattr(sitk, f"{name}ImageFilter")()
        for option, value in given.items():
            require(option not in _LISTS or isinstance(value, list | tuple), f"{option} is no list")
            getattr(process, f"Set{option}")(value)
        return _filter(name, process, images)

    return _calls.gpu_or_original([name], ours, lambda: original(*args, **kwargs))


def _filter(name: str, process: Any, images: Any) -> Any:
    entry = TABLE[name]
    most = len(entry.images)
    fewest = 1 if name in ("OtsuThreshold", "ConnectedComponent") else most
    require(
        fewest <= len(images) <= most and all(isinstance(each, sitk.Image) for each in images),
        "the arguments are unusual",
    )
    require(not process.GetDebug(), "the filter's debugging is on")
    image = images[0]
    require(image.GetDimension() <= 3, "the GPU takes two or three dimensions")
    dtype, is_vector = _TYPES.get(image.GetPixelID(), (np.dtype(object), False))
    if dtype.kind not in entry.kinds or is_vector > entry.takes_vectors:
        raise Declined(f"the GPU takes no {image.GetPixelIDTypeAsString()} here")
    for other in images[1:]:
        _check_second_image(name, image, other)

    settings = {option: getattr(process, f"Get{option}")() for option in entry.options}
    output = _TYPES[images[1].GetPixelID()][0] if entry.second == "labels" else np.dtype(entry.output or dtype)
    if (pixel_id := settings.pop("OutputPixelType", sitk.sitkUnknown)) != sitk.sitkUnknown:
        require(pixel_id in _TYPES and _TYPES[pixel_id][1] == is_vector, "the output is another kind of image")
        output = _TYPES[pixel_id][0]
    if "KernelType" in settings:
        require(settings["KernelType"] in _SHAPES, "the GPU takes only a ball, a box or a cross")
        settings["KernelType"] = _SHAPES[settings["KernelType"]]
    if name == "Resample":
        settings |= _resampling(settings, image.GetDimension())

    def allocate(grid: Grid) -> tuple[Any, Any]:
        count = grid.dimension
        return new_image(image, list(grid.begin[:count]), list(grid.end[:count]), output, grid, uses_filters=True)

    arrays = [view_pixels(each) for each in images]
    warns = sitk.ProcessObject.GetGlobalWarningDisplay()
    result, measures = _calls.run(ItkCall(name, settings, output), arrays, grid_of(image), allocate, warns)
    vars(process)[MEASURES] = measures | {"progress": [1.0]}
    return result


def _check_second_image(name: str, image: Any, other: Any) -> None:
    types = {"same": [image.GetPixelID()], "mask": [sitk.sitkUInt8], "labels": _LABEL_TYPES}[TABLE[name].second]
    require(other.GetPixelID() in types, "the second image is of another type")
    require(other.GetDimension() == image.GetDimension(), "the images differ in dimension")
    if name != "Convolution":
        demand_same_grid(image, other)


def _resampling(settings: dict[str, Any], dimension: int) -> dict[str, Any]:
    require(
        settings["Interpolator"] in _INTERPOLATORS,
        "the GPU takes no B-spline interpolation but the cubic",
    )
    size, spacing, origin = (settings[key][:dimension] for key in ("Size", "OutputSpacing", "OutputOrigin"))
    direction = np.reshape(settings["OutputDirection"] or np.eye(dimension), (dimension, dimension))
    require(len(size) == len(spacing) == len(origin) == dimension, "a value is missing for some axis")
    return {
        "Grid": Grid.of([], size, spacing, origin, direction),
        "Interpolator": _INTERPOLATORS[settings["Interpolator"]],
        "Transform": parts_of(settings["Transform"]),
    }
