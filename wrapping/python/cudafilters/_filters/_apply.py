"""What every filter function does with its arguments."""

import typing
from typing import Any, TypeVar

from .._arrays import name_of
from .._images import repeats
from .._images.dispatch import run, to_kernel
from .._options import Options
from .._recipe.trace import TracedImage, source

Image = TypeVar("Image")

# For other parameters, None means that they are not given. For these it is passed on, and so refused.
_NEVER_NONE = ("radius", "sigma", "shape", "safe_border")

# The parameter on the left is ignored unless the one on the right is given.
_NEEDS = {"background": "binary", "order": "axis"}


def apply(function: str, image: Image, /, *others: Any, options: Options, **given: Any) -> Image:
    """Runs the filter of this name. `others` are the further images that it reads, and `given` its arguments.

    A function that passes on all its parameters unchanged ends with `return apply("name", image, **locals())`.
    """
    given.pop("image", None)
    key = None if others else repeats.key_of(image, function, given, options)
    if repeated := repeats.find(key):
        return typing.cast(Image, repeated(image))

    dtype = options.pop("dtype", None)
    given["slices"] = options.pop("slices", None) or None
    if given.get("fwhm") is not None and given.pop("sigma") != 1:
        raise TypeError("give either sigma or fwhm")
    arguments = {name: value for name, value in given.items() if value is not None or name in _NEVER_NONE}
    arguments = {name: value for name, value in arguments.items() if _NEEDS.get(name, name) in arguments}
    if "kernel" in arguments:
        arguments = {name: value for name, value in arguments.items() if name not in ("radius", "shape")}
        arguments["kernel"] = to_kernel(arguments["kernel"])
    elif "kernel" in given and "radius" not in given:
        raise TypeError("this filter needs a kernel")
    if dtype is not None:
        arguments["dtype"] = name_of(dtype)
    operands = [other if isinstance(other, TracedImage) else source(other) for other in others]
    result: Image = run(image, options, lambda first: TracedImage(function, arguments, first, *operands), key)
    return result
