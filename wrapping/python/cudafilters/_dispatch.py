"""Sends each kind of image to the code that knows it."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from . import _dask, _device, _itk, _nibabel, _repeats, _vtk
from ._arrays import is_array, is_cupy_array, is_dask_array, move_axis, on_host
from ._axes import filter_in_parts, output_slices, with_sights
from ._grids import Grid
from ._memory import filter_in_memory
from ._request import MISPLACED, FilterArray, Request, changes_grid
from ._steps import Common, Step
from ._values import Value, source, to_steps


def _filter_part(array: Any, request: Request) -> Any:
    if is_dask_array(array):
        return _dask.filter_dask_array(array, request, _filter_array)
    return filter_in_memory(array, request)


def _zero_where_masked(array: Any) -> Any:
    return array.filled(0)


def _filter_array(array: Any, request: Request) -> Any:
    if not isinstance(array, np.ma.MaskedArray):
        return filter_in_parts(array, request, _filter_part)
    if request.resamples:
        raise TypeError("resample takes no masked array; resample its data and its mask one by one")
    hiding = request
    if array.mask.any():
        hiding = replace(request, others=(*request.others, (~array.mask).view(np.uint8)), hides_values=True)
        hiding = with_sights(hiding, _zero_where_masked(array), _filter_part)
    pixels = _filter_array(array.data, hiding)
    with np.errstate(invalid="ignore"):
        result = array[output_slices(request, array.shape)].astype(pixels.dtype)  # A copy, with its own mask.
    result.data[...] = pixels
    result.unshare_mask()
    return result


class _Kind(NamedTuple):
    matches: Callable[[object], bool]
    view_pixels: Callable[[Any], Any]
    place_of: Callable[[Any], Any]
    grid_of: Callable[[Any], Grid]
    filter: FilterArray


_KINDS = (
    _Kind(_itk.is_itk_image, _itk.view_itk_pixels, _itk.place_of, _itk.grid_of, _itk.filter_itk_image),
    _Kind(
        _itk.is_simpleitk_image, _itk.view_simpleitk_pixels, _itk.place_of, _itk.grid_of, _itk.filter_simpleitk_image
    ),
    _Kind(_vtk.is_vtk_image, _vtk.view_pixels, _vtk.place_of, _vtk.grid_of, _vtk.filter_vtk_image),
    _Kind(
        _nibabel.is_nibabel_image,
        _nibabel.view_pixels,
        lambda image: image.affine.ravel(),
        _nibabel.grid_of,
        lambda image, request: _nibabel.filter_nibabel_image(image, request, _filter_array),
    ),
)


def _kind_of(image: object) -> _Kind | None:
    return next((kind for kind in _KINDS if kind.matches(image)), None)


def _pixels_beside(other: Any, image: Any, shares_its_grid: bool) -> Any:
    """The pixels of a mask, with their axes in the order of the image's."""
    kind = _kind_of(other)
    if kind is None:
        if isinstance(other, np.ma.MaskedArray):
            other = _zero_where_masked(other)
        pixels = other if is_array(other) else np.asarray(other)
        return pixels.T if _nibabel.is_nibabel_image(image) else pixels
    pixels = kind.view_pixels(other)
    if kind.matches(image) and shares_its_grid:
        place, expected = kind.place_of(other), kind.place_of(image)
        if len(place) == len(expected) and not np.allclose(place, expected, rtol=1e-5, atol=1e-5):
            raise ValueError(MISPLACED)
    return pixels.T if _nibabel.is_nibabel_image(other) and is_array(image) else pixels


def _with_affine_in_a_row(step: Step, x_first: bool) -> Step:
    if (affine := step.arguments.get("affine")) is None:
        return step
    rows = affine if x_first else [[*row[-2::-1], row[-1]] for row in affine[::-1]]
    return step.changed(affine=[number for row in rows for number in row])


def run(image: Any, common: Common, function: Callable[[Value], Value], key: Hashable = None) -> Any:
    """Applies what `function` does to an image inside a chain. With a key, the call is kept for a repetition."""
    if unknown := common.keys() - Common.__optional_keys__:
        raise TypeError(f"this filter has no option {min(unknown)!r}")
    if isinstance(image, Value):
        if common:
            raise TypeError(f"give {min(common)!r} to the chain, not to one of its filters")
        return function(image)

    start = source()
    steps, others = to_steps(start, function(start))
    if not steps:
        raise ValueError("a chain needs at least one filter")
    channel_axis, spacing = common.get("channel_axis"), common.get("spacing")
    kind = _kind_of(image)
    keeps_grid = not changes_grid(steps)
    request = Request(
        tuple(_with_affine_in_a_row(step, kind is not None) for step in steps),
        tuple(_pixels_beside(other, image, keeps_grid) for other in others),
        other_places=tuple(
            kind.grid_of(other) if kind and kind.matches(other) and not keeps_grid else None for other in others
        ),
        device=common.get("device"),
        keep_alpha=common.get("keep_alpha", False),
        has_channels=channel_axis is not None,
        spacing=1 if spacing is None else spacing,
        is_calibrated=spacing is not None,
    )
    if kind:
        if channel_axis is not None or spacing is not None:
            raise TypeError("channel_axis and spacing are for arrays; an image knows its own")
        return kind.filter(image, request)
    if not is_array(image):
        raise TypeError(
            f"cannot filter a {type(image).__name__}, only an image of ITK, SimpleITK, VTK or nibabel, "
            "or an array of NumPy, CuPy, PyTorch or Dask"
        )

    if key and (call := _repeats.prepare(key, image, request)):
        return call(image)

    def work() -> Any:
        if channel_axis is None:
            return _filter_array(image, request)

        def channels_last(array: Any) -> Any:
            return move_axis(array, channel_axis, -1) if array.ndim == image.ndim else array

        return move_axis(_filter_array(channels_last(image), request.map_others(channels_last)), -1, channel_axis)

    return _device.keeping_captured_memory(image, work) if is_cupy_array(image) else work()


def to_kernel(kernel: Any) -> Any:
    """A copy on the host, so that a lazy result does not follow later changes."""
    if kind := _kind_of(kernel):
        kernel = kind.view_pixels(kernel)
    elif _itk.is_itk_element(kernel):
        kernel = _itk.members_of(kernel)
    values = np.array(on_host(kernel), np.float64, order="C")
    if values.size == 0 or not np.isfinite(values).all():
        raise ValueError(f"kernel of shape {values.shape}: expected one or more finite numbers")
    return values


def to_grid(image: Any) -> Grid:
    if kind := _kind_of(image):
        return kind.grid_of(image)
    raise TypeError(f"like: expected an image that knows its place, not a {type(image).__name__}; arrays take spacing")
