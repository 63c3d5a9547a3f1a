"""VTK's images."""

import importlib
from typing import Any

import numpy as np

from .._arrays import (
    image_type,
    is_instance,
)
from .._recipe.chain import Chain
from .._recipe.grid import Grid
from .axes import output_region
from .parts import filter_array, with_samples


def matches(image: object) -> bool:
    return is_instance(image, "vtkmodules.vtkCommonDataModel", "vtkImageData")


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
    """VTK's spacing may be negative. Here its signs go into the direction."""
    return np.reshape(image.GetDirectionMatrix().GetData(), (3, 3)) * np.copysign(1, image.GetSpacing())


def grid_of(image: Any) -> Grid:
    count = 2 if image.GetDimensions()[2] == 1 else 3
    begin, size, spacing = image.GetExtent()[::2], image.GetDimensions(), np.abs(image.GetSpacing()).tolist()
    return Grid.of(begin[:count], size[:count], spacing[:count], image.GetOrigin(), _direction_of(image))


def filter_image(image: Any, chain: Chain) -> Any:
    array = view_pixels(image)
    scalars = image.GetPointData().GetScalars()
    grid = grid_of(image)
    chain = with_samples(chain.for_image(grid, scalars.GetNumberOfComponents() > 1), array)
    pixels = filter_array(array, chain)
    pixels = pixels.view(image_type(pixels.dtype.name))

    result = image.NewInstance()
    result.CopyStructure(image)
    result.GetFieldData().ShallowCopy(image.GetFieldData())
    begin, end, new_grid = output_region(chain, array)
    extent = list(image.GetExtent())
    for axis, offset in enumerate([0] * len(begin) if new_grid else grid.begin[: len(begin)]):
        extent[2 * axis : 2 * axis + 2] = offset + begin[axis], offset + end[axis] - 1
    result.SetExtent(extent)
    if new_grid:
        place = np.abs(image.GetSpacing()), image.GetOrigin(), _direction_of(image)
        spacing, origin, direction = new_grid.merged_into(*place)
        result.SetSpacing(spacing)
        result.SetOrigin(origin)
        result.SetDirectionMatrix(direction.ravel().tolist())
    elif pixels.shape == array.shape:
        result.CopyAttributes(image)

    filtered = numpy_support().numpy_to_vtk(
        pixels.reshape(-1, scalars.GetNumberOfComponents()),
        array_type=scalars.GetDataType() if pixels.dtype == array.dtype else None,
    )
    filtered.SetName(scalars.GetName())
    result.GetPointData().SetScalars(filtered)
    return result
