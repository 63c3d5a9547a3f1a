"""What an OME-Zarr image says besides its pixels, after versions 0.4 and 0.5 of the specification."""

import copy
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._image import Image

_METRIC = {"yocto": -24, "zepto": -21, "atto": -18, "femto": -15, "pico": -12, "nano": -9, "micro": -6, "milli": -3}
_METRIC |= {"centi": -2, "deci": -1, "": 0, "hecto": 2, "kilo": 3, "mega": 6, "giga": 9, "tera": 12, "peta": 15}
MILLIMETRES = {f"{prefix}meter": float(f"1e{power + 3}") for prefix, power in _METRIC.items()}
MILLIMETRES |= {"angstrom": 1e-7, "inch": 25.4, "foot": 304.8, "yard": 914.4, "mile": 1609344.0}
SECONDS = {f"{prefix}second": float(f"1e{power}") for prefix, power in _METRIC.items()}
SECONDS |= {"minute": 60.0, "hour": 3600.0, "day": 86400.0}

# A new pyramid ends with a level that is at most so wide.
_SMALLEST_LEVEL = 512


class Level(NamedTuple):
    """One resolution of a pyramid. The numbers are for each axis."""

    path: str
    shape: tuple[int, ...]
    scale: NDArray[Any]
    translation: NDArray[Any] | None

    # The arguments of `create_array` that say how it is stored.
    storage: dict[str, Any]

    def to_dataset(self) -> dict[str, Any]:
        steps = {"scale": self.scale, "translation": self.translation}
        transforms = [{"type": kind, kind: numbers.tolist()} for kind, numbers in steps.items() if numbers is not None]
        return {"path": self.path, "coordinateTransformations": transforms}


def scale_and_translation(owner: dict[str, Any], count: int) -> tuple[NDArray[Any], NDArray[Any] | None]:
    given = {each["type"]: each for each in owner.get("coordinateTransformations", ()) if each["type"] != "identity"}
    numbers = {kind: np.array(each[kind], float).reshape(count) for kind, each in given.items()}
    return numbers.get("scale", np.ones(count)), numbers.get("translation")


@dataclass(frozen=True)
class StoreHeader:
    """`multiscale` is the entry of that name. `ome` has the other attributes of OME, and `foreign` the rest."""

    multiscale: dict[str, Any]
    ome: dict[str, Any]
    foreign: dict[str, Any]
    levels: list[Level]
    zarr_format: int

    # The groups in the store that are no level, such as "labels".
    others: tuple[str, ...] = ()

    @property
    def axes(self) -> list[dict[str, str]]:
        return list(self.multiscale["axes"])

    @property
    def units(self) -> list[float | None]:
        """The millimetres or seconds of each axis's unit."""
        return [(MILLIMETRES | SECONDS).get(axis.get("unit", "")) for axis in self.axes]

    def _outer(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """The transform that follows that of each level."""
        scale, translation = scale_and_translation(self.multiscale, len(self.axes))
        return scale, np.zeros_like(scale) if translation is None else translation

    def place(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """The spacing and the origin of the first level, each in its axis's unit."""
        (scale, shift), first = self._outer(), self.levels[0]
        return first.scale * scale, shift + (0 if first.translation is None else first.translation * scale)

    def without_display(self) -> "StoreHeader":
        """For pixels in other units, to which the channels' windows no longer apply."""
        return replace(self, ome={name: each for name, each in self.ome.items() if name != "omero"})

    def picked(self, axis: int, index: int) -> "StoreHeader":
        """The axis stays, with one entry."""
        ome, levels = copy.deepcopy(self.ome), []
        if self.axes[axis].get("type") == "channel" and "channels" in ome.get("omero", {}):
            ome["omero"]["channels"] = ome["omero"]["channels"][index : index + 1]
        if self.axes[axis].get("type") == "time":
            ome.get("omero", {}).get("rdefs", {}).pop("defaultT", None)
        for level in self.levels:
            shift = np.eye(len(level.shape))[axis] * index * level.scale * (self.axes[axis].get("type") == "time")
            translation = (
                shift + (0 if level.translation is None else level.translation) if shift.any() else level.translation
            )
            levels.append(
                level._replace(shape=(*level.shape[:axis], 1, *level.shape[axis + 1 :]), translation=translation)
            )
        return replace(self, ome=ome, levels=levels)

    def moved(self, shape: tuple[int, ...], stretch: NDArray[Any], shift: NDArray[Any]) -> "StoreHeader":
        """The same pyramid for another grid, whose spacing and origin differ by these from those of `place`."""
        first, levels = self.levels[0], []
        if shape == first.shape and (stretch == 1).all() and not shift.any():
            return self
        start = np.zeros(len(shape)) if first.translation is None else first.translation
        for level in self.levels:
            offset = (0 if level.translation is None else level.translation) - start
            sizes = np.maximum(np.array(shape) // factors_between(first.shape, level.shape), 1).astype(int)
            translation = start + shift / self._outer()[0] + offset * stretch
            levels.append(
                level._replace(shape=tuple(sizes.tolist()), scale=level.scale * stretch, translation=translation)
            )
        return replace(self, levels=levels)


def factors_between(finer: tuple[int, ...], coarser: tuple[int, ...]) -> NDArray[Any]:
    """How many pixels of one level make one of another. It is a whole number if rounding the size explains the rest."""
    ratios = np.divide(finer, coarser)
    whole = np.maximum(np.round(ratios), 1)
    for factors in (whole, 2 ** np.round(np.log2(whole))):  # A power of two wins where both fit.
        ratios = np.where(abs(finer / factors - coarser) < 1, factors, ratios)
    return ratios


def new_header(image: Image) -> StoreHeader:
    """For an image from another format, whose axes are in the specification's order. Levels halve the finest axes."""
    grid, count = image.grid, image.grid.dimension
    names = {size: name for name, size in MILLIMETRES.items()}
    grid = grid if grid.unit in names else grid.in_unit(1)
    space = {"type": "space"} | ({"unit": names[grid.unit]} if image.is_calibrated else {})
    kinds = {"t": {"type": "time", "unit": "second"}, "c": {"type": "channel"}}
    axes = [{"name": letter} | kinds.get(letter, space) for letter in image.axes]

    series = [image.interval if letter == "t" else 1.0 for letter in image.series_axes]
    shape, scale = np.array(image.pixels.shape), np.array([*series, *grid.spacing[:count][::-1]], float)
    origin = np.array([0.0] * len(series) + list(grid.origin[:count][::-1]))
    storage = {"chunks": (1,) * len(series) + ((128,) * 3 if count == 3 else (1024,) * 2)}
    levels = [Level("0", tuple(shape.tolist()), scale, origin if origin.any() else None, storage)]
    while max(shape[-count:]) > _SMALLEST_LEVEL:
        can_halve = (np.arange(len(shape)) >= len(series)) & (shape > 1)
        factors = 1 + (can_halve & (scale < 1.5 * scale[can_halve].min()))
        shape, origin, scale = shape // factors, origin + (factors - 1) * scale / 2, scale * factors
        levels.append(Level(str(len(levels)), tuple(shape.tolist()), scale, origin, storage))
    return StoreHeader({"axes": axes}, {}, {}, levels, 3)
