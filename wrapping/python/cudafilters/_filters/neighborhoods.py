"""Statistics of the pixels in a window."""

from typing import Any

from .._options import Options, Radius, Shape, Unpack
from ._apply import Image, apply

__all__ = ["box_mean", "mean", "median", "noise", "rank"]


def median(
    image: Image,
    radius: Radius = 1,
    *,
    binary: float | None = None,
    background: float = 0,
    labels: bool = False,
    **options: Unpack[Options],
) -> Image:
    """The median of a box: MedianImageFilter.

    radius: In pixels, for all axes or for each; or a length such as "3mm".
    binary: Chooses the binary filter, with this foreground.
    background: What replaces lost foreground in the binary filter.
    labels: Treat every label of a label map by itself.
    """
    return apply("median", image, **locals())


def rank(
    image: Image,
    radius: Radius = 1,
    *,
    rank: float = 0.5,
    shape: Shape = "box",
    kernel: Any = None,
    **options: Unpack[Options],
) -> Image:
    """Any quantile of a window: RankImageFilter.

    radius: In pixels, for all axes or for each; or a length such as "3mm".
    rank: 0 is the minimum, 1 the maximum.
    shape: The window.
    kernel: An array or image whose nonzero pixels are the element, or ITK's, in place of `radius` and `shape`.
    """
    return apply("rank", image, **locals())


def mean(image: Image, radius: Radius = 1, **options: Unpack[Options]) -> Image:
    """The mean of a box: MeanImageFilter.

    radius: In pixels, for all axes or for each; or a length such as "3mm".
    """
    return apply("mean", image, **locals())


def box_mean(image: Image, radius: Radius = 1, **options: Unpack[Options]) -> Image:
    """The mean of a box that shrinks at the edge: BoxMeanImageFilter.

    radius: In pixels, for all axes or for each; or a length such as "3mm".
    """
    return apply("box_mean", image, **locals())


def noise(image: Image, radius: Radius = 1, **options: Unpack[Options]) -> Image:
    """The standard deviation of a box: NoiseImageFilter. Integers give real numbers.

    radius: In pixels, for all axes or for each; or a length such as "3mm".
    """
    return apply("noise", image, **locals())
