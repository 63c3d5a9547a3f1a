"""Changes of the grid."""

import typing
from typing import Any, Literal

import numpy as np

from .._images.dispatch import to_grid
from .._options import Options, ResampleOptions, Sigma, Unpack
from ._apply import Image, apply

__all__ = ["resample"]


def resample(
    image: Image,
    spacing: Sigma | None = None,
    *,
    like: Any = None,
    straighten: bool = False,
    labels: bool = False,
    interpolation: Literal["nearest", "linear", "bspline"] | None = None,
    outside: float | None = None,
    affine: Any = None,
    **options: Unpack[ResampleOptions],
) -> Image:
    """Moves the image to another grid: ResampleImageFilter. An array's own spacing is the option `input_spacing`.

    spacing: Of the result, for all axes or for each; or as in "0.5mm" or "2px". The first pixel stays where it is.
    like: Instead, an image whose grid the result takes.
    straighten: Give a sheared grid right angles, as after a tilted gantry.
    labels: The pixels are labels, so take the nearest. An image that looks like labels needs this or the next.
    interpolation: By default "linear", and "nearest" for labels. "bspline" is cubic.
    outside: The value of the pixels beyond the input; by default its lowest.
    affine: A matrix that takes the result's points to the input's, with the shift as its last column.
    """
    common: dict[str, Any] = dict(options)
    if (input_spacing := common.pop("input_spacing", None)) is not None:
        common["spacing"] = input_spacing
    return apply(
        "resample",
        image,
        options=typing.cast(Options, common),
        spacing=spacing,
        like=None if like is None else to_grid(like),
        straighten=straighten,
        labels=labels,
        interpolation=interpolation,
        outside=outside,
        affine=None if affine is None else _to_rows(affine),
    )


def _to_rows(affine: Any) -> list[list[float]]:
    matrix = np.array(affine, np.float64)
    if matrix.shape in ((3, 3), (4, 4)) and matrix[-1].tolist() == [0] * (len(matrix) - 1) + [1]:
        matrix = matrix[:-1]
    if matrix.shape not in ((2, 3), (3, 4)):
        raise ValueError(f"affine of shape {matrix.shape}: expected a row for each axis, which ends with its shift")
    return [row.tolist() for row in matrix]
