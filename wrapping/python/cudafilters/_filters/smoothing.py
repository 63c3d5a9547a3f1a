"""Convolution, and smoothing with and without regard to edges."""

from typing import Any, Literal

from .._options import Boundary, Options, Sigma, Unpack
from ._apply import Image, apply

__all__ = [
    "bilateral",
    "convolve",
    "correlate",
    "curvature_flow",
    "diffuse",
    "gaussian",
    "recursive_gaussian",
    "unsharp",
]


def gaussian(
    image: Image,
    sigma: Sigma = 1,
    *,
    fwhm: Sigma | None = None,
    boundary: Boundary | None = None,
    maximum_kernel_width: int | None = None,
    **options: Unpack[Options],
) -> Image:
    """Blurs with a discrete Gaussian: DiscreteGaussianImageFilter.

    sigma: In the units of the spacing, for all axes or for each; or as in "2px" or "1.5mm".
    fwhm: The full width at half maximum, in place of the sigma.
    boundary: What lies beyond the edge: "zero-flux", "periodic" or a pixel value.
    maximum_kernel_width: Cut the kernel off this far from its middle; ITK's default is 32.
    """
    return apply("gaussian", image, **locals())


def recursive_gaussian(
    image: Image,
    sigma: Sigma = 1,
    *,
    fwhm: Sigma | None = None,
    axis: int | None = None,
    order: Literal[0, 1, 2] = 0,
    **options: Unpack[Options],
) -> Image:
    """Blurs or differentiates, as fast at any sigma: SmoothingRecursiveGaussianImageFilter.

    sigma: In the units of the spacing, for all axes or for each; or as in "2px" or "1.5mm".
    fwhm: The full width at half maximum, in place of the sigma.
    axis: Filter along this axis alone, as RecursiveGaussianImageFilter does. Channels do not count.
    order: Of the derivative along that axis. Integers then give real numbers.
    """
    if order not in (0, 1, 2) or (order != 0 and axis is None):
        raise ValueError(f"order {order}: expected 0, or with an axis 1 or 2")
    return apply("recursive_gaussian", image, **locals())


def convolve(
    image: Image,
    kernel: Any,
    *,
    normalize: bool = False,
    valid: bool = False,
    boundary: Boundary | None = None,
    **options: Unpack[Options],
) -> Image:
    """Convolves with a kernel: ConvolutionImageFilter.

    kernel: An array or image of weights.
    normalize: Divide the kernel by its sum.
    valid: Keep only the pixels whose kernel lies inside the image.
    boundary: What lies beyond the edge: "zero-flux", "periodic" or a pixel value.
    """
    return apply("convolve", image, **locals())


def correlate(image: Image, kernel: Any, *, boundary: Boundary | None = None, **options: Unpack[Options]) -> Image:
    """Convolves without flipping the kernel: NeighborhoodOperatorImageFilter.

    kernel: An array or image of weights, odd in size.
    boundary: What lies beyond the edge: "zero-flux", "periodic" or a pixel value.
    """
    return apply("correlate", image, **locals())


def unsharp(
    image: Image, sigma: Sigma = 1, *, amount: float = 0.5, threshold: float = 0, **options: Unpack[Options]
) -> Image:
    """Sharpens, by adding what a blur removes: UnsharpMaskImageFilter. Integers saturate.

    sigma: In the units of the spacing, for all axes or for each; or as in "2px" or "1.5mm".
    amount: The share of the detail that is added.
    threshold: Detail below this stays as it is.
    """
    return apply("unsharp", image, **locals())


def bilateral(image: Image, sigma: Sigma = 1, range_sigma: float = 50, **options: Unpack[Options]) -> Image:
    """Blurs among pixels of similar values: BilateralImageFilter.

    sigma: In the units of the spacing, for all axes or for each; or as in "2px" or "1.5mm".
    range_sigma: Pixels whose values differ by much more than this do not mix.
    """
    return apply("bilateral", image, **locals())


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
    return apply("diffuse", image, **locals())


def curvature_flow(
    image: Image, iterations: int = 5, *, time_step: float | None = None, **options: Unpack[Options]
) -> Image:
    """Smooths along edges: CurvatureFlowImageFilter. Integers give `float32`.

    iterations: More of them smooth more.
    time_step: Of one iteration; by default 0.05, or less if the spacing needs that.
    """
    return apply("curvature_flow", image, **locals())
