"""Reads and writes images, with the code of the command."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np

from ._arrays import dense_on_host, is_array, move_axis
from ._image import Image
from ._recipe.chain_writer import warn_caller
from ._recipe.grid import Grid, pad_to_three

__all__ = ["Image", "read", "write"]

FileName = str | os.PathLike[str]

# In the order of the native UnevenSlices.
_UNEVEN_SLICES = (None, "interpolate", "stack")


def is_store(path: FileName) -> bool:
    path = Path(path)
    return path.suffix.lower() == ".zarr" or any((path / name).exists() for name in ("zarr.json", ".zgroup", ".zarray"))


def read(
    path: FileName,
    *,
    channel: int | None = None,
    time: int | None = None,
    labels: bool = False,
    series: int | str | None = None,
    uneven_slices: Literal["interpolate", "stack"] | None = None,
) -> Image:
    """Reads any image that the command takes: a file, a folder of DICOM files, or lazily a Zarr store.

    It raises OSError for one that is missing or damaged.

    channel: Take only this channel; the first is 0.
    time: Take only this time point.
    labels: Read a picture with a palette as its indices, and not as its colours.
    series: Which of several in a DICOM folder: its position or UID.
    uneven_slices: What to make of a DICOM series with missing or uneven slices.
    """
    return read_picks(path, channel, time, labels, series, uneven_slices)


def read_picks(
    path: FileName,
    channel: int | None,
    time: int | None,
    labels: bool = False,
    series: int | str | None = None,
    uneven_slices: str | None = None,
    is_one_for_all: bool = False,
) -> Image:
    """With `is_one_for_all`, an image of one channel or time point gives that for any number, as a mask does."""
    if uneven_slices not in _UNEVEN_SLICES:
        raise ValueError(f'uneven_slices {uneven_slices}: expected "interpolate" or "stack"')
    if min(channel or 0, time or 0) < 0:
        raise ValueError("channel and time count from 0")
    if is_store(path):
        from ._stores.reading import read_store

        return read_store(Path(path), {"c": channel, "t": time}, is_one_for_all)

    from . import _formats

    options = "" if series is None else str(series), _UNEVEN_SLICES.index(uneven_slices), labels
    header, data, warnings = _formats.read(os.fsencode(path), *options, channel, time, is_one_for_all)
    for warning in warnings:
        warn_caller(warning)
    space = [axis for axis in header.axes() if axis[0] == "x"]
    further = header.axes()[len(space) :][::-1]
    _, size, spacing, axes = zip(*space, strict=True)
    count, samples = max(len(space), 2), [header.channels()] * (header.channels() > 1)
    size, directions = pad_to_three(size, 1), [*axes, *Grid().axes[len(axes) :]]
    origin = pad_to_three(header.origin()[:count], 0.0)
    return Image(
        data.view(header.type()).reshape(*(axis[1] for axis in further), *size[:count][::-1], *samples),
        "".join(axis[0] for axis in further) + "zyx"[-count:] + "s" * len(samples),
        grid=Grid(count, (0, 0, 0), size, pad_to_three(spacing, 1.0), origin, directions, header.unit() or 1),
        is_calibrated=header.unit() is not None,
        is_in_patient_space=header.is_in_patient_space,
        holds_labels=header.holds_labels,
        padding=header.padding(),
        interval=next((axis[2] for axis in further if axis[0] == "t"), 1),
        header=header,
    )


def write(
    image: Any,
    path: FileName,
    *,
    like: Image | None = None,
    spacing: float | Sequence[float] | None = None,
    channel_axis: int | None = None,
    compress: bool | None = None,
) -> None:
    """Writes an `Image` or an array in the format of the name's extension. It appears whole or not at all.

    The format that an image was read from keeps its header. A warning names what another one cannot hold.

    like: For an array, an `Image` of the same shape whose geometry and header it takes.
    spacing: Instead, the size of a pixel along each axis of the array, in millimetres.
    channel_axis: For such an array, the axis that holds its colours or components.
    compress: For NRRD, MetaImage, TIFF and Zarr. By default as the file was that the image came from.
    """
    if isinstance(image, Image) and not (like is None and spacing is None and channel_axis is None):
        raise TypeError("like, spacing and channel_axis are for arrays; an image knows its own")
    if not isinstance(image, Image):
        if not is_array(image):
            raise TypeError(f"cannot write a {type(image).__name__}, only an image of `read` or an array")
        image = like.with_pixels(image) if like else _to_image(image, spacing, channel_axis)
    if is_store(path):
        from ._stores.writing import Draft, write_store

        with Draft(Path(path)) as draft:
            write_store(image, draft, compress)
        return

    from . import _formats

    header = image.header if isinstance(image.header, _formats.Header) else _new_header(image)
    pixels = dense_on_host(image.pixels)
    if warning := header.write(os.fsencode(path), pixels, pixels.dtype.name, image.holds_labels, compress):
        warn_caller(warning)


def _to_image(array: Any, spacing: Any, channel_axis: int | None) -> Image:
    array = array if channel_axis is None else move_axis(array, channel_axis, -1)
    count = array.ndim - (channel_axis is not None)
    if count not in (2, 3) or 0 in array.shape:
        raise ValueError(f"an array of shape {tuple(array.shape)}: expected 2 or 3 axes besides channel_axis, or like")
    steps = np.broadcast_to(np.array(1 if spacing is None else spacing, float), count)[::-1]
    if not (np.isfinite(steps) & (steps > 0)).all():
        raise ValueError(f"spacing {spacing}: expected positive lengths")
    grid = Grid(count, end=pad_to_three(array.shape[:count][::-1], 1), spacing=pad_to_three(steps.tolist(), 1.0))
    return Image(array, "zyx"[-count:] + "s" * (array.ndim - count), grid=grid, is_calibrated=spacing is not None)


def _new_header(image: Image) -> Any:
    from . import _formats

    grid, sizes = image.grid, dict(zip(image.axes, image.pixels.shape, strict=True))
    axes = [("x", grid.size[axis], grid.spacing[axis], grid.axes[axis]) for axis in range(grid.dimension)]
    for letter, size in reversed(list(zip(image.series_axes, image.pixels.shape, strict=False))):
        axes += [(letter, size, image.interval if letter == "t" else 1, (0, 0, 0))] * (size > 1)
    unit = grid.unit if image.is_calibrated else None
    return _formats.new_header(axes, sizes.get("s", 1), grid.origin, unit, image.is_in_patient_space)
