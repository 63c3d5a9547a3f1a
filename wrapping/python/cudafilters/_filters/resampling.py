"""Changes of the grid."""

import typing
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from .._images.dispatch import to_grid, to_transform
from .._options import Options, Radius, ResampleOptions, Sigma, Unpack
from .._recipe.trace import TracedImage
from ._apply import Image, apply

__all__ = ["crop", "resample"]

Interpolation = Literal[
    "nearest",
    "linear",
    "bspline",
    "lanczos",
    "hamming",
    "cosine",
    "welch",
    "blackman",
    "gaussian",
    "label",
    "label-gaussian",
]


def crop(
    image: Image, region: Sequence[int] | None = None, *, mask: Any = None, pad: Radius = 0, **options: Unpack[Options]
) -> Image:
    """Cuts out a region, which keeps its place in space.

    region: The first pixel's index and then the size, each in the image's own order of axes. Four numbers keep all
        slices of a volume.
    mask: Instead, an array or image on the same grid. The box around the pixels where it is not zero stays.
    pad: Keep so much more on each side, as far as the image goes; in pixels, or as in "10mm".
    """
    if (region is None) == (mask is None):
        raise TypeError("crop takes either a region or a mask")
    if isinstance(mask, TracedImage):
        raise TypeError("crop needs the pixels of its mask at once, so that cannot be made inside the same chain")
    return apply("crop", image, *([] if mask is None else [mask]), options=options, region=region, pad=pad)


def resample(
    image: Image,
    spacing: Sigma | None = None,
    *,
    like: Any = None,
    straighten: bool = False,
    labels: bool = False,
    interpolation: Interpolation | None = None,
    outside: float | None = None,
    extrapolate: bool = False,
    affine: Any = None,
    transform: Any = None,
    **options: Unpack[ResampleOptions],
) -> Image:
    """Moves the image to another grid: ResampleImageFilter. An array's own spacing is the option `input_spacing`.

    spacing: Of the result, for all axes or for each; or as in "0.5mm" or "2px". The first pixel stays where it is.
    like: Instead, an image whose grid the result takes.
    straighten: Give a sheared grid right angles, as after a tilted gantry.
    labels: The pixels are labels, so take the nearest. An image that looks like labels needs this or the next.
    interpolation: By default "linear", and "nearest" for labels. "bspline" is cubic, the next five are windowed
        sincs, and "label" takes the label with the greatest linear weight.
    outside: The value of the pixels beyond the input; by default its lowest.
    extrapolate: Instead, give those the value of the input's nearest pixel.
    affine: A matrix that takes the result's points to the input's, with the shift as its last column.
    transform: Instead, a transform of SimpleITK or `itk`, an image of displacements, or the name of a file with
        either; or a list of those, in the order in which a point passes them. It has ITK's coordinates, with x first.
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
        extrapolate=extrapolate,
        affine=None if affine is None else _to_rows(affine),
        transform=None if transform is None else to_transform(transform),
    )


def _to_rows(affine: Any) -> list[list[float]]:
    matrix = np.array(affine, np.float64)
    if matrix.shape in ((3, 3), (4, 4)) and matrix[-1].tolist() == [0] * (len(matrix) - 1) + [1]:
        matrix = matrix[:-1]
    if matrix.shape not in ((2, 3), (3, 4)):
        raise ValueError(f"affine of shape {matrix.shape}: expected a row for each axis, which ends with its shift")
    return [row.tolist() for row in matrix]
