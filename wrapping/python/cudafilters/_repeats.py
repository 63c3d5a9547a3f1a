"""Keeps the plans of calls on device arrays, since making one takes longer than filtering a small array."""

import sys
import threading
from collections.abc import Hashable, Mapping
from typing import Any

from ._arrays import WIDER_TYPES, is_captured, name_of
from ._axes import is_plain, with_sights
from ._device import DeviceCall
from ._memory import filter_in_memory
from ._request import Request

_MOST_CALLS = 64

# Their `repr` tells any two apart, as equality does not 1 and True, or 0.0 and -0.0.
_PLAIN = frozenset((bool, int, float, str, type(None), type))
_SEQUENCES = frozenset((list, tuple))


class _Calls(threading.local):
    def __init__(self) -> None:
        self.by_key: dict[Hashable, DeviceCall] = {}


_calls = _Calls()


def _layout_of(image: Any) -> Hashable:
    """None unless the kernels can read this very array, and its result needs no care."""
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
    for value in (*given.values(), *options.values()):
        if type(value) not in _PLAIN and not (type(value) in _SEQUENCES and _PLAIN.issuperset(map(type, value))):
            return None
    return layout, function, repr(given), repr(options)


def find(key: Hashable) -> DeviceCall | None:
    return _calls.by_key.get(key)


def prepare(key: Hashable, array: Any, request: Request) -> DeviceCall | None:
    """None for a call that takes more than its job, such as a conversion."""
    named = [name_of(array.dtype), *(step.arguments.get("dtype") for step in request.steps)]
    converts = any(name in WIDER_TYPES and name != "bool" for name in named)
    if converts or request.has_channels or request.device == "cpu" or not is_plain(request, array.shape):
        return None
    request = with_sights(request, array, filter_in_memory)
    job = request.make_job(array)
    call = DeviceCall(job, array, job.result_type)
    if not job.native.warnings() and not (request.sights and request.sights.were_needed):
        if len(_calls.by_key) == _MOST_CALLS:
            del _calls.by_key[next(iter(_calls.by_key))]
        _calls.by_key[key] = call
    return call
