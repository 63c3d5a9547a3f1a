"""Writes an image as OME-Zarr."""

import importlib
import os
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

import dask.array as da
import numpy as np
import zarr

from .._arrays import image_type, is_dask_array, on_host
from .._image import Image
from .._recipe.chain_writer import warn_caller
from .arrays import StoredArray
from .header import MILLIMETRES, Level, StoreHeader, new_header
from .pyramid import may_hold_labels, shrunk
from .reading import read_store, working_chunks


class Draft:
    """A hidden folder beside the output, whose store takes the output's place if the block ends without an error."""

    def __init__(self, path: Path) -> None:
        self.name, self._target = path, path.resolve()
        if not self._target.parent.is_dir():
            raise OSError(f"cannot write '{path}': its folder does not exist")
        if self._target.exists() and not (self._target.is_dir() and not any(self._target.iterdir())):
            self._check_replaceable()

    def _check_replaceable(self) -> None:
        """Only what writing the same image would have made may go."""
        try:
            levels = read_store(self._target, {}, False).header.levels
        except OSError as error:
            raise OSError(f"cannot write '{self.name}': it exists, and is no image that could be replaced") from error
        is_array = any((self._target / name).exists() for name in (".zarray", "c"))
        own = {"zarr.json", ".zattrs", ".zgroup", ".zmetadata", *(level.path.split("/")[0] for level in levels)}
        if others := [] if is_array else sorted(set(os.listdir(self._target)) - own):
            raise OSError(f"cannot write '{self.name}': replacing it would delete '{others[0]}' in it")

    def __enter__(self) -> "Draft":
        self._folder = Path(tempfile.mkdtemp(prefix=".cudafilters-", dir=self._target.parent))
        self.path = self._folder / "new"
        self.path.mkdir()
        self._folder.chmod(self.path.stat().st_mode)  # A cluster's workers may be other users of the group.
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        old = self._folder / "old"
        try:
            if kind is None and self._target.exists():
                shutil.copymode(self._target, self.path)
                self._target.rename(old)
            if kind is None:
                self.path.rename(self._target)
        finally:
            if old.exists() and not self._target.exists():
                old.rename(self._target)
            shutil.rmtree(self._folder, ignore_errors=True)


def _in_ome_order(image: Image) -> Image:
    """Time comes first, and then the channels. An axis of unknown kind takes the place of one that is missing."""
    pixels, letters = image.pixels, image.axes
    letters = letters.replace("s", "c") if "c" not in letters else letters
    for letter in "tc":
        letters = letters.replace("q", letter, 1) if letter not in letters else letters
    if not set(letters) <= set("tczyx"):
        raise ValueError(f"OME-Zarr has one axis of time and one of channels, and the image has {image.axes}")
    order = sorted(range(len(letters)), key=lambda axis: "tczyx".index(letters[axis]))
    return replace(image, pixels=pixels.transpose(order), axes="".join(letters[axis] for axis in order))


def _header_for(image: Image, header: StoreHeader) -> StoreHeader:
    """The store's own header, on the image's grid."""
    grid, count = image.grid, image.grid.dimension
    if image.is_calibrated and not all(header.units[-count:]):
        unit = next(name for name, size in MILLIMETRES.items() if size == grid.unit)
        axes = [axis | {"unit": unit} if axis.get("type") == "space" else axis for axis in header.axes]
        header = replace(header, multiscale=header.multiscale | {"axes": axes})
    factors = [(unit or 1) / grid.unit if image.is_calibrated else 1 for unit in header.units[-count:]]
    spacing, origin = (numbers[-count:] * factors for numbers in header.place())
    series = np.zeros(image.pixels.ndim - count)
    stretch = np.append(series + 1, grid.spacing[:count][::-1] / spacing)
    return header.moved(image.pixels.shape, stretch, np.append(series, (grid.origin[:count][::-1] - origin) / factors))


def _create(group: Any, level: Level, image: Image, names: list[str], compress: bool | None) -> Any:
    """Time points and channels get chunks of their own, since they are filtered one by one."""
    series, storage = len(image.series_axes), dict(level.storage)
    for name in storage.keys() & {"chunks", "shards"}:
        storage[name] = (1,) * series + tuple(storage[name][series:])
    if "shards" not in storage:
        storage["chunks"] = tuple(map(min, storage["chunks"], level.shape))
    if compress is not None:
        storage["compressors"] = (storage.get("compressors") or "auto") if compress else None
    if group.metadata.zarr_format == 2:
        storage["chunk_key_encoding"] = {"name": "v2", "separator": "/"}
    else:
        storage["dimension_names"] = names
    array = group.create_array(level.path, shape=level.shape, dtype=image.pixels.dtype, fill_value=0, **storage)
    return StoredArray(array)


def _store(pixels: Any, array: Any, count: int) -> None:
    stored = array.files
    if any(size % step for sizes, step in zip(pixels.chunks, stored, strict=True) for size in sizes[:-1]):
        pixels = pixels.rechunk(working_chunks(array.shape, stored, count))
    da.store(pixels, array, lock=False)


def _write_metadata(
    writer: Any, group: Any, header: StoreHeader, name: Path, holds_labels: bool, took_nearest: bool
) -> None:
    """`writer` is the module of ome-zarr, which checks the axes and the transforms."""
    group.attrs.update(header.foreign)
    writer.write_multiscales_metadata(group, [level.to_dataset() for level in header.levels], axes=header.axes)
    attributes = group.attrs.asdict()
    (multiscale,) = attributes.get("ome", attributes)["multiscales"]
    multiscale["name"] = name.name.partition(".")[0]
    multiscale |= {key: each for key, each in header.multiscale.items() if key not in ("type", "metadata")}
    if len(header.levels) > 1:
        multiscale["type"] = "nearest" if took_nearest else "mean"

    ome = {"image-label": {"version": "0.4" if header.zarr_format == 2 else "0.5"}} | header.ome
    if not holds_labels:
        del ome["image-label"]
    writer.add_metadata(group, ome | {"multiscales": [multiscale]})


def write_store(image: Image, draft: Draft, compress: bool | None) -> None:
    """The metadata that makes it an image comes last."""
    pixels = image.pixels if is_dask_array(image.pixels) else on_host(image.pixels)
    image = replace(image, pixels=pixels.astype(image_type(pixels.dtype.name), copy=False))
    if isinstance(image.header, StoreHeader):
        header = _header_for(image, image.header)
    else:
        image = _in_ome_order(image)
        header = new_header(image)
    count, names = image.grid.dimension, [axis["name"] for axis in header.axes]
    lost = [f"the group '{name}'" for name in header.others]
    lost += ["the directions of its axes"] * (not np.allclose(image.grid.axes, np.eye(3), atol=1e-6))

    group = zarr.open_group(draft.path, mode="w-", zarr_format=2 if header.zarr_format == 2 else 3)
    arrays = [_create(group, level, image, names, compress) for level in header.levels]
    with ThreadPoolExecutor(1) as thread:
        loading = thread.submit(importlib.import_module, "ome_zarr.writer")  # That takes a second.
        if is_dask_array(image.pixels):
            _store(image.pixels, arrays[0], count)
        else:
            arrays[0][...] = image.pixels
    takes_nearest = len(arrays) > 1 and (image.holds_labels or may_hold_labels(arrays[0], count))
    for finer, coarser in zip(arrays, arrays[1:], strict=False):
        _store(shrunk(finer, coarser, takes_nearest), coarser, count)
    for leftover in draft.path.rglob("*.partial"):  # Of a worker that was killed.
        leftover.unlink()

    _write_metadata(loading.result(), group, header, draft.name, image.holds_labels, takes_nearest)
    if lost:
        warn_caller(f"'{draft.name}' does not keep {' and '.join(lost)}")
