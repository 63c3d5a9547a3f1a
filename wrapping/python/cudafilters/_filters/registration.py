"""Deformable registration."""

import numbers
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from .. import _image, _native
from .._arrays import dense_on_host, is_on_device
from .._images.dispatch import library_of
from .._images.volumes import Volumes
from .._options import Sigma
from .._recipe.grid import Grid
from .._runtime import RunReport, set_last_run
from .resampling import resample

__all__ = ["register"]


def register(
    fixed: Any,
    moving: Any,
    *,
    method: Literal["diffeomorphic", "fast-symmetric", "symmetric", "classic"] = "diffeomorphic",
    levels: int = 3,
    iterations: int | Sequence[int] = 30,
    sigma: Sigma = "1.5px",
    return_field: bool = False,
    spacing: float | Sequence[float] | None = None,
    device: Literal["auto", "gpu", "cpu"] | None = None,
) -> Any:
    """Deforms `moving` to match `fixed` with a pyramid of ITK's demons, and returns it on the grid of `fixed`.

    The two have the same contrast, and are roughly aligned. `last_run().measures["metric"]` then holds the last mean
    squared difference.

    method: Which of ITK's demons.
    levels: Of the pyramid; each has half the pixels of the next along an axis.
    iterations: For all levels, or for each from the coarsest on.
    sigma: Smooths the field after each iteration; more gives a stiffer one. As in "1.5px" or "2mm".
    return_field: Also return the displacements, as an `Image` for `resample`'s transform or for `write`.
    spacing: For arrays, the size of a pixel along each axis.
    device: "auto", "gpu" or "cpu".
    """
    are_arrays = not library_of(moving)
    if are_arrays == bool(library_of(fixed)) or not (are_arrays or spacing is None):
        raise TypeError("register takes two images, or two arrays and their spacing")
    target, source = Volumes.of(fixed, spacing), Volumes.of(moving, spacing)
    if target.is_in_chunks or source.is_in_chunks or len(target.pixels) * len(source.pixels) > 1:
        raise ValueError("register takes one whole volume on each side, and no series or chunks")
    grid: Grid = target.grid.in_unit(source.grid.unit)
    sigmas = [sigma] if isinstance(sigma, str | numbers.Real) else list(sigma)[:: -1 if are_arrays else 1]  # type: ignore[arg-type]
    arguments = {"method": method, "levels": levels, "iterations": np.ravel(iterations).tolist(), "sigma": sigmas}
    mode = None if device is None else _native.parse_device_mode(device)
    (first,), (second,) = target.on_host(grid), source.on_host()
    report, pixels, metrics = _native.register(first, second, arguments, grid.unit, mode)

    count = grid.dimension
    displacements = pixels.view(np.float64).reshape(*grid.size[:count][::-1], count)
    field = _image.Image(
        displacements,
        "zyx"[-count:] + "s",
        grid=grid.from_zero(),
        is_calibrated=source.unit != "px",
        is_in_patient_space=target.has_place,
    )
    options: dict[str, Any] = {"input_spacing": spacing} if are_arrays else {}
    moving = dense_on_host(moving) if is_on_device(moving) else moving
    result = resample(moving, like=field, transform=field, interpolation="linear", device=device, **options)
    set_last_run(RunReport(*report), [("metric", each[-1]) for each in metrics if each][-1:])
    return (result, field) if return_field else result
