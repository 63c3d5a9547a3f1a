"""Writes an intercepted call into a recipe. The catalog's classes have one pixel type, so others need casts."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._recipe.builder import Recipe, Slot
from .._recipe.fallback import as_pixel, require
from .._recipe.grid import pad_to_three
from ._table import TABLE


@dataclass
class ItkCall:
    """A call of one of ITK's filters that the accelerator has intercepted, and the pixel type that it must give."""

    name: str

    # By ITK's names. Words stand for enumerations, an array for a kernel, and parts for a transform.
    settings: dict[str, Any]
    output: np.dtype[Any]


def _per_axis(recipe: Recipe, values: Any) -> list[Any]:
    """SimpleITK ignores values for further axes."""
    values = values if isinstance(values, list | tuple) else [values] * recipe.grid.dimension
    require(len(values) >= recipe.grid.dimension, "a value is missing for some axis")
    return list(values[: recipe.grid.dimension])


def _add(recipe: Recipe, call: ItkCall, *operands: Slot, **more: Any) -> Slot:
    """Adds the call's own filter, with those of its settings that the caller has not popped."""
    arguments, entry = {}, TABLE[call.name]
    for name, value in call.settings.items():
        key = entry.parameters.get(name) or re.sub("(?<=[a-z])(?=[A-Z])", "-", name).lower()
        if key in entry.pixel_values:
            value = as_pixel(value, operands[0].dtype)
        arguments[key.replace("-", "_")] = _per_axis(recipe, value) if key in ("radius", "sigma") else value
    return recipe.add(call.name, *operands, **arguments, **more)


def _to_output(recipe: Recipe, call: ItkCall, image: Slot) -> Slot:
    if image.dtype.kind == "f" and call.output == np.uint32:
        pixels = recipe.arrays[image.number] if image.number < len(recipe.arrays) else np.array(np.nan)
        require(pixels.min() > -1 and pixels.max() < 2**32, "ITK's cast beyond uint32 depends on a pixel's place")
    return recipe.cast(image, call.output)


def directly(recipe: Recipe, call: ItkCall) -> Slot:
    return _add(recipe, call, *recipe.inputs)


def in_output_type(recipe: Recipe, call: ItkCall) -> Slot:
    return _add(recipe, call, _to_output(recipe, call, recipe.inputs[0]))


def in_real_numbers(recipe: Recipe, call: ItkCall) -> Slot:
    """ITK reads the input exactly, and rounds once."""
    image = recipe.inputs[0]
    working = call.output if call.output.kind == "f" and np.can_cast(image.dtype, call.output) else np.float64
    return _to_output(recipe, call, _add(recipe, call, recipe.cast(image, working)))


def discrete_gaussian(recipe: Recipe, call: ItkCall) -> Slot:
    errors = set(_per_axis(recipe, call.settings.pop("MaximumError")))
    require(len(errors) == 1, "the maximum error differs between the axes")
    variance = pad_to_three(_per_axis(recipe, call.settings.pop("Variance")), 0.0)
    require(all(0 <= each < np.inf for each in variance), "a variance is negative or not finite")
    return _add(recipe, call, *recipe.inputs, sigma=[0], variance=variance, maximum_error=errors.pop())


def smoothing_recursive_gaussian(recipe: Recipe, call: ItkCall) -> Slot:
    require(min(_per_axis(recipe, call.settings["Sigma"])) > 0, "a sigma is not positive")
    image = recipe.inputs[0]
    return _to_output(recipe, call, _add(recipe, call, image, stays_real=image.dtype != call.output))


def convolution(recipe: Recipe, call: ItkCall) -> Slot:
    boundary, valid = call.settings.pop("BoundaryCondition"), call.settings.pop("OutputRegionMode") == 1
    return _add(recipe, call, *recipe.inputs, boundary=("0", "zero-flux", "periodic")[boundary], valid=valid)


def otsu(recipe: Recipe, call: ItkCall) -> Slot:
    """Our entry gives 1 above the threshold, and counts the pixels of any mask that are not zero."""
    image, *masks = recipe.inputs
    inside, outside, value, masks_output = (
        call.settings.pop(name) for name in ("InsideValue", "OutsideValue", "MaskValue", "MaskOutput")
    )
    counted = [recipe.combine("equal", mask, value) for mask in masks]
    result = recipe.choose(_add(recipe, call, image, *counted, mask_output=False), outside, inside, call.output)
    return recipe.add("Mask", result, *masks) if masks and masks_output else result


def connected_threshold(recipe: Recipe, call: ItkCall) -> Slot:
    seeds = [
        np.subtract(_per_axis(recipe, seed), recipe.grid.begin[: recipe.grid.dimension]).tolist()
        for seed in call.settings.pop("SeedList")
    ]
    for end in ("Lower", "Upper"):
        call.settings[end] = as_pixel(call.settings[end], recipe.inputs[0].dtype)
    value, is_full = call.settings.pop("ReplaceValue"), call.settings.pop("Connectivity") == 1
    return recipe.choose(_add(recipe, call, *recipe.inputs, seed=seeds, fully_connected=is_full), value, 0, call.output)


def distance(recipe: Recipe, call: ItkCall) -> Slot:
    image = recipe.inputs[0]
    if image.dtype.kind == "f":
        image = recipe.combine("not_equal", image, call.settings.pop("BackgroundValue"))
    return _add(recipe, call, image)


def labels(recipe: Recipe, call: ItkCall) -> Slot:
    require(call.output.kind != "f", "the labels are real numbers")
    return _add(recipe, call, *recipe.inputs, type=call.output.name)


def rescale(recipe: Recipe, call: ItkCall) -> Slot:
    lower, upper = (as_pixel(call.settings[f"Output{end}"], call.output) for end in ("Minimum", "Maximum"))
    return recipe.add(call.name, *recipe.inputs, lower=lower, upper=upper, type=call.output.name)


def reconstruction(recipe: Recipe, call: ItkCall) -> Slot:
    marker, mask = recipe.inputs
    require(marker.dtype == mask.dtype, "the marker and the mask differ in type")
    call.settings.pop("UseInternalCopy", None)
    return _add(recipe, call, mask, marker)


def extrema(recipe: Recipe, call: ItkCall) -> Slot:
    marked, other = (as_pixel(call.settings.pop(f"{name}groundValue"), call.output) for name in ("Fore", "Back"))
    return recipe.choose(directly(recipe, call), marked, other, call.output)


def objectness(recipe: Recipe, call: ItkCall) -> Slot:
    require(call.settings["ObjectDimension"] < recipe.grid.dimension, "the object has too many dimensions")
    is_dark = not call.settings.pop("BrightObject")
    return _add(recipe, call, *recipe.inputs, dark=is_dark)


def resample(recipe: Recipe, call: ItkCall) -> Slot:
    image, settings = recipe.inputs[0], call.settings
    require(min(settings["Grid"].size) > 0 and min(settings["Grid"].spacing) > 0, "the output has no pixels")
    require(abs(np.linalg.det(settings["Grid"].axes)) > 1e-9, "the output's direction is singular")
    if settings["Interpolator"].startswith("label"):
        pixels = recipe.arrays[image.number]
        require(image.dtype.itemsize < 8 or image.dtype.kind == "f", "the GPU blends no labels of 64 bits")
        require(image.dtype.kind != "f" or not np.isnan(pixels.min()), "a label is NaN")
    outside = as_pixel(settings["DefaultPixelValue"], call.output)
    return recipe.add(
        "Resample",
        recipe.cast(image, call.output if np.can_cast(image.dtype, call.output) else np.float64),
        like=settings["Grid"],
        transform=settings["Transform"],
        interpolation=settings["Interpolator"],
        **{"extrapolate": True} if settings.get("UseNearestNeighborExtrapolator") else {"outside": outside},
        type=call.output.name,
        **settings.get("InterpolatorArguments", {}),
    )


def threshold(recipe: Recipe, call: ItkCall) -> Slot:
    image, settings = recipe.inputs[0], call.settings
    lower, upper = (as_pixel(settings[f"{end}Threshold"], image.dtype) for end in ("Lower", "Upper"))
    inside = recipe.add("BinaryThreshold", image, lower=lower, upper=upper)
    return recipe.choose(inside, settings["InsideValue"], settings["OutsideValue"], call.output)


def cast(recipe: Recipe, call: ItkCall) -> Slot:
    return _to_output(recipe, call, recipe.inputs[0])


def clamp(recipe: Recipe, call: ItkCall) -> Slot:
    """SimpleITK brings the bounds into the output's range."""
    limits: Any = np.finfo(call.output) if call.output.kind == "f" else np.iinfo(call.output)
    lowest, highest = (call.output.type(end).item() for end in (limits.min, limits.max))
    bounds = max(call.settings["LowerBound"], lowest), min(call.settings["UpperBound"], highest)
    lower, upper = (as_pixel(bound, call.output) for bound in bounds)
    image = recipe.add("Clamp", recipe.inputs[0], type=call.output.name)
    return recipe.add("Clamp", image, lower=lower, upper=upper)


def mask(recipe: Recipe, call: ItkCall) -> Slot:
    image, where = recipe.inputs
    kept = recipe.combine("not_equal", where, as_pixel(call.settings["MaskingValue"], where.dtype))
    return recipe.add("Mask", image, kept, outside=as_pixel(call.settings["OutsideValue"], image.dtype))


# Any other filter is written directly.
WRITERS = {
    "BinaryThreshold": threshold,
    "Cast": cast,
    "Clamp": clamp,
    "ConnectedThreshold": connected_threshold,
    "Convolution": convolution,
    "CurvatureFlow": in_output_type,
    "DiscreteGaussian": discrete_gaussian,
    "Mask": mask,
    "ObjectnessMeasure": objectness,
    "OtsuThreshold": otsu,
    "Resample": resample,
    "RescaleIntensity": rescale,
    "SignedMaurerDistanceMap": distance,
    "SmoothingRecursiveGaussian": smoothing_recursive_gaussian,
    **dict.fromkeys(["ConnectedComponent", "MorphologicalWatershed", "RelabelComponent"], labels),
    **dict.fromkeys(["GradientMagnitude", "GradientMagnitudeRecursiveGaussian"], in_real_numbers),
    **dict.fromkeys(["LaplacianRecursiveGaussian", "RecursiveGaussian"], in_real_numbers),
    **dict.fromkeys(
        ["BinaryReconstructionByDilation", "ReconstructionByDilation", "ReconstructionByErosion"], reconstruction
    ),
    **dict.fromkeys(["RegionalMaxima", "RegionalMinima"], extrema),
}
