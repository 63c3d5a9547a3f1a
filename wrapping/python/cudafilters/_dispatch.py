"""Sends each kind of image to the code that knows it."""

import sys
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _dask, _device, _host, _nibabel, _vtk
from ._arrays import is_cupy_array, is_dask_array, is_tensor, move_axis
from ._axes import filter_in_parts, output_slices
from ._narrow import filter_narrow
from ._steps import Common, Request, Step


@dataclass(frozen=True)
class Recording:
    """Stands in for the image while `chain` finds out what its functions do."""

    steps: tuple[Step, ...] = ()


def _filter_in_memory(array: Any, request: Request) -> Any:
    if is_cupy_array(array):
        return _device.filter_cupy_array(array, request)
    if not is_tensor(array):
        return _host.filter_array(array, request)
    if array.is_cuda:
        return _device.filter_cuda_tensor(array, request)
    return sys.modules["torch"].from_numpy(_host.filter_array(array.detach().numpy(), request))


def _filter_part(array: Any, request: Request) -> Any:
    if is_dask_array(array):
        return _dask.filter_dask_array(array, request, _filter_array)
    return filter_narrow(array, request, _filter_in_memory)


def _filter_array(array: Any, request: Request) -> Any:
    if not isinstance(array, np.ma.MaskedArray):
        return filter_in_parts(array, request, _filter_part)
    pixels = _filter_array(array.data, request)
    result = array[output_slices(request, array.shape)].astype(pixels.dtype)  # A copy, with its own mask.
    result.data[...] = pixels
    result.unshare_mask()
    return result


_IMAGE_KINDS = (
    (_host.is_itk_image, _host.filter_itk_image),
    (_host.is_simpleitk_image, _host.filter_simpleitk_image),
    (_vtk.is_vtk_image, _vtk.filter_vtk_image),
    (_nibabel.is_nibabel_image, lambda image, request: _nibabel.filter_nibabel_image(image, request, _filter_array)),
)


def apply(image: Any, common: Common, *steps: Step) -> Any:
    if unknown := common.keys() - Common.__optional_keys__:
        raise TypeError(f"this filter has no option {min(unknown)!r}")
    if isinstance(image, Recording):
        if common:
            raise TypeError(f"give {min(common)!r} to the chain, not to one of its filters")
        return Recording(image.steps + steps)

    channel_axis, spacing = common.get("channel_axis"), common.get("spacing")
    request = Request(
        steps,
        common.get("device"),
        common.get("keep_alpha", False),
        channel_axis is not None,
        1 if spacing is None else spacing,
    )
    for is_of_kind, filter_image in _IMAGE_KINDS:
        if is_of_kind(image):
            if channel_axis is not None or spacing is not None:
                raise TypeError("channel_axis and spacing are for arrays; an image knows its own")
            return filter_image(image, request)
    if not (isinstance(image, np.ndarray) or is_cupy_array(image) or is_dask_array(image) or is_tensor(image)):
        raise TypeError(
            f"cannot filter a {type(image).__name__}, only an image of ITK, SimpleITK, VTK or nibabel, "
            "or an array of NumPy, CuPy, PyTorch or Dask"
        )

    def work() -> Any:
        if channel_axis is None:
            return _filter_array(image, request)
        return move_axis(_filter_array(move_axis(image, channel_axis, -1), request), -1, channel_axis)

    return _device.keeping_captured_memory(image, work) if is_cupy_array(image) else work()


def to_kernel(kernel: Any) -> Any:
    """A copy on the host, so that a lazy result does not follow later changes."""
    if kernel is None:
        return None
    if is_cupy_array(kernel):
        kernel = kernel.get()
    elif is_tensor(kernel):
        kernel = kernel.detach().cpu().double().numpy()
    elif _vtk.is_vtk_image(kernel):
        kernel = _vtk.view_pixels(kernel)
    elif _nibabel.is_nibabel_image(kernel):
        kernel = _nibabel.view_pixels(kernel)
    values = np.array(_host.view_pixels(kernel), np.float64, order="C")
    if values.size == 0 or not np.isfinite(values).all():
        raise ValueError(f"kernel of shape {values.shape}: expected one or more finite numbers")
    return values
