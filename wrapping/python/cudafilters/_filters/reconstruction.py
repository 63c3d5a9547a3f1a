"""Morphological reconstruction, and the filters that are built on it."""

from typing import Any, Literal

from .._options import Options, Unpack
from ._apply import Image, apply

__all__ = ["fill_holes", "h_maxima", "h_minima", "reconstruct", "regional_maxima", "regional_minima"]


def fill_holes(
    image: Image,
    *,
    fully_connected: bool = False,
    binary: float | None = None,
    labels: bool = False,
    **options: Unpack[Options],
) -> Image:
    """Fills dark regions that do not reach the image's edge: GrayscaleFillholeImageFilter.

    fully_connected: A hole also leaks where pixels share only an edge or a corner.
    binary: Chooses the binary filter, with this foreground.
    labels: Treat every label of a label map by itself.
    """
    return apply("fill_holes", image, **locals())


def reconstruct(
    image: Image,
    marker: Any,
    *,
    by: Literal["dilation", "erosion"] = "dilation",
    fully_connected: bool = False,
    binary: float | None = None,
    background: float = 0,
    **options: Unpack[Options],
) -> Image:
    """Grows a marker as far as the image allows: ReconstructionByDilationImageFilter.

    marker: An array or image on the same grid; nowhere above the image, or for an erosion below.
    by: Whether the marker rises to the image or sinks to it.
    fully_connected: Pixels that share only an edge or a corner touch too.
    binary: Chooses the binary filter, which keeps the objects of this value that the marker touches.
    background: What replaces lost foreground in the binary filter.
    """
    if marker is None:
        raise TypeError("this filter needs a marker")
    values = {"binary": binary, "background": background}
    return apply("reconstruct", image, marker, options=options, by=by, fully_connected=fully_connected, **values)


def h_maxima(image: Image, height: float = 2, *, fully_connected: bool = False, **options: Unpack[Options]) -> Image:
    """Lowers every peak by a height, which levels the smaller ones: HMaximaImageFilter.

    height: In the pixels' own unit.
    fully_connected: Pixels that share only an edge or a corner touch too.
    """
    return apply("h_maxima", image, **locals())


def h_minima(image: Image, height: float = 2, *, fully_connected: bool = False, **options: Unpack[Options]) -> Image:
    """Raises every pit by a height, which levels the smaller ones: HMinimaImageFilter.

    height: In the pixels' own unit.
    fully_connected: Pixels that share only an edge or a corner touch too.
    """
    return apply("h_minima", image, **locals())


def regional_maxima(
    image: Image, *, fully_connected: bool = False, valued: bool = False, **options: Unpack[Options]
) -> Image:
    """Gives `uint8` 1 on the plateaus that have no higher neighbour: RegionalMaximaImageFilter.

    fully_connected: Pixels that share only an edge or a corner touch too.
    valued: Keep their values instead, and give all other pixels the type's lowest.
    """
    return apply("regional_maxima", image, **locals())


def regional_minima(
    image: Image, *, fully_connected: bool = False, valued: bool = False, **options: Unpack[Options]
) -> Image:
    """Gives `uint8` 1 on the plateaus that have no lower neighbour: RegionalMinimaImageFilter.

    fully_connected: Pixels that share only an edge or a corner touch too.
    valued: Keep their values instead, and give all other pixels the type's highest.
    """
    return apply("regional_minima", image, **locals())
