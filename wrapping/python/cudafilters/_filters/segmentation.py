"""From grey values to masks and labels."""

import numbers
from collections.abc import Sequence
from typing import Any

from .._options import Options, Unpack
from ._apply import Image, apply

__all__ = ["otsu", "region_grow", "split", "watershed"]


def otsu(image: Image, bins: int = 256, *, mask: Any = None, **options: Unpack[Options]) -> Image:
    """Gives `uint8` 1 above the threshold that best splits the histogram: OtsuThresholdImageFilter.

    For an image of one channel on the host, `last_run().measures["threshold"]` then holds that threshold.

    bins: Of the histogram.
    mask: An array or image on the same grid. Only the pixels where it is not zero count, and the others give 0.
    """
    return apply("otsu", image, *([] if mask is None else [mask]), options=options, bins=bins)


def region_grow(
    image: Image,
    seed: Sequence[int] | Sequence[Sequence[int]],
    lower: float | None = None,
    upper: float | None = None,
    *,
    fully_connected: bool = False,
    **options: Unpack[Options],
) -> Image:
    """Gives `uint8` 1 on the pixels in a range that are connected to a seed: ConnectedThresholdImageFilter.

    seed: A pixel's index in the image's own order of axes, or a list of such.
    lower: The lowest value of the range; by default there is none.
    upper: The highest.
    fully_connected: Pixels that share only an edge or a corner touch too.
    """
    given: list[Any] = list(seed)
    if not given:
        raise ValueError("seed: expected at least one")
    seeds = tuple(map(tuple, [given] if isinstance(given[0], numbers.Number) else given))
    return apply(
        "region_grow", image, options=options, seed=seeds, lower=lower, upper=upper, fully_connected=fully_connected
    )


def watershed(
    image: Image,
    markers: Any = None,
    *,
    level: float = 0,
    lines: bool = True,
    fully_connected: bool = False,
    **options: Unpack[Options],
) -> Image:
    """Numbers the basins that fill from the minima, as `uint32`: MorphologicalWatershedImageFilter.

    markers: An array or image of labels on the same grid, to flood from instead. The result has its type.
    level: Minima no deeper than this get no basin of their own.
    lines: Leave lines of 0 between the basins.
    fully_connected: Pixels that share only an edge or a corner touch too.
    """
    common = {"level": level or None, "lines": lines, "fully_connected": fully_connected}
    if markers is None:
        return apply("watershed", image, options=options, **common)
    return apply("watershed", image, markers, options=options, markers=True, **common)


def split(image: Image, height: float = 0.5, **options: Unpack[Options]) -> Image:
    """Numbers the objects of nonzero pixels as `uint32`, and splits those that touch where they narrow.

    height: In the units of the spacing. The radius of a neck must be this much less than that of both sides.
    """
    return apply("split", image, **locals())
