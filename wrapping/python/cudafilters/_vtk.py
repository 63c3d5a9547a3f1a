"""VTK's images."""

import importlib
import sys
from typing import Any

import numpy as np

from ._axes import filter_in_parts, output_slices
from ._itk import image_type
from ._memory import filter_in_memory
from ._request import Request


def is_vtk_image(image: object) -> bool:
    module = sys.modules.get("vtkmodules.vtkCommonDataModel")
    return module is not None and isinstance(image, module.vtkImageData)


def _numpy_support() -> Any:
    return importlib.import_module("vtkmodules.util.numpy_support")


def view_pixels(image: Any) -> Any:
    """The point scalars as a NumPy array. An image of one slice is 2-D."""
    scalars = image.GetPointData().GetScalars()
    if scalars is None or scalars.GetNumberOfTuples() != image.GetNumberOfPoints():
        raise ValueError("the vtkImageData needs point scalars, one for each point")
    width, height, depth = image.GetDimensions()
    values = _numpy_support().vtk_to_numpy(scalars)
    return values.reshape(*([depth] if depth != 1 else []), height, width, *values.shape[1:])


def place_of(image: Any) -> list[float]:
    return [*image.GetBounds(), *image.GetDirectionMatrix().GetData()]


def filter_vtk_image(image: Any, request: Request) -> Any:
    array = view_pixels(image)
    scalars = image.GetPointData().GetScalars()
    has_channels = scalars.GetNumberOfComponents() > 1
    request = request.for_image(np.abs(image.GetSpacing())[: array.ndim - has_channels].tolist(), has_channels)
    pixels = filter_in_parts(array, request, filter_in_memory)
    pixels = pixels.view(image_type(pixels.dtype.name))

    result = image.NewInstance()
    result.CopyStructure(image)
    result.GetFieldData().ShallowCopy(image.GetFieldData())
    if pixels.shape == array.shape:
        result.CopyAttributes(image)
    else:
        parts = [*output_slices(request, array.shape)[::-1], slice(0, 1)]
        for_each_axis = zip(image.GetExtent()[::2], parts, strict=False)
        result.SetExtent([first + bound for first, part in for_each_axis for bound in (part.start, part.stop - 1)])

    filtered = _numpy_support().numpy_to_vtk(
        pixels.reshape(-1, scalars.GetNumberOfComponents()),
        array_type=scalars.GetDataType() if pixels.dtype == array.dtype else None,
    )
    filtered.SetName(scalars.GetName())
    result.GetPointData().SetScalars(filtered)
    return result
