"""An image of any kind as plain volumes, for the functions that are no filters of a chain."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from .._arrays import WIDER_TYPES, dense_on_host, is_array, is_dask_array, name_of, zero_where_masked
from .._recipe.grid import Grid, pad_to_three
from . import files, nibabel
from .dispatch import library_of


class Volumes(NamedTuple):
    """The axes of `pixels` are one that counts volumes, those of space, and perhaps channels. It may be Dask's."""

    pixels: Any
    grid: Grid
    unit: str
    # Whether its origin and direction mean anything.
    has_place: bool

    @staticmethod
    def of(image: Any, spacing: float | Sequence[float] | None, beside: Any = None) -> "Volumes":
        """An array beside an image of nibabel has that image's order of axes."""
        if library := library_of(image):
            grid, pixels = library.grid_of(image), library.view_pixels(image)
            is_ours = library is files
            has_channels = (
                image.axes.endswith("s")
                if is_ours
                else library is not nibabel and pixels.ndim > len(image.GetSpacing())
            )
            shape = pixels.shape[-grid.dimension - has_channels :]
            return Volumes(
                pixels.reshape(-1, *shape),
                grid,
                image.unit or "px" if is_ours else "mm",
                not is_ours or image.is_in_patient_space,
            )
        if not is_array(image) or image.ndim not in (2, 3) or 0 in image.shape:
            raise TypeError(
                f"expected an image, or an array with two or three axes, not {type(image).__name__} {np.shape(image)}"
            )
        image = image.T if nibabel.matches(beside) else image
        steps = np.broadcast_to(np.array(1 if spacing is None else spacing, float), image.ndim)[::-1]
        if not (np.isfinite(steps) & (steps > 0)).all():
            raise ValueError(f"spacing {spacing}: expected positive lengths")
        grid = Grid(image.ndim, end=pad_to_three(image.shape[::-1], 1), spacing=pad_to_three(steps.tolist(), 1.0))
        return Volumes(zero_where_masked(image)[None], grid, "px" if spacing is None else "mm", False)

    @property
    def is_in_chunks(self) -> bool:
        return is_dask_array(self.pixels) and self.pixels.npartitions > 1

    def check_lies_on(self, other: "Volumes") -> None:
        if self.grid.size != other.grid.size:
            sizes = (each.grid.size[: each.grid.dimension] for each in (self, other))
            raise ValueError("the images have {} and {} pixels along x, y, z; resample one first".format(*sizes))
        if self.has_place and other.has_place and not self.grid.lies_on(other.grid):
            raise ValueError("the images differ in origin, spacing or direction; resample one with like=")

    def on_host(self, grid: Grid | None = None) -> list[tuple[Any, Grid]]:
        """As the native module takes them."""
        pixels = np.asarray(self.pixels) if is_dask_array(self.pixels) else self.pixels
        pixels = dense_on_host(pixels != 0 if name_of(pixels.dtype) == "bool" else pixels)
        pixels = pixels.astype(WIDER_TYPES.get(pixels.dtype.name, pixels.dtype), copy=False)
        return [(volume, grid or self.grid) for volume in pixels]
