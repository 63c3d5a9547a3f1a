"""Keeps the plans of calls on device arrays, since making one takes longer than filtering a small array."""

import sys
import threading
from collections.abc import Hashable, Mapping
from typing import Any

from .._arrays import WIDER_TYPES, is_captured, name_of
from .._recipe.chain import Chain
from .._recipe.chain_writer import write_recipe
from .axes import is_plain
from .device import DeviceRunner
from .parts import with_samples

_CAPACITY = 64

# A key holds the `repr` of such values, since equality would confuse 1 with True and 0.0 with -0.0.
_PLAIN = frozenset((bool, int, float, str, type(None), type))
_SEQUENCES = frozenset((list, tuple))


class _Cache(threading.local):
    def __init__(self) -> None:
        self.by_key: dict[Hashable, DeviceRunner] = {}


_cache = _Cache()


def _layout_of(image: Any) -> Hashable:
    """None unless the kernels can read the array where it lies. CuPy arrays in a stream capture take the long way."""
    cupy, torch = sys.modules.get("cupy"), sys.modules.get("torch")
    if cupy and type(image) is cupy.ndarray and image.flags.c_contiguous and not is_captured(image):
        return image.shape, image.dtype, image.device.id
    if torch and type(image) is torch.Tensor and image.is_cuda and image.is_contiguous() and not image.is_neg():
        return image.shape, image.dtype, image.device
    return None


def key_of(image: Any, function: str, given: Mapping[str, Any], options: Mapping[str, Any]) -> Hashable:
    """Equal for two calls that have the same plan, or None."""
    if (layout := _layout_of(image)) is None:
        return None
    values = [*given.values(), *options.values()]
    for value in values:
        if type(value) not in _PLAIN and not (type(value) in _SEQUENCES and _PLAIN.issuperset(map(type, value))):
            return None
    return layout, function, *given, *options, repr(values)


def find(key: Hashable) -> DeviceRunner | None:
    return _cache.by_key.get(key)


def prepare(key: Hashable, array: Any, chain: Chain) -> DeviceRunner | None:
    """Plans a call, and keeps the plan if it can be repeated. None if the array needs conversion or splitting."""
    named = [name_of(array.dtype), *(node.arguments.get("dtype") for node in chain.nodes)]
    converts = any(name in WIDER_TYPES and name != "bool" for name in named)
    if converts or chain.has_channels or chain.has_slices or chain.device == "cpu" or not is_plain(chain, array.shape):
        return None
    chain = with_samples(chain, array)
    recipe = write_recipe(chain, array)
    runner = DeviceRunner(recipe, recipe.result.type)
    if not recipe.native.warnings() and not (chain.samples and chain.samples.were_needed):
        if len(_cache.by_key) == _CAPACITY:
            del _cache.by_key[next(iter(_cache.by_key))]
        _cache.by_key[key] = runner
    return runner
