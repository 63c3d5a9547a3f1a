"""VTK's images."""

import importlib
import sys
from typing import Any

import numpy as np

from ._axes import filter_in_parts, output_grid, output_slices, with_sights
from ._grids import Grid
from ._itk import image_type
from ._memory import filter_in_memory
from ._request import Request


def is_vtk_image(image: object) -> bool:
    module = sys.modules.get("vtkmodules.vtkCommonDataModel")
    return module is not None and isinstance(image, module.vtkImageData)


def numpy_support() -> Any:
    return importlib.import_module("vtkmodules.util.numpy_support")


def view_pixels(image: Any) -> Any:
    """The point scalars as a NumPy array. An image of one slice is 2-D."""
    scalars = image.GetPointData().GetScalars()
    if scalars is None or scalars.GetNumberOfTuples() != image.GetNumberOfPoints():
        raise ValueError("the vtkImageData needs point scalars, one for each point")
    width, height, depth = image.GetDimensions()
    values = numpy_support().vtk_to_numpy(scalars)
    return values.reshape(*([depth] if depth != 1 else []), height, width, *values.shape[1:])


def place_of(image: Any) -> list[float]:
    return [*image.GetBounds(), *image.GetDirectionMatrix().GetData()]


def _direction_of(image: Any) -> Any:
    """With the signs of the spacing."""
    return np.reshape(image.GetDirectionMatrix().GetData(), (3, 3)) * np.copysign(1, image.GetSpacing())


def grid_of(image: Any) -> Grid:
    count = 2 if image.GetDimensions()[2] == 1 else 3
    begin, size, spacing = image.GetExtent()[::2], image.GetDimensions(), np.abs(image.GetSpacing()).tolist()
    return Grid.of(begin[:count], size[:count], spacing[:count], image.GetOrigin(), _direction_of(image))


def filter_vtk_image(image: Any, request: Request) -> Any:
    array = view_pixels(image)
    scalars = image.GetPointData().GetScalars()
    has_channels = scalars.GetNumberOfComponents() > 1
    grid = grid_of(image)
    request = request.for_image(grid.spacing[: grid.dimension], has_channels, grid)
    request = with_sights(request, array, filter_in_memory)
    pixels = filter_in_parts(array, request, filter_in_memory)
    pixels = pixels.view(image_type(pixels.dtype.name))

    result = image.NewInstance()
    result.CopyStructure(image)
    result.GetFieldData().ShallowCopy(image.GetFieldData())
    if request.resamples:
        grid = output_grid(request, array)
        spacing, origin, direction = grid.over(np.abs(image.GetSpacing()), image.GetOrigin(), _direction_of(image))
        extent = [bound for begin, end in zip(grid.begin, grid.end, strict=True) for bound in (begin, end - 1)]
        result.SetExtent([*extent[: 2 * grid.dimension], *image.GetExtent()[2 * grid.dimension :]])
        result.SetSpacing(spacing)
        result.SetOrigin(origin)
        result.SetDirectionMatrix(direction.ravel().tolist())
    elif pixels.shape == array.shape:
        result.CopyAttributes(image)
    else:
        parts = [*output_slices(request, array.shape)[::-1], slice(0, 1)]
        for_each_axis = zip(image.GetExtent()[::2], parts, strict=False)
        result.SetExtent([first + bound for first, part in for_each_axis for bound in (part.start, part.stop - 1)])

    filtered = numpy_support().numpy_to_vtk(
        pixels.reshape(-1, scalars.GetNumberOfComponents()),
        array_type=scalars.GetDataType() if pixels.dtype == array.dtype else None,
    )
    filtered.SetName(scalars.GetName())
    result.GetPointData().SetScalars(filtered)
    return result
