"""Shows the catalog the pixels that a filter's defaults depend on, for example to tell whether an image is a mask."""

import copy
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _native
from .._arrays import (
    as_type,
    dense_on_host,
    is_captured,
    is_dask_array,
    is_on_device,
    is_tensor,
    name_of,
    on_host,
    widened,
)

_MOST_PLANES = 8
_WIDEST_PLANE = 512


def _middle(length: int, most: int) -> slice:
    first = max(length - most, 0) // 2
    return slice(first, first + most)


def _extremes(array: Any) -> NDArray[Any]:
    """The lowest and the highest finite value, and for integers the highest but one."""
    array = widened(array)
    dtype = np.dtype(name_of(array.dtype))
    if is_tensor(array) and dtype.kind == "u" and dtype.itemsize > 1:  # PyTorch cannot compare these.
        array = as_type(array, "int64")
    if dtype.kind == "f":
        array = array[abs(array) < math.inf]
        return np.array([on_host(array.min())] if on_host((array == array).any()) else [], dtype)
    low, high = on_host(array.min()).item(), on_host(array.max()).item()
    return np.array([low, high, max(on_host((array * (array != high)).max()).item(), low)]).astype(dtype)


def _samples_of(array: Any, has_channels: bool) -> Iterator[NDArray[Any]]:
    """Yields a few rows, which settle most questions, then some planes, and last the extremes of the whole array."""
    if is_on_device(array) and is_captured(array):
        raise ValueError(
            "this filter's defaults depend on the pixels, which a CUDA graph does not have yet; "
            "give dtype, and for resample interpolation and outside"
        )
    array = array if has_channels else array[..., None]
    array = array if array.ndim > 2 else array[None]
    *leading, height, width, _ = array.shape
    count = math.prod(leading)

    def plane(number: int, rows: int) -> NDArray[Any]:
        index = map(int, np.unravel_index(number, leading))
        return np.expand_dims(dense_on_host(array[(*index, _middle(height, rows), _middle(width, _WIDEST_PLANE))]), 0)

    yield plane(count // 2, 4)
    for number in range(count // (2 * _MOST_PLANES), count, -(-count // _MOST_PLANES)):
        yield plane(number, _WIDEST_PLANE)
    yield _extremes(array).reshape(1, 1, -1, 1)


class Samples:
    """The samples taken so far of a chain's images. All parts of an array share them, and so get the same defaults.

    `make` computes the whole image that has a given number in the chain.
    """

    def __init__(self, make: Callable[[int], Any] | None = None, has_channels: bool = False) -> None:
        self._make, self._has_channels = make, has_channels
        self._seen: dict[int, list[NDArray[Any]]] = {}
        self._unseen: dict[int, Iterator[NDArray[Any]]] = {}
        self._numbers: dict[int, int] = {}

    @property
    def were_needed(self) -> bool:
        return bool(self._seen)

    def without_images(self) -> "Samples":
        """A copy for Dask's workers. They repeat the questions that were asked when the lazy array was made."""
        other = Samples()
        other._seen, other._numbers = self._seen, self._numbers
        return other

    def renumbered(self, numbers: Sequence[int]) -> "Samples":
        """The same samples for a part of the chain, whose images have these numbers in the whole."""
        other = copy.copy(self)
        other._numbers = {new: self._numbers.get(old, old) for new, old in enumerate(numbers)}
        return other

    def show(self, number: int) -> Iterator[NDArray[Any]]:
        number = self._numbers.get(number, number)
        seen = self._seen.setdefault(number, [])
        if self._make and number not in self._unseen:
            self._unseen[number] = _samples_of(self._make(number), self._has_channels)
        yield from seen
        for part in self._unseen.get(number, ()):
            seen.append(part)
            yield part


class PixelSource:
    """Answers the catalog's questions while one recipe is written. `numbers` maps its slots to the chain's images."""

    def __init__(self, samples: Samples | None, arrays: Sequence[Any]) -> None:
        self.numbers: dict[int, int] = {}
        self._samples, self._arrays = samples or Samples(), arrays
        self._are_finite: bool | None = None

    def show(self, slot: int) -> Iterator[NDArray[Any]]:
        return self._samples.show(self.numbers[slot])

    def are_inputs_finite(self) -> bool:
        if self._are_finite is None:
            self._are_finite = all(map(_is_surely_finite, self._arrays))
        return self._are_finite


def _is_surely_finite(array: Any) -> bool:
    """Scanning a device array would wait for the GPU. A Dask array is scanned later, block by block."""
    if "float" not in name_of(array.dtype) or is_dask_array(array):
        return True
    if is_on_device(array):
        return False
    pixels = dense_on_host(array)
    return _native.is_finite(pixels.reshape(1, 1, -1, 1), pixels.dtype.name)
