"""The images of ITK's own Python package."""

import ctypes
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._recipe.grid import Grid


def _is_of_itk(value: object, name: str) -> bool:
    """Compares the names of classes, since asking `itk` for a class would load its libraries."""
    return "itk" in sys.modules and any(base.__name__.startswith(name) for base in type(value).__mro__)


def matches(image: object) -> bool:
    return _is_of_itk(image, "itkImageBase")


def is_element(element: object) -> bool:
    return _is_of_itk(element, "itkFlatStructuringElement")


def _updated(image: Any) -> Any:
    """A filter's output is stale until that filter has run with its latest input and parameters."""
    if source := image.GetSource():
        source.UpdateLargestPossibleRegion()
    return image


def is_observed(process: Any) -> bool:
    itk = sys.modules["itk"]
    return any(process.HasObserver(event()) for event in (itk.StartEvent, itk.ProgressEvent, itk.EndEvent))


def view_buffer(image: Any) -> NDArray[Any]:
    """Of an image that is up to date."""
    return np.asarray(sys.modules["itk"].array_view_from_image(image, update=False))


def view_pixels(image: Any) -> Any:
    return view_buffer(_updated(image))


def members_of(element: Any) -> Any:
    """ITK's wrapping gives an element's members only by their address."""
    members = ctypes.string_at(int(element.GetElement(0)), element.Size()) if element.Size() else b""
    return np.frombuffer(members, bool).reshape(list(element.GetSize())[::-1])


def _direction_of(image: Any) -> Any:
    return sys.modules["itk"].array_from_matrix(_updated(image).GetDirection()).ravel()


def place_of(image: Any) -> list[float]:
    """The origin, the spacing and the direction, in a row."""
    direction = _direction_of(image)
    return [*image.GetOrigin(), *image.GetSpacing(), *direction]


def _grid_in(image: Any, region: Any) -> Grid:
    direction = sys.modules["itk"].array_from_matrix(image.GetDirection()).ravel()
    begin, size = list(region.GetIndex()), list(region.GetSize())
    return Grid.of(begin, size, list(image.GetSpacing()), list(image.GetOrigin()), direction)


def grid_of(image: Any) -> Grid:
    return _grid_in(image, _updated(image).GetBufferedRegion())


def whole_grid_of(image: Any) -> Grid:
    """It updates nothing."""
    return _grid_in(image, image.GetLargestPossibleRegion())


def new_image(
    image: Any, begin: list[int], end: list[int], dtype: np.dtype[Any], grid: Grid | None
) -> tuple[Any, NDArray[Any]]:
    """As `simpleitk.new_image`."""
    itk, array, dimension = sys.modules["itk"], view_pixels(image), image.GetImageDimension()
    kind = type(image)
    if dtype != array.dtype:
        sample = np.zeros((1,) * dimension + array.shape[dimension:], dtype)
        try:
            kind = type(itk.image_from_array(sample, is_vector=array.ndim > dimension))
        except (RuntimeError, KeyError, TypeError) as error:
            raise TypeError(f"this build of itk has no such image of {dtype} pixels") from error
    region = itk.ImageRegion[dimension]()
    first = image.GetBufferedRegion().GetIndex()
    region.SetIndex([(0 if grid else first[axis]) + begin[axis] for axis in range(dimension)])
    region.SetSize([end[axis] - begin[axis] for axis in range(dimension)])
    result = kind.New()
    result.CopyInformation(image)
    if grid:
        spacing, origin, direction = grid.merged_into(image.GetSpacing(), image.GetOrigin(), _direction_of(image))
        result.SetSpacing(spacing)
        result.SetOrigin(origin)
        result.SetDirection(itk.matrix_from_array(direction))
    result.SetRegions(region)
    result.SetNumberOfComponentsPerPixel(image.GetNumberOfComponentsPerPixel())
    result.Allocate()
    return result, view_pixels(result)
