"""The functions for grey images, with the options of their commands. A test compares them with the table."""

import typing
from collections.abc import Iterable, Sequence
from typing import Any, Literal

import numpy as np

from ._calls import Image, apply
from ._dispatch import to_grid
from ._steps import Options, ResampleOptions, Sigma, Unpack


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
        image,
        typing.cast(Options, common),
        "resample",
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


def bilateral(image: Image, sigma: Sigma = 1, range_sigma: float = 50, **options: Unpack[Options]) -> Image:
    """Blurs among pixels of similar values: BilateralImageFilter.

    sigma: In the units of the spacing, for all axes or for each; or as in "2px" or "1.5mm".
    range_sigma: Pixels whose values differ by much more than this do not mix.
    """
    return apply(image, options, "bilateral", sigma=sigma, range_sigma=range_sigma)


def diffuse(
    image: Image,
    iterations: int = 5,
    *,
    method: Literal["gradient", "curvature"] = "gradient",
    conductance: float = 3,
    time_step: float | None = None,
    **options: Unpack[Options],
) -> Image:
    """Smooths within regions, and keeps their edges. Integers give `float32`.

    iterations: More of them smooth more.
    method: GradientAnisotropicDiffusionImageFilter, or CurvatureAnisotropicDiffusionImageFilter for finer detail.
    conductance: Edges weaker than this many times the mean gradient are smoothed.
    time_step: Of one iteration; by default a stable one for the spacing.
    """
    return apply(
        image, options, "diffuse", iterations=iterations, method=method, conductance=conductance, time_step=time_step
    )


def curvature_flow(
    image: Image, iterations: int = 5, *, time_step: float | None = None, **options: Unpack[Options]
) -> Image:
    """Smooths along edges: CurvatureFlowImageFilter. Integers give `float32`.

    iterations: More of them smooth more.
    time_step: Of one iteration; by default 0.05, or less if the spacing needs that.
    """
    return apply(image, options, "curvature_flow", iterations=iterations, time_step=time_step)


def unsharp(
    image: Image, sigma: Sigma = 1, *, amount: float = 0.5, threshold: float = 0, **options: Unpack[Options]
) -> Image:
    """Sharpens, by adding what a blur removes: UnsharpMaskImageFilter. Integers saturate.

    sigma: In the units of the spacing, for all axes or for each; or as in "2px" or "1.5mm".
    amount: The share of the detail that is added.
    threshold: Detail below this stays as it is.
    """
    return apply(image, options, "unsharp", sigma=sigma, amount=amount, threshold=threshold)


def gradient_magnitude(image: Image, sigma: Sigma | None = None, **options: Unpack[Options]) -> Image:
    """The strength of edges: GradientMagnitudeImageFilter. Integers give `float32`.

    sigma: Chooses GradientMagnitudeRecursiveGaussianImageFilter. In the units of the spacing, or as in "1.5mm".
    """
    return apply(image, options, "gradient_magnitude", **({} if sigma is None else {"sigma": sigma}))


def laplacian(image: Image, sigma: Sigma = 1, **options: Unpack[Options]) -> Image:
    """The Laplacian of a Gaussian: LaplacianRecursiveGaussianImageFilter. Integers give `float32`.

    sigma: In the units of the spacing, or as in "2px" or "1.5mm".
    """
    return apply(image, options, "laplacian", sigma=sigma)


def vesselness(
    image: Image,
    scales: float | str | Sequence[float | str] = "1,2,4",
    *,
    dark: bool = False,
    alpha: float = 0.5,
    beta: float = 0.5,
    gamma: float = 5,
    **options: Unpack[Options],
) -> Image:
    """How much each pixel looks like part of a tube, from 0 to 1, by Frangi's measure. Integers give `float32`.

    It is the largest result of HessianToObjectnessMeasureImageFilter on HessianRecursiveGaussianImageFilter's.

    scales: The sigmas to look at, about the vessels' radii. In the units of the spacing, or as in "1.5mm".
    dark: The vessels are darker than what surrounds them.
    alpha: Lower values accept more of what is flat.
    beta: Higher values accept more of what is round.
    gamma: Contrast well below this counts as noise.
    """
    listed = list(scales) if isinstance(scales, Iterable) and not isinstance(scales, str) else str(scales)
    return apply(image, options, "vesselness", scales=listed, dark=dark, alpha=alpha, beta=beta, gamma=gamma)
