"""Several filters in one call."""

import typing
from collections.abc import Callable
from typing import Any

from .._images.dispatch import run
from .._options import Options, Unpack
from .._recipe.trace import TracedImage
from ._apply import Image

__all__ = ["chain"]


def chain(image: Image, *functions: Callable[[Any], Any], **options: Unpack[Options]) -> Image:
    """Applies functions one after another, with one upload and one download.

    Each takes an image and returns one, having used only this package's filters, operators and `astype`:

        chain(volume, median, lambda image: (gaussian(image, 1, dtype="float32") - gaussian(image, 3)) > 20)
    """
    dtype = options.pop("dtype", None)

    def trace(value: TracedImage) -> TracedImage:
        for function in functions:
            value = function(value)
            if not isinstance(value, TracedImage):
                raise TypeError(f"{function!r} must return the result of a filter of this package")
        return value if dtype is None else value.astype(dtype)

    return typing.cast(Image, run(image, options, trace))
