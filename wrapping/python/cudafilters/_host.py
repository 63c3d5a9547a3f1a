"""NumPy arrays, and the images of ITK and SimpleITK."""

import ctypes
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._axes import filter_in_parts, is_plain, output_slices
from ._runtime import remember_run
from ._steps import Request

Fill = Callable[[NDArray[Any]], object]


def run(job: _native.Job, request: Request, array: NDArray[Any], output: NDArray[Any] | None = None) -> NDArray[Any]:
    pixels = job.run_on_host(array, output)
    remember_run(job)
    if output is None:
        output = pixels.view(array.dtype).reshape(request.output_shape(job, array.shape))
    request.restore_alpha(job, array, output)
    return output


def filter_array(array: NDArray[Any], request: Request) -> NDArray[Any]:
    job = request.make_job(array.shape, array.dtype.name)
    dense = np.require(array, array.dtype.newbyteorder("="), ["C_CONTIGUOUS", "ALIGNED", "ENSUREARRAY"])
    if array.dtype == bool:
        values = dense.view(np.uint8)
        result = run(job, request, values if values.max() <= 1 else np.minimum(values, 1))  # Pillow's true is 255.
        np.minimum(result, 1, out=result)
        return result.view(bool)
    return run(job, request, dense)


def prepare(array: NDArray[Any], request: Request) -> tuple[list[int], list[int], Fill]:
    """For an image: where its result begins and ends along x, y and so on, and the function that fills its pixels."""
    if is_plain(request, array.shape):
        job = request.make_job(array.shape, array.dtype.name)
        job.output_region()  # Refuses a kernel that leaves no valid pixel.
        fill: Fill = partial(run, job, request, array)
    else:
        pixels = filter_in_parts(array, request, filter_array)
        fill = partial(np.copyto, src=pixels)
    parts = output_slices(request, array.shape)[::-1]
    return [part.start for part in parts], [part.stop for part in parts], fill


def is_itk_image(image: object) -> bool:
    """Asking `itk` for its Image class would load its libraries."""
    return "itk" in sys.modules and any(base.__name__.startswith("itkImageBase") for base in type(image).__mro__)


def is_simpleitk_image(image: object) -> bool:
    return "SimpleITK" in sys.modules and isinstance(image, sys.modules["SimpleITK"].Image)


def view_pixels(image: Any) -> Any:
    """An image's pixels as a NumPy array; anything else as it is."""
    if is_itk_image(image):
        return sys.modules["itk"].array_view_from_image(image)
    if is_simpleitk_image(image):
        return sys.modules["SimpleITK"].GetArrayViewFromImage(image)
    return image


def filter_itk_image(image: Any, request: Request) -> Any:
    array = view_pixels(image)
    dimension = image.GetImageDimension()
    request = request.for_image(image.GetSpacing(), array.ndim > dimension)
    begin, end, fill = prepare(np.asarray(array), request)

    region = sys.modules["itk"].ImageRegion[dimension]()
    region.SetIndex([image.GetBufferedRegion().GetIndex()[axis] + begin[axis] for axis in range(dimension)])
    region.SetSize([end[axis] - begin[axis] for axis in range(dimension)])
    result = type(image).New()
    result.CopyInformation(image)
    result.SetRegions(region)
    result.Allocate()
    fill(np.asarray(view_pixels(result)))
    return result


def filter_simpleitk_image(image: Any, request: Request) -> Any:
    array = view_pixels(image)
    dimension = image.GetDimension()
    request = request.for_image(image.GetSpacing(), array.ndim > dimension)
    begin, end, fill = prepare(array, request)

    size = [last - first for first, last in zip(begin, end, strict=True)]
    result = sys.modules["SimpleITK"].Image(size, image.GetPixelID(), image.GetNumberOfComponentsPerPixel())
    result.SetOrigin(image.TransformIndexToPhysicalPoint(begin))
    result.SetSpacing(image.GetSpacing())
    result.SetDirection(image.GetDirection())

    # SimpleITK's views are read-only because images share pixels, which this new one does not.
    view = view_pixels(result)
    memory = (ctypes.c_byte * view.nbytes).from_address(view.ctypes.data)
    fill(np.frombuffer(memory, view.dtype).reshape(view.shape))
    return result
