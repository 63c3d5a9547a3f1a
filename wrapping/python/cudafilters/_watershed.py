"""The functions around the watershed, with the options of their commands. A test compares them with the table."""

from typing import Any

from ._calls import Image, apply
from ._steps import Options, Unpack


def regional_maxima(
    image: Image, *, fully_connected: bool = False, valued: bool = False, **options: Unpack[Options]
) -> Image:
    """Gives `uint8` 1 on the plateaus that have no higher neighbour: RegionalMaximaImageFilter.

    fully_connected: Pixels that share only an edge or a corner touch too.
    valued: Keep their values instead, and give all other pixels the type's lowest.
    """
    return apply(image, options, "regional_maxima", fully_connected=fully_connected, valued=valued)


def regional_minima(
    image: Image, *, fully_connected: bool = False, valued: bool = False, **options: Unpack[Options]
) -> Image:
    """Gives `uint8` 1 on the plateaus that have no lower neighbour: RegionalMinimaImageFilter.

    fully_connected: Pixels that share only an edge or a corner touch too.
    valued: Keep their values instead, and give all other pixels the type's highest.
    """
    return apply(image, options, "regional_minima", fully_connected=fully_connected, valued=valued)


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
        return apply(image, options, "watershed", **common)
    return apply(image, options, "watershed", markers, markers=True, **common)


def split(image: Image, height: float = 0.5, **options: Unpack[Options]) -> Image:
    """Numbers the objects of nonzero pixels as `uint32`, and splits those that touch where they narrow.

    height: In the units of the spacing. The radius of a neck must be this much less than that of both sides.
    """
    return apply(image, options, "split", height=height)
