"""The functions for masks and labels, with the options of their commands. A test compares them with the table."""

import numbers
from collections.abc import Sequence
from typing import Any, Literal

from ._calls import Image, apply
from ._steps import Options, Unpack


def otsu(image: Image, bins: int = 256, *, mask: Any = None, **options: Unpack[Options]) -> Image:
    """Gives `uint8` 1 above the threshold that best splits the histogram: OtsuThresholdImageFilter.

    For an image of one channel on the host, `last_run().measures["threshold"]` then holds that threshold.

    bins: Of the histogram.
    mask: An array or image on the same grid. Only the pixels where it is not zero count, and the others give 0.
    """
    return apply(image, options, "otsu", *([] if mask is None else [mask]), bins=bins)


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
    return apply(image, options, "region_grow", seed=seeds, lower=lower, upper=upper, fully_connected=fully_connected)


def distance(image: Image, *, squared: bool = False, **options: Unpack[Options]) -> Image:
    """The distance to the outline of the nonzero pixels, negative inside: SignedMaurerDistanceMapImageFilter.

    squared: Give the square of the distance, with its sign.
    """
    return apply(image, options, "distance", squared=squared)


def margin(image: Image, distance: float | str, *, labels: bool = False, **options: Unpack[Options]) -> Image:
    """Grows or shrinks the nonzero pixels by a true distance, and gives a mask of 0 and 1.

    distance: In the units of the spacing, or as in "5mm" or "3px". A negative one shrinks.
    labels: Treat every label of a label map by itself, and keep their values.
    """
    return apply(image, options, "margin", distance=[distance], labels=labels)


def components(image: Image, *, fully_connected: bool = False, **options: Unpack[Options]) -> Image:
    """Numbers the objects of nonzero pixels, as `uint32`: ConnectedComponentImageFilter.

    fully_connected: Pixels that share only an edge or a corner touch too.
    """
    return apply(image, options, "components", fully_connected=fully_connected)


def relabel(image: Image, min_size: int = 0, **options: Unpack[Options]) -> Image:
    """Numbers the labels from the largest down: RelabelComponentImageFilter.

    min_size: Remove labels of fewer pixels.
    """
    return apply(image, options, "relabel", min_size=min_size)


def islands(
    image: Image,
    *,
    keep_largest: int | None = None,
    min_size: int = 0,
    fully_connected: bool = False,
    labels: bool = False,
    **options: Unpack[Options],
) -> Image:
    """Removes small objects, or keeps the largest. Their pixels keep their values.

    keep_largest: Keep only so many objects.
    min_size: Remove objects of fewer pixels.
    fully_connected: Pixels that share only an edge or a corner touch too.
    labels: Treat every label of a label map by itself.
    """
    return apply(
        image,
        options,
        "islands",
        keep_largest=keep_largest,
        min_size=min_size,
        fully_connected=fully_connected,
        labels=labels,
    )


def contour(
    image: Image,
    *,
    fully_connected: bool = False,
    binary: float | None = None,
    background: float = 0,
    **options: Unpack[Options],
) -> Image:
    """Keeps the pixels that touch another label: LabelContourImageFilter.

    fully_connected: Pixels that share only an edge or a corner touch too.
    binary: Chooses the binary filter, with this foreground.
    background: What replaces lost foreground in the binary filter.
    """
    return apply(image, options, "contour", fully_connected=fully_connected, binary=binary, background=background)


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
    return apply(image, options, "fill_holes", fully_connected=fully_connected, binary=binary, labels=labels)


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
    return apply(
        image,
        options,
        "reconstruct",
        marker,
        by=by,
        fully_connected=fully_connected,
        binary=binary,
        background=background,
    )


def h_maxima(image: Image, height: float = 2, *, fully_connected: bool = False, **options: Unpack[Options]) -> Image:
    """Lowers every peak by a height, which levels the smaller ones: HMaximaImageFilter.

    height: In the pixels' own unit.
    fully_connected: Pixels that share only an edge or a corner touch too.
    """
    return apply(image, options, "h_maxima", height=height, fully_connected=fully_connected)


def h_minima(image: Image, height: float = 2, *, fully_connected: bool = False, **options: Unpack[Options]) -> Image:
    """Raises every pit by a height, which levels the smaller ones: HMinimaImageFilter.

    height: In the pixels' own unit.
    fully_connected: Pixels that share only an edge or a corner touch too.
    """
    return apply(image, options, "h_minima", height=height, fully_connected=fully_connected)
