"""nibabel's images, whose arrays have x as their first axis."""

from typing import Any

import numpy as np

from ._arrays import is_instance
from ._axes import output_grid, output_slices
from ._grids import Grid
from ._itk import image_type
from ._request import FilterArray, Request

_MILLIMETRES = {"meter": 1e3, "micron": 1e-3}


def is_nibabel_image(image: object) -> bool:
    return is_instance(image, "nibabel.spatialimages", "SpatialImage")


def view_pixels(image: Any) -> Any:
    """The scaled values, with x last."""
    return np.asarray(image.dataobj).T


def _to_patient_space(image: Any) -> Any:
    """From its affine's coordinates to ITK's, which count millimetres towards the left, the back and the head."""
    unit = image.header.get_xyzt_units()[0] if hasattr(image.header, "get_xyzt_units") else "mm"
    return np.array([[-1.0], [-1.0], [1.0]]) * _MILLIMETRES.get(unit, 1)


def _affine_of(image: Any) -> Any:
    return np.array(image.header.get_best_affine() if image.affine is None else image.affine, float)


def grid_of(image: Any) -> Grid:
    scale = _to_patient_space(image)
    spacing = [abs(float(size) or 1) * float(scale[2, 0]) for size in image.header.get_zooms()[:3]]
    columns = _affine_of(image)[:3] * scale
    with np.errstate(all="ignore"):
        direction = columns[:, :3] / np.sqrt(np.square(columns[:, :3]).sum(0))
    return Grid.of([], image.shape, spacing, columns[:, 3].tolist(), direction)


def _affine_on(grid: Grid, image: Any) -> Any:
    affine, scale, count = _affine_of(image), _to_patient_space(image), grid.dimension
    steps = np.transpose(grid.axes) * grid.spacing
    if count == 2 and np.allclose(np.array(grid.axes)[:2, :2], np.array(grid_of(image).axes)[:2, :2]):
        affine[:3, :2] *= np.divide(grid.spacing, grid_of(image).spacing)[:2]  # A plane keeps its tilt.
    else:
        affine[:3, :count] = (steps / scale)[:, :count]
    affine[:count, 3] = ((grid.origin + steps @ grid.begin) / scale[:, 0])[:count]
    return affine


def filter_nibabel_image(image: Any, request: Request, filter_array: FilterArray) -> Any:
    grid = grid_of(image)
    array = view_pixels(image)
    has_channels = array.dtype.names is not None  # RGB or RGBA.
    request = request.for_image(grid.spacing[: grid.dimension], has_channels, grid)
    source = np.ascontiguousarray(array)[..., None].view(np.uint8) if has_channels else array
    pixels = filter_array(source, request)
    if has_channels:
        if pixels.dtype.itemsize > 1:
            raise TypeError(f"nibabel's colours cannot hold {pixels.dtype} pixels")
        pixels = pixels.view(array.dtype)[..., 0]
    else:
        pixels = pixels.view(image_type(pixels.dtype.name))

    if pixels.shape != array.shape and not request.resamples:
        image = image.slicer[output_slices(request, (*array.shape, 1)[: array.ndim + has_channels])[::-1]]
    affine = _affine_on(output_grid(request, source), image) if request.resamples else image.affine
    result = type(image)(pixels.T, affine, image.header, extra=image.extra)
    if pixels.dtype.name != array.dtype.name or any("dtype" in step.arguments for step in request.steps):
        result.set_data_dtype(pixels.dtype)
    elif pixels.dtype != image.get_data_dtype().newbyteorder("=") and pixels.dtype == np.float64:
        result.set_data_dtype(np.float32 if image.get_data_dtype().itemsize < 8 else np.float64)  # Saved unscaled.
    return result
