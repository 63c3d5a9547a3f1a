"""nibabel's images, whose arrays have x as their first axis."""

from typing import Any

import numpy as np

from ._arrays import is_instance
from ._axes import output_slices
from ._itk import image_type
from ._request import FilterArray, Request

_MILLIMETRES = {"meter": 1e3, "micron": 1e-3}


def is_nibabel_image(image: object) -> bool:
    return is_instance(image, "nibabel.spatialimages", "SpatialImage")


def view_pixels(image: Any) -> Any:
    """The scaled values, with x last."""
    return np.asarray(image.dataobj).T


def filter_nibabel_image(image: Any, request: Request, filter_array: FilterArray) -> Any:
    header = image.header
    unit = header.get_xyzt_units()[0] if hasattr(header, "get_xyzt_units") else "mm"
    spacing = [abs(float(size) or 1) * _MILLIMETRES.get(unit, 1) for size in header.get_zooms()[:3]]

    array = view_pixels(image)
    has_channels = array.dtype.names is not None  # RGB or RGBA.
    request = request.for_image(spacing, has_channels)
    if has_channels:
        pixels = filter_array(np.ascontiguousarray(array)[..., None].view(np.uint8), request)
        if pixels.dtype.itemsize > 1:
            raise TypeError(f"nibabel's colours cannot hold {pixels.dtype} pixels")
        pixels = pixels.view(array.dtype)[..., 0]
    else:
        pixels = filter_array(array, request)
        pixels = pixels.view(image_type(pixels.dtype.name))

    if pixels.shape != array.shape:
        image = image.slicer[output_slices(request, (*array.shape, 1)[: array.ndim + has_channels])[::-1]]
    result = type(image)(pixels.T, image.affine, image.header, extra=image.extra)
    if pixels.dtype.name != array.dtype.name or any("dtype" in step.arguments for step in request.steps):
        result.set_data_dtype(pixels.dtype)
    elif pixels.dtype != image.get_data_dtype().newbyteorder("=") and pixels.dtype == np.float64:
        result.set_data_dtype(np.float32 if image.get_data_dtype().itemsize < 8 else np.float64)  # Saved unscaled.
    return result
