"""The images of ITK and SimpleITK."""

import ctypes
import sys
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._axes import filter_in_parts, is_plain, output_grid, output_slices, with_sights
from ._grids import Grid
from ._memory import filter_in_memory, run_on_host
from ._request import Request

# NIfTI's codes for label and neuroname.
LABEL_INTENTS = (1002, 1003)


class Prepared(NamedTuple):
    """A result: where it begins and ends along x, y and so on, and the function that fills its pixels."""

    begin: list[int]
    end: list[int]
    dtype: np.dtype[Any]
    fill: Callable[[NDArray[Any]], object]

    # If it is resampled. Its ends then count from the index zero, and otherwise from the input's first pixel.
    grid: Grid | None = None


def image_type(name: str) -> np.dtype[Any]:
    """Images hold masks as bytes."""
    if name in ("float16", "bfloat16"):
        raise TypeError(f"an image cannot hold {name} pixels; an array can")
    return np.dtype("uint8" if name == "bool" else name)


def _prepare(array: NDArray[Any], request: Request) -> Prepared:
    request = with_sights(request.aligned_with(array), array, filter_in_memory)
    if is_plain(request, array.shape):
        job = request.make_job(array)
        name = job.result_type

        def fill(output: NDArray[Any]) -> None:
            request.restore_alpha(job, array, run_on_host(job, [array, *request.others], output))

    else:
        pixels = filter_in_parts(array, request, filter_in_memory)
        name = pixels.dtype.name

        def fill(output: NDArray[Any]) -> None:
            np.copyto(output, pixels)

    if request.resamples:
        grid, size = output_grid(request, array), array.shape[: array.ndim - request.has_channels][::-1]
        begin, end = [*grid.begin, *[0] * len(size)], [*grid.end, *size[3:]]
        return Prepared(begin[: len(size)], end[: len(size)], image_type(name), fill, grid)
    parts = output_slices(request, array.shape)[::-1]
    return Prepared([part.start for part in parts], [part.stop for part in parts], image_type(name), fill)


def _is_of_itk(value: object, name: str) -> bool:
    """Asking `itk` for a class would load its libraries."""
    return "itk" in sys.modules and any(base.__name__.startswith(name) for base in type(value).__mro__)


def is_itk_image(image: object) -> bool:
    return _is_of_itk(image, "itkImageBase")


def is_itk_element(element: object) -> bool:
    return _is_of_itk(element, "itkFlatStructuringElement")


def is_simpleitk_image(image: object) -> bool:
    return "SimpleITK" in sys.modules and isinstance(image, sys.modules["SimpleITK"].Image)


def _updated(image: Any) -> Any:
    """A filter's output is stale until that filter has run with its latest input and parameters."""
    if source := image.GetSource():
        source.UpdateLargestPossibleRegion()
    return image


def view_itk_pixels(image: Any) -> Any:
    return np.asarray(sys.modules["itk"].array_view_from_image(_updated(image), update=False))


def _own_pixels(image: Any) -> NDArray[Any]:
    """Of an image that the caller has just made. They can be written, and keep that image alive."""
    image.MakeUnique()
    view = sys.modules["SimpleITK"].GetArrayViewFromImage(image)
    memory: Any = (ctypes.c_byte * view.nbytes).from_address(view.ctypes.data)
    memory.image = image
    return np.frombuffer(memory, view.dtype).reshape(view.shape)


def view_simpleitk_pixels(image: Any) -> Any:
    """Before 2.6 and its `__buffer__`, a view of shared pixels moves them, and leaves earlier views dangling."""
    sitk = sys.modules["SimpleITK"]
    if image.IsUnique() or hasattr(image, "__buffer__"):
        return sitk.GetArrayViewFromImage(image)
    return _own_pixels(sitk.Image(image))


def members_of(element: Any) -> Any:
    """ITK's wrapping gives an element's members only by their address."""
    members = ctypes.string_at(int(element.GetElement(0)), element.Size()) if element.Size() else b""
    return np.frombuffer(members, bool).reshape(list(element.GetSize())[::-1])


def _direction_of(image: Any) -> Any:
    if is_itk_image(image):
        return sys.modules["itk"].array_from_matrix(_updated(image).GetDirection()).ravel()
    return image.GetDirection()


def place_of(image: Any) -> list[float]:
    """The origin, the spacing and the direction, in a row."""
    direction = _direction_of(image)
    return [*image.GetOrigin(), *image.GetSpacing(), *direction]


def grid_of(image: Any) -> Grid:
    direction = _direction_of(image)
    region = image.GetBufferedRegion() if is_itk_image(image) else None
    begin, size = ([], image.GetSize()) if region is None else (list(region.GetIndex()), list(region.GetSize()))
    return Grid.of(begin, size, list(image.GetSpacing()), list(image.GetOrigin()), direction)


def filter_itk_image(image: Any, request: Request) -> Any:
    itk = sys.modules["itk"]
    array = view_itk_pixels(image)
    dimension = image.GetImageDimension()
    request = request.for_image(image.GetSpacing(), array.ndim > dimension, grid_of(image))
    begin, end, dtype, fill, grid = _prepare(array, request)

    kind = type(image)
    if dtype != array.dtype:
        sample = np.zeros((1,) * dimension + array.shape[dimension:], dtype)
        try:
            kind = type(itk.image_from_array(sample, is_vector=request.has_channels))
        except (RuntimeError, KeyError, TypeError) as error:
            raise TypeError(f"this build of itk has no such image of {dtype} pixels") from error
    region = itk.ImageRegion[dimension]()
    first = image.GetBufferedRegion().GetIndex()
    region.SetIndex([(0 if grid else first[axis]) + begin[axis] for axis in range(dimension)])
    region.SetSize([end[axis] - begin[axis] for axis in range(dimension)])
    result = kind.New()
    result.CopyInformation(image)
    if grid:
        spacing, origin, direction = grid.over(image.GetSpacing(), image.GetOrigin(), _direction_of(image))
        result.SetSpacing(spacing)
        result.SetOrigin(origin)
        result.SetDirection(itk.matrix_from_array(direction))
    result.SetRegions(region)
    result.SetNumberOfComponentsPerPixel(image.GetNumberOfComponentsPerPixel())
    result.Allocate()
    fill(view_itk_pixels(result))
    return result


def simpleitk_pixel_id(dtype: np.dtype[Any], is_vector: bool) -> int:
    name = dtype.name.title().replace("Uint", "UInt")
    return int(getattr(sys.modules["SimpleITK"], f"sitk{'Vector' if is_vector else ''}{name}"))


def new_simpleitk_image(
    like: Any, begin: list[int], end: list[int], dtype: np.dtype[Any], grid: Grid | None, cast: Any = None
) -> tuple[Any, NDArray[Any]]:
    """An image with the channels and, without a grid, the place of `like`; and its pixels, which the caller fills.

    `cast` is SimpleITK's own. It touches new memory on all cores, and so can be eight times as fast as the constructor;
    but it takes most of a millisecond to begin.
    """
    sitk = sys.modules["SimpleITK"]
    pixel_id = simpleitk_pixel_id(dtype, "vector" in like.GetPixelIDTypeAsString())
    size = [last - first for first, last in zip(begin, end, strict=True)]
    is_large = like.GetNumberOfPixels() * dtype.itemsize >= 2 << 20
    if cast and is_large and tuple(size) == like.GetSize() and "vector" not in like.GetPixelIDTypeAsString():
        result = cast(like, pixel_id)
    else:
        result = sitk.Image(size, pixel_id, like.GetNumberOfComponentsPerPixel())
    place = like.GetSpacing(), like.GetOrigin(), like.GetDirection()
    spacing, origin, direction = grid.over(*place) if grid else place
    result.SetSpacing(spacing)
    result.SetOrigin(origin)
    result.SetDirection(np.ravel(direction).tolist())
    if any(begin):
        result.SetOrigin(result.TransformIndexToPhysicalPoint(begin))
    return result, _own_pixels(result)


def _says_labels(image: Any) -> bool:
    """As the header of the file that it was read from did."""
    intent = image.GetMetaData("intent_code") if image.HasMetaDataKey("intent_code") else "0"
    return intent in map(str, LABEL_INTENTS) or bool(image.HasMetaDataKey("Segment0_ID"))


def filter_simpleitk_image(image: Any, request: Request) -> Any:
    array = view_simpleitk_pixels(image)
    request = request.for_image(image.GetSpacing(), array.ndim > image.GetDimension(), grid_of(image))
    begin, end, dtype, fill, grid = _prepare(array, replace(request, holds_labels=_says_labels(image)))
    result, pixels = new_simpleitk_image(image, begin, end, dtype, grid)
    fill(pixels)
    return result
