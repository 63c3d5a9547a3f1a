"""The package's own kind of image, which `read` returns."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ._arrays import on_host
from ._recipe.grid import Grid

# The usual units of length, by their millimetres.
UNITS = {1e-9: "pm", 1e-7: "angstrom", 1e-6: "nm", 1e-3: "um", 1.0: "mm", 10.0: "cm", 1e3: "m", 25.4: "inch"}


@dataclass(frozen=True, eq=False, repr=False)
class Image:
    """Pixels with the geometry and the header of their file. The filters keep both, and `write` saves them.

    pixels: A NumPy array, or for a Zarr store a Dask array. `numpy.asarray(image)` gives the former in either case.
    axes: A letter for each axis of the pixels: t for time, c for channels and q for any other series; then z, y and x;
        and last s for the colours or components of a pixel.
    """

    pixels: Any
    axes: str
    grid: Grid = field(kw_only=True)
    is_calibrated: bool = field(default=True, kw_only=True)
    is_in_patient_space: bool = field(default=False, kw_only=True)
    holds_labels: bool = field(default=False, kw_only=True)
    padding: tuple[float, float] | None = field(default=None, kw_only=True)

    # The seconds between two time points.
    interval: float = field(default=1, kw_only=True)

    # A native Header or a StoreHeader, which follows crops and new spacings.
    header: Any = field(default=None, kw_only=True)

    @property
    def spacing(self) -> tuple[float, ...]:
        """Along x, y and z, in the image's unit."""
        return tuple(self.grid.spacing[: self.grid.dimension])

    @property
    def origin(self) -> tuple[float, ...]:
        """The place of the first pixel. A medical image has ITK's coordinates, to the patient's left, back and head."""
        return tuple(self.grid.origin[: self.grid.dimension])

    @property
    def unit(self) -> str | None:
        """Such as "mm" or "um", or None if the file does not say how large its pixels are."""
        return UNITS.get(self.grid.unit, f"{self.grid.unit:g} mm") if self.is_calibrated else None

    @property
    def series_axes(self) -> str:
        """The axes before those of space."""
        return self.axes.rstrip("zyxs")

    def with_pixels(self, pixels: Any) -> "Image":
        """The same geometry and header with other pixels, which have the same shape and any type."""
        if tuple(pixels.shape) != self.pixels.shape:
            raise ValueError(f"pixels of shape {tuple(pixels.shape)}: the image has shape {self.pixels.shape}")
        return replace(self, pixels=pixels, holds_labels=self.holds_labels and np.dtype(pixels.dtype).kind != "f")

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return (np.array if copy else np.asarray)(on_host(self.pixels), dtype)

    def __repr__(self) -> str:
        spacing = f", spacing {self.spacing} {self.unit}" if self.is_calibrated else ""
        return f"<cudafilters.Image of {self.pixels.dtype}, {self.axes} {self.pixels.shape}{spacing}>"
