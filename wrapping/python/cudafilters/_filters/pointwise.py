"""Filters of each pixel by itself."""

import typing
from typing import Any

from .._arrays import WIDER_TYPES, name_of
from .._images.dispatch import run
from .._options import Common, Options, Unpack
from ._apply import Image, apply

__all__ = ["cast", "clamp", "mask", "rescale", "threshold"]


def threshold(
    image: Image, lower: float | None = None, upper: float | None = None, **options: Unpack[Options]
) -> Image:
    """Gives `uint8` 1 where a pixel lies in a range, both ends included, and 0 elsewhere: BinaryThresholdImageFilter.

    lower: The lowest value of the range; by default there is none.
    upper: The highest.
    """
    return apply("threshold", image, **locals())


def cast(image: Image, dtype: Any, *, wrap: bool = False, **common: Unpack[Common]) -> Image:
    """Changes the pixel type; fractions are cut off, and values beyond it saturate.

    dtype: The new type.
    wrap: Integers that do not fit wrap around, as in CastImageFilter.
    """
    if dtype is None:
        raise TypeError("cast needs a dtype")
    if wrap or name_of(dtype) in WIDER_TYPES:
        return typing.cast(Image, run(image, common, lambda value: value.astype(dtype)))
    return apply("cast", image, options={**common, "dtype": dtype})


def clamp(image: Image, lower: float | None = None, upper: float | None = None, **options: Unpack[Options]) -> Image:
    """Limits the pixels to a range, and to that of `dtype`: ClampImageFilter.

    lower: The lowest value of the range; by default there is none.
    upper: The highest.
    """
    return apply("clamp", image, **locals())


def rescale(image: Image, lower: float = 0, upper: float | None = None, **options: Unpack[Options]) -> Image:
    """Stretches the range of the pixels to another, and makes real numbers of integers: RescaleIntensityImageFilter.

    lower: What the lowest pixel becomes.
    upper: What the highest becomes; by default 1, or the largest value of an integer `dtype`.
    """
    return apply("rescale", image, **locals())


def mask(image: Image, mask: Any, *, outside: float = 0, **options: Unpack[Options]) -> Image:
    """Keeps the pixels inside a mask: MaskImageFilter.

    mask: An array or image on the same grid; the pixels where it is not zero stay.
    outside: What replaces the other pixels.
    """
    if mask is None:
        raise TypeError("this filter needs a mask")
    return apply("mask", image, mask, options=options, outside=outside)
