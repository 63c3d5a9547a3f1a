"""NumPy arrays, and the images of ITK and SimpleITK."""

import ctypes
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._runtime import remember_run
from ._steps import Request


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
        result = run(job, request, dense.view(np.uint8))
        np.minimum(result, 1, out=result)
        return result.view(bool)
    return run(job, request, dense)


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
    job = request.make_job(array.shape, array.dtype.name)
    begin, end = job.output_region()

    region = sys.modules["itk"].ImageRegion[dimension]()
    region.SetIndex([image.GetBufferedRegion().GetIndex()[axis] + begin[axis] for axis in range(dimension)])
    region.SetSize([end[axis] - begin[axis] for axis in range(dimension)])
    result = type(image).New()
    result.CopyInformation(image)
    result.SetRegions(region)
    result.Allocate()
    run(job, request, np.asarray(array), np.asarray(view_pixels(result)))
    return result


def filter_simpleitk_image(image: Any, request: Request) -> Any:
    array = view_pixels(image)
    dimension = image.GetDimension()
    request = request.for_image(image.GetSpacing(), array.ndim > dimension)
    job = request.make_job(array.shape, array.dtype.name)
    begin, end = (corner[:dimension] for corner in job.output_region())

    size = [last - first for first, last in zip(begin, end, strict=True)]
    result = sys.modules["SimpleITK"].Image(size, image.GetPixelID(), image.GetNumberOfComponentsPerPixel())
    result.SetOrigin(image.TransformIndexToPhysicalPoint(begin))
    result.SetSpacing(image.GetSpacing())
    result.SetDirection(image.GetDirection())

    # SimpleITK's views are read-only because images share pixels, which this new one does not.
    view = view_pixels(result)
    memory = (ctypes.c_byte * view.nbytes).from_address(view.ctypes.data)
    run(job, request, array, np.frombuffer(memory, view.dtype).reshape(view.shape))
    return result
