"""From a function's arguments to a step."""

import typing
from typing import Any, TypeVar

from . import _repeats
from ._arrays import name_of
from ._dispatch import run, to_kernel
from ._steps import Options
from ._values import Value, source

Image = TypeVar("Image")

_NEVER_NONE = ("radius", "sigma", "shape", "safe_border")

# These mean nothing without another.
_NEEDS = {"background": "binary", "order": "axis"}


def apply(image: Image, options: Options, function: str, *others: Any, **given: Any) -> Image:
    """`others` are the further images that the filter reads."""
    key = None if others else _repeats.key_of(image, function, given, options)
    if call := _repeats.find(key):
        return typing.cast(Image, call(image))

    dtype = options.pop("dtype", None)
    arguments = {name: value for name, value in given.items() if value is not None or name in _NEVER_NONE}
    arguments = {name: value for name, value in arguments.items() if _NEEDS.get(name, name) in arguments}
    if "kernel" in arguments:
        arguments = {name: value for name, value in arguments.items() if name not in ("radius", "shape")}
        arguments["kernel"] = to_kernel(arguments["kernel"])
    elif "kernel" in given and "radius" not in given:
        raise TypeError("this filter needs a kernel")
    if dtype is not None:
        arguments["dtype"] = name_of(dtype)
    operands = [other if isinstance(other, Value) else source(other) for other in others]
    return typing.cast(Image, run(image, options, lambda value: Value(function, arguments, value, *operands), key))
