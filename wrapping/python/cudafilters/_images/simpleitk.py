"""SimpleITK's images."""

import ctypes
import functools
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._arrays import (
    is_instance,
)
from .._recipe.grid import Grid

# NIfTI's codes for label and neuroname.
LABEL_INTENTS = (1002, 1003)


def matches(image: object) -> bool:
    return is_instance(image, "SimpleITK", "Image")


def own_pixels(image: Any) -> NDArray[Any]:
    """A writable view of an image that the caller has just made. The view keeps the image alive."""
    image.MakeUnique()
    view = sys.modules["SimpleITK"].GetArrayViewFromImage(image)
    memory: Any = (ctypes.c_byte * view.nbytes).from_address(view.ctypes.data)
    memory.image = image
    return np.frombuffer(memory, view.dtype).reshape(view.shape)


def view_pixels(image: Any) -> Any:
    """Before 2.6 and its `__buffer__`, a view of shared pixels moves them, and leaves earlier views dangling."""
    sitk = sys.modules["SimpleITK"]
    if image.IsUnique() or hasattr(image, "__buffer__"):
        return sitk.GetArrayViewFromImage(image)
    return own_pixels(sitk.Image(image))


def place_of(image: Any) -> list[float]:
    return [*image.GetOrigin(), *image.GetSpacing(), *image.GetDirection()]


def grid_of(image: Any) -> Grid:
    return Grid.of([], image.GetSize(), image.GetSpacing(), image.GetOrigin(), image.GetDirection())


def pixel_id_of(dtype: np.dtype[Any], is_vector: bool) -> int:
    name = dtype.name.title().replace("Uint", "UInt")
    return int(getattr(sys.modules["SimpleITK"], f"sitk{'Vector' if is_vector else ''}{name}"))


def _unhooked(name: str) -> Any:
    """SimpleITK's own function, which the accelerator would take over or time."""
    function = getattr(sys.modules["SimpleITK"].SimpleITK._SimpleITK, name)
    return function.args[0] if isinstance(function, functools.partial) else function


def is_worth_stacking(plane_bytes: int, count: int) -> bool:
    return plane_bytes >= 1 << 18 and count >= 16


def stack(plane: Any, count: int) -> Any:
    """A volume that all cores have touched. SimpleITK takes about 40 microseconds for each plane."""
    return _unhooked("JoinSeries")([plane] * count)


def new_image(
    like: Any, begin: list[int], end: list[int], dtype: np.dtype[Any], grid: Grid | None, uses_filters: bool = False
) -> tuple[Any, NDArray[Any]]:
    """Returns an image with the channels of `like`, and a view of its pixels for the caller to fill.

    `begin`, `end` and `grid` are as `output_region` gives them. SimpleITK's filters touch new memory on all cores, and
    so can be eight times as fast as the constructor; but they take most of a millisecond to begin.
    """
    sitk = sys.modules["SimpleITK"]
    is_vector, channels = "vector" in like.GetPixelIDTypeAsString(), like.GetNumberOfComponentsPerPixel()
    pixel_id = pixel_id_of(dtype, is_vector)
    size = [last - first for first, last in zip(begin, end, strict=True)]
    is_large = like.GetNumberOfPixels() * dtype.itemsize >= 2 << 20
    if uses_filters and is_large and tuple(size) == like.GetSize() and not is_vector:
        result = _unhooked("Cast")(like, pixel_id)
    elif uses_filters and len(size) == 3 and is_worth_stacking(size[0] * size[1] * channels * dtype.itemsize, size[2]):
        result = stack(sitk.Image(size[:2], pixel_id, channels), size[2])
    else:
        result = sitk.Image(size, pixel_id, channels)
    place = like.GetSpacing(), like.GetOrigin(), like.GetDirection()
    spacing, origin, direction = grid.merged_into(*place) if grid else place
    result.SetSpacing(spacing)
    result.SetOrigin(origin)
    result.SetDirection(np.ravel(direction).tolist())
    if any(begin):
        result.SetOrigin(result.TransformIndexToPhysicalPoint(begin))
    return result, own_pixels(result)


def holds_labels(image: Any) -> bool:
    """Whether the header of the file that the image was read from says so."""
    intent = image.GetMetaData("intent_code") if image.HasMetaDataKey("intent_code") else "0"
    return intent in map(str, LABEL_INTENTS) or bool(image.HasMetaDataKey("Segment0_ID"))
