"""Edges, blobs and vessels."""

from collections.abc import Iterable, Sequence

from .._options import Options, Sigma, Unpack
from ._apply import Image, apply

__all__ = ["gradient_magnitude", "laplacian", "vesselness"]


def gradient_magnitude(image: Image, sigma: Sigma | None = None, **options: Unpack[Options]) -> Image:
    """The strength of edges: GradientMagnitudeImageFilter. Integers give `float32`.

    sigma: Chooses GradientMagnitudeRecursiveGaussianImageFilter. In the units of the spacing, or as in "1.5mm".
    """
    return apply("gradient_magnitude", image, options=options, **({} if sigma is None else {"sigma": sigma}))


def laplacian(image: Image, sigma: Sigma = 1, **options: Unpack[Options]) -> Image:
    """The Laplacian of a Gaussian: LaplacianRecursiveGaussianImageFilter. Integers give `float32`.

    sigma: In the units of the spacing, or as in "2px" or "1.5mm".
    """
    return apply("laplacian", image, **locals())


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
    return apply("vesselness", image, options=options, scales=listed, dark=dark, alpha=alpha, beta=beta, gamma=gamma)
