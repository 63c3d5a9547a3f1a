"""Morphology with a structuring element."""

from typing import Any

from .._options import Boundary, Options, Radius, Shape, Unpack
from ._apply import Image, apply

# `open` is left out, so that `import *` does not hide the built-in one.
__all__ = [
    "black_top_hat",
    "close",
    "dilate",
    "erode",
    "function_dilate",
    "function_erode",
    "gradient",
    "white_top_hat",
]


def dilate(
    image: Image,
    radius: Radius = 1,
    *,
    shape: Shape = "ball",
    kernel: Any = None,
    binary: float | None = None,
    background: float = 0,
    labels: bool = False,
    **options: Unpack[Options],
) -> Image:
    """Grows bright objects: GrayscaleDilateImageFilter.

    radius: In pixels, for all axes or for each; or a length such as "3mm".
    shape: The structuring element.
    kernel: An array or image whose nonzero pixels are the element, or ITK's, in place of `radius` and `shape`.
    binary: Chooses the binary filter, with this foreground.
    background: What replaces lost foreground in the binary filter.
    labels: Treat every label of a label map by itself.
    """
    return apply("dilate", image, **locals())


def erode(
    image: Image,
    radius: Radius = 1,
    *,
    shape: Shape = "ball",
    kernel: Any = None,
    binary: float | None = None,
    background: float = 0,
    labels: bool = False,
    **options: Unpack[Options],
) -> Image:
    """Shrinks bright objects: GrayscaleErodeImageFilter.

    radius: In pixels, for all axes or for each; or a length such as "3mm".
    shape: The structuring element.
    kernel: An array or image whose nonzero pixels are the element, or ITK's, in place of `radius` and `shape`.
    binary: Chooses the binary filter, with this foreground.
    background: What replaces lost foreground in the binary filter.
    labels: Treat every label of a label map by itself.
    """
    return apply("erode", image, **locals())


def open(
    image: Image,
    radius: Radius = 1,
    *,
    shape: Shape = "ball",
    kernel: Any = None,
    binary: float | None = None,
    background: float = 0,
    safe_border: bool = True,
    labels: bool = False,
    by_reconstruction: bool = False,
    fully_connected: bool = False,
    preserve_intensities: bool = False,
    **options: Unpack[Options],
) -> Image:
    """Removes small bright objects: GrayscaleMorphologicalOpeningImageFilter.

    radius: In pixels, for all axes or for each; or a length such as "3mm".
    shape: The structuring element.
    kernel: An array or image whose nonzero pixels are the element, or ITK's, in place of `radius` and `shape`.
    binary: Chooses the binary filter, with this foreground.
    background: What replaces lost foreground in the binary filter.
    safe_border: Pad the image between the two passes.
    labels: Treat every label of a label map by itself.
    by_reconstruction: Leave the outline of whatever stays as it is.
    fully_connected: In that reconstruction, pixels that share only an edge or a corner touch too.
    preserve_intensities: It also restores the peaks of what stays.
    """
    return apply("open", image, **locals())


def close(
    image: Image,
    radius: Radius = 1,
    *,
    shape: Shape = "ball",
    kernel: Any = None,
    binary: float | None = None,
    safe_border: bool = True,
    labels: bool = False,
    by_reconstruction: bool = False,
    fully_connected: bool = False,
    preserve_intensities: bool = False,
    **options: Unpack[Options],
) -> Image:
    """Fills small dark holes: GrayscaleMorphologicalClosingImageFilter.

    radius: In pixels, for all axes or for each; or a length such as "3mm".
    shape: The structuring element.
    kernel: An array or image whose nonzero pixels are the element, or ITK's, in place of `radius` and `shape`.
    binary: Chooses the binary filter, with this foreground.
    safe_border: Pad the image between the two passes.
    labels: Treat every label of a label map by itself.
    by_reconstruction: Leave the outline of whatever stays as it is.
    fully_connected: In that reconstruction, pixels that share only an edge or a corner touch too.
    preserve_intensities: It also restores the pits of what stays.
    """
    return apply("close", image, **locals())


def white_top_hat(
    image: Image,
    radius: Radius = 1,
    *,
    shape: Shape = "ball",
    kernel: Any = None,
    safe_border: bool = True,
    **options: Unpack[Options],
) -> Image:
    """The image minus its opening: WhiteTopHatImageFilter.

    radius: In pixels, for all axes or for each; or a length such as "3mm".
    shape: The structuring element.
    kernel: An array or image whose nonzero pixels are the element, or ITK's, in place of `radius` and `shape`.
    safe_border: Pad the image between the two passes.
    """
    return apply("white_top_hat", image, **locals())


def black_top_hat(
    image: Image,
    radius: Radius = 1,
    *,
    shape: Shape = "ball",
    kernel: Any = None,
    safe_border: bool = True,
    **options: Unpack[Options],
) -> Image:
    """The closing minus the image: BlackTopHatImageFilter.

    radius: In pixels, for all axes or for each; or a length such as "3mm".
    shape: The structuring element.
    kernel: An array or image whose nonzero pixels are the element, or ITK's, in place of `radius` and `shape`.
    safe_border: Pad the image between the two passes.
    """
    return apply("black_top_hat", image, **locals())


def gradient(
    image: Image, radius: Radius = 1, *, shape: Shape = "ball", kernel: Any = None, **options: Unpack[Options]
) -> Image:
    """The dilation minus the erosion: MorphologicalGradientImageFilter.

    radius: In pixels, for all axes or for each; or a length such as "3mm".
    shape: The structuring element.
    kernel: An array or image whose nonzero pixels are the element, or ITK's, in place of `radius` and `shape`.
    """
    return apply("gradient", image, **locals())


def function_dilate(
    image: Image, kernel: Any, *, boundary: Boundary | None = None, **options: Unpack[Options]
) -> Image:
    """Dilates by an element with heights: GrayscaleFunctionDilateImageFilter.

    kernel: An array or image of heights, odd in size; those above zero are the element.
    boundary: What lies beyond the edge: "zero-flux", "periodic" or a pixel value.
    """
    return apply("function_dilate", image, **locals())


def function_erode(image: Image, kernel: Any, *, boundary: Boundary | None = None, **options: Unpack[Options]) -> Image:
    """Erodes by an element with heights: GrayscaleFunctionErodeImageFilter.

    kernel: An array or image of heights, odd in size; those above zero are the element.
    boundary: What lies beyond the edge: "zero-flux", "periodic" or a pixel value.
    """
    return apply("function_erode", image, **locals())
