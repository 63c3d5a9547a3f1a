"""Opens a store as an image whose pixels are a Dask array."""

import math
from pathlib import Path
from typing import Any

import dask
import dask.array as da
import numpy as np
import zarr
from dask.utils import parse_bytes

from .._image import Image
from .._recipe.grid import Grid, pad_to_three
from .arrays import StoredArray
from .header import Level, StoreHeader, scale_and_translation

_OME_KEYS = ("multiscales", "omero", "image-label", "version")
_KINDS = {"t": "time", "c": "channel"}

# Dask's size of a chunk counts pixels of this many bytes, since a chain widens its own.
_WIDEST_PIXEL = 8

# A small image is cut into so many chunks too, if its store allows that.
_FEWEST_CHUNKS = 8


def _storage_of(array: Any) -> dict[str, Any]:
    storage = {"chunks": array.chunks, "shards": array.shards, "compressors": array.compressors or None}
    return {name: each for name, each in storage.items() if name != "shards" or each}


def _find_image(node: Any) -> Any:
    """bioformats2raw puts each series into a group of its own."""
    attributes = node.attrs.asdict()
    attributes = attributes.get("ome", attributes)
    if isinstance(node, zarr.Array) or "multiscales" in attributes:
        return node
    if "bioformats2raw.layout" in attributes and "plate" not in attributes and "0" in node and "1" not in node:
        return _find_image(node["0"])
    members = ", ".join(sorted(node.keys())[:8])
    raise ValueError(f"it is no image; name one of the folders in it: {members}" if members else "it holds no image")


def _describe_array(array: Any) -> StoreHeader:
    if not 2 <= array.ndim <= 5:
        raise ValueError(f"it is an array of {array.ndim} axes")
    axes = [{"name": name, "type": _KINDS.get(name, "space")} for name in "tczyx"[-array.ndim :]]
    level = Level("0", array.shape, np.ones(array.ndim), None, _storage_of(array))
    return StoreHeader({"axes": axes}, {}, array.attrs.asdict(), [level], array.metadata.zarr_format)


def _describe_group(group: Any) -> StoreHeader:
    """Before version 0.4 the axes were names, or else always five."""
    attributes = group.attrs.asdict()
    ome = dict(attributes.pop("ome", None) or {name: attributes.pop(name) for name in _OME_KEYS if name in attributes})
    multiscale = dict(ome.pop("multiscales")[0])
    version = str(ome.pop("version", multiscale.pop("version", "0.4")))
    if not version.startswith(("0.1", "0.2", "0.3", "0.4", "0.5")):
        raise ValueError(f"it has version {version} of OME-Zarr, and 0.5 is the latest that is known here")
    axes = [{"name": axis} if isinstance(axis, str) else axis for axis in multiscale.get("axes", "tczyx")]
    kinds = _KINDS | dict.fromkeys("zyx", "space")
    multiscale["axes"] = [({"type": kinds[axis["name"]]} if axis["name"] in kinds else {}) | axis for axis in axes]

    levels: list[Level] = []
    for dataset in multiscale.pop("datasets"):
        array = group[dataset["path"]]
        if array.ndim != len(axes):
            raise ValueError(f"it names {len(axes)} axes, and its array '{dataset['path']}' has {array.ndim}")
        scale, translation = scale_and_translation(dataset, array.ndim)
        if levels and "coordinateTransformations" not in dataset:
            scale = np.divide(levels[0].shape, array.shape)
        levels.append(Level(dataset["path"], array.shape, scale, translation, _storage_of(array)))
    others = tuple(sorted(set(group.group_keys()) - {level.path.split("/")[0] for level in levels}))
    return StoreHeader(multiscale, ome, attributes, levels, group.metadata.zarr_format, others)


def _letters_of(header: StoreHeader) -> str:
    kinds = [axis.get("type") for axis in header.axes]
    count = kinds.count("space")
    if count not in (2, 3) or "space" in kinds[:-count]:
        raise ValueError("its last 2 or 3 axes must be those of space")
    return "".join({"time": "t", "channel": "c"}.get(kind or "", "q") for kind in kinds[:-count]) + "zyx"[-count:]


def working_chunks(shape: tuple[int, ...], stored: tuple[int, ...], count: int) -> tuple[int, ...]:
    """Whole stored chunks of one volume, as near to a cube as they can be. `count` is the number of axes in space."""
    most = parse_bytes(dask.config.get("array.chunk-size")) // _WIDEST_PIXEL
    most, whole = min(most, math.prod(shape[-count:]) // _FEWEST_CHUNKS), shape[-count:]
    sizes = [min(size, end) for size, end in zip(stored[-count:], whole, strict=True)]
    while 2 * math.prod(sizes) <= most:
        axis = min((axis for axis in range(count) if sizes[axis] < whole[axis]), key=sizes.__getitem__)
        sizes[axis] = min(2 * sizes[axis], whole[axis])
    return (*(1,) * (len(shape) - count), *sizes)


def read_store(path: Path, picks: dict[str, int | None], is_one_for_all: bool) -> Image:
    """`picks` has the index to take along each axis, by its letter."""
    try:
        if not path.exists():
            raise ValueError("no such store")
        node = _find_image(zarr.open(path.resolve(), mode="r"))
        header = _describe_array(node) if isinstance(node, zarr.Array) else _describe_group(node)
        array, letters = node if isinstance(node, zarr.Array) else node[header.levels[0].path], _letters_of(header)
        count = len(letters.lstrip("tcq"))
        chunks = working_chunks(array.shape, array.chunks, count)
        pixels = da.from_array(
            StoredArray(array), chunks, meta=np.empty((0,) * array.ndim, array.dtype), inline_array=True
        )
        for letter, index in picks.items():
            axis = max(letters.find(letter), letters.find("q") if letter not in letters else -1)
            size = pixels.shape[axis] if axis >= 0 else 1
            if index is not None and index >= size and not (size == 1 and is_one_for_all):
                raise ValueError(f"{_KINDS[letter]} {index}: it has {size}, from 0 to {size - 1}")
            if index is not None and size > 1:
                pixels, header = pixels[(slice(None),) * axis + (slice(index, index + 1),)], header.picked(axis, index)
        return _to_image(pixels, letters, header)
    except (KeyError, IndexError, TypeError, AttributeError) as error:
        raise OSError(f"cannot read '{path}': its metadata is damaged, at {error}") from error
    except (ValueError, OSError) as error:
        raise OSError(f"cannot read '{path}': {error}") from error


def _to_image(pixels: Any, letters: str, header: StoreHeader) -> Image:
    """Lengths get the unit of x."""
    count, units = len(letters.lstrip("tcq")), header.units
    is_calibrated, unit = all(units[-count:]), units[-1] or 1
    factors = [(each or 1) / unit if is_calibrated else 1 for each in units[-count:]]
    spacing, origin = ((numbers[-count:] * factors)[::-1].tolist() for numbers in header.place())
    if not all(0 < each < math.inf for each in spacing):
        raise ValueError(f"its scale must be positive, and is {spacing[::-1]}")
    size = pad_to_three(pixels.shape[-count:][::-1], 1)
    grid = Grid(count, (0, 0, 0), size, pad_to_three(spacing, 1.0), pad_to_three(origin, 0.0))
    time = letters.find("t")
    return Image(
        pixels,
        letters,
        grid=grid._replace(unit=unit if is_calibrated else 1),
        is_calibrated=is_calibrated,
        holds_labels="image-label" in header.ome,
        interval=header.place()[0][time] * (units[time] or 1) if time >= 0 else 1,
        header=header,
    )
