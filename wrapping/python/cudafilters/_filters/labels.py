"""The objects of masks and label maps."""

from .._options import Options, Unpack
from ._apply import Image, apply

__all__ = ["components", "contour", "distance", "islands", "margin", "relabel"]


def distance(image: Image, *, squared: bool = False, **options: Unpack[Options]) -> Image:
    """The distance to the outline of the nonzero pixels, negative inside: SignedMaurerDistanceMapImageFilter.

    squared: Give the square of the distance, with its sign.
    """
    return apply("distance", image, **locals())


def margin(image: Image, distance: float | str, *, labels: bool = False, **options: Unpack[Options]) -> Image:
    """Grows or shrinks the nonzero pixels by a true distance, and gives a mask of 0 and 1.

    distance: In the units of the spacing, or as in "5mm" or "3px". A negative one shrinks.
    labels: Treat every label of a label map by itself, and keep their values.
    """
    return apply("margin", image, options=options, distance=[distance], labels=labels)


def components(image: Image, *, fully_connected: bool = False, **options: Unpack[Options]) -> Image:
    """Numbers the objects of nonzero pixels, as `uint32`: ConnectedComponentImageFilter.

    fully_connected: Pixels that share only an edge or a corner touch too.
    """
    return apply("components", image, **locals())


def relabel(image: Image, min_size: int | str = 0, **options: Unpack[Options]) -> Image:
    """Numbers the labels from the largest down: RelabelComponentImageFilter.

    min_size: Remove smaller labels; in pixels, or as in "50um2", "20mm3" or "0.5ml".
    """
    return apply("relabel", image, **locals())


def islands(
    image: Image,
    *,
    keep_largest: int | None = None,
    min_size: int | str = 0,
    fully_connected: bool = False,
    labels: bool = False,
    **options: Unpack[Options],
) -> Image:
    """Removes small objects, or keeps the largest. Their pixels keep their values.

    keep_largest: Keep only so many objects.
    min_size: Remove smaller objects; in pixels, or as in "50um2", "20mm3" or "0.5ml".
    fully_connected: Pixels that share only an edge or a corner touch too.
    labels: Treat every label of a label map by itself.
    """
    return apply("islands", image, **locals())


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
    return apply("contour", image, **locals())
