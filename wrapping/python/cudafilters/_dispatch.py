"""Sends each kind of image to the code that knows it. No library is imported for this: its objects imply that it is."""

import sys
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _dask, _device, _host, _vtk
from ._steps import Common, Request, Step

_IMAGE_KINDS = (
    (_host.is_itk_image, _host.filter_itk_image),
    (_host.is_simpleitk_image, _host.filter_simpleitk_image),
    (_vtk.is_vtk_image, _vtk.filter_vtk_image),
)


@dataclass(frozen=True)
class Recording:
    """Stands in for the image while `chain` finds out what its functions do."""

    steps: tuple[Step, ...] = ()


def _is(image: object, module: str, name: str) -> bool:
    return module in sys.modules and isinstance(image, getattr(sys.modules[module], name))


def _filter_array(array: Any, request: Request) -> Any:
    if isinstance(array, np.ndarray):
        return _host.filter_array(array, request)
    if _is(array, "cupy", "ndarray"):
        return _device.filter_cupy_array(array, request)
    if _is(array, "dask.array", "Array"):
        return _dask.filter_dask_array(array, request, _filter_array)
    if _is(array, "torch", "Tensor"):
        if array.is_cuda:
            return _device.filter_cuda_tensor(array, request)
        return sys.modules["torch"].from_numpy(_host.filter_array(array.detach().numpy(), request))
    raise TypeError(
        f"cannot filter a {type(array).__name__}, only an image of ITK, SimpleITK or VTK, "
        "or an array of NumPy, CuPy, PyTorch or Dask"
    )


def _move_axis(array: Any, source: int, target: int) -> Any:
    return array.movedim(source, target) if _is(array, "torch", "Tensor") else np.moveaxis(array, source, target)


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
    if channel_axis is None:
        return _filter_array(image, request)
    return _move_axis(_filter_array(_move_axis(image, channel_axis, -1), request), -1, channel_axis)


def to_kernel(kernel: Any) -> Any:
    """A copy on the host, so that a lazy result does not follow later changes."""
    if kernel is None:
        return None
    if _is(kernel, "cupy", "ndarray"):
        kernel = kernel.get()
    elif _is(kernel, "torch", "Tensor"):
        kernel = kernel.detach().cpu().numpy()
    elif _vtk.is_vtk_image(kernel):
        kernel = _vtk.view_pixels(kernel)
    values = np.array(_host.view_pixels(kernel), np.float64, order="C")
    if values.size == 0 or not np.isfinite(values).all():
        raise ValueError(f"kernel of shape {values.shape}: expected one or more finite numbers")
    return values
