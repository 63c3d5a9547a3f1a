"""NumPy's `array[mask]`, `array[mask] = value` and `nonzero` for large arrays, slab by slab on all cores.

NumPy visits the pixels in C order, which takes it seconds for an array in Fortran order, such as nibabel's.
An attempt returns None to leave the call to NumPy, which then also gives any error or warning.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._slabs import for_each_slab, is_large, is_number, pays


class _Selection:
    """Cuts the pixels that are not zero into runs of their C order, one for each slab."""

    def __init__(self, pixels: NDArray[Any]) -> None:
        """The slabs of a mask in C order follow one another in that order, and are quick to count."""
        with np.errstate(all="ignore"):
            self.mask = mask = np.asarray(pixels, bool, order="C")
        self.count, self._runs = 0, {}
        for start, count in sorted(self._for_each_slab(lambda slab: (slab[-1].start, np.count_nonzero(mask[slab])))):
            self._runs[start] = slice(self.count, self.count + count)
            self.count += count

    def _for_each_slab(self, work: Callable[[Any], Any]) -> list[Any]:
        return for_each_slab(self.mask, work, is_light=True)

    def for_each_run(self, work: Callable[[Any, slice], Any]) -> None:
        """`work` gets each slab in which something is selected, and the places of those pixels among all."""
        self._for_each_slab(lambda slab: (run := self._runs[slab[-1].start]).start == run.stop or work(slab, run))


def _is_mask_of(array: Any, mask: NDArray[Any]) -> bool:
    """And worth the threads. In C order, NumPy skips quickly what the mask leaves out."""
    if not is_large(array) or mask.dtype != bool or mask.shape != array.shape:
        return False
    return not (array.flags.c_contiguous and mask.flags.c_contiguous) or pays(mask)


def select(array: Any, mask: NDArray[Any]) -> Any:
    if not _is_mask_of(array, mask) or not mask.any():
        return None
    selection = _Selection(mask)
    result = np.empty(selection.count, array.dtype)
    selection.for_each_run(lambda slab, run: np.copyto(result[run], array[slab][selection.mask[slab]]))
    return result


def _as_pixel(number: Any, dtype: np.dtype[Any]) -> Any:
    """None where NumPy would warn or refuse."""
    if dtype.kind in "iu" and not np.iinfo(dtype).min <= np.asarray(number).item() <= np.iinfo(dtype).max:
        return None
    pixel = np.empty(1, dtype)
    try:
        with np.errstate(all="raise"):
            pixel[[True]] = number
    except ArithmeticError:
        return None
    return pixel


def _fill(array: NDArray[Any], mask: NDArray[Any], number: Any) -> Any:
    """Here NumPy is as quick in Fortran order."""
    if not _is_mask_of(array.T, mask.T) or (pixel := _as_pixel(number, array.dtype)) is None:
        return None
    return for_each_slab(array, lambda slab: np.copyto(array[slab], pixel, where=mask[slab]), mask, is_light=True)


def assign(array: Any, mask: NDArray[Any], value: Any) -> Any:
    if not _is_mask_of(array, mask) or np.may_share_memory(array, mask) or not _has_distinct_pixels(array):
        return None
    if is_number(value):
        return _fill(array, mask, value)
    if type(value) is not np.ndarray or value.dtype != array.dtype or np.may_share_memory(array, value):
        return None
    if value.shape != ((selection := _Selection(mask)).count,):
        return None
    selection.for_each_run(lambda slab, run: array[slab].__setitem__(selection.mask[slab], value[run]))
    return array


def _has_distinct_pixels(array: NDArray[Any]) -> bool:
    """And may be written. A view that broadcasts, or one of sliding windows, has a pixel in several places."""
    extent = array.itemsize
    for stride, length in sorted(zip(map(abs, array.strides), array.shape, strict=True)):
        if length > 1 and stride < extent:
            return False
        extent += stride * (length - 1)
    return array.flags.writeable


def find_nonzero(nonzero: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Like NumPy's, the coordinates are the columns of one table."""
    if kwargs or len(args) != 1 or not is_large(mask := args[0]) or (mask.ndim == 1 and not pays(mask)):
        return None
    if mask.dtype == bool and not mask.any():
        return None  # NumPy is done once it has counted.
    selection = _Selection(mask)
    table = np.empty((selection.count, mask.ndim), np.intp)

    def find(slab: Any, run: slice) -> None:
        np.stack(nonzero(selection.mask[slab]), 1, table[run])
        table[run, len(slab) - 1] += slab[-1].start

    selection.for_each_run(find)
    return tuple(table.T) if selection.count else None


def attempts() -> Iterator[tuple[Any, Callable[..., Any]]]:
    """Each with the function that it stands before."""
    yield np.nonzero, find_nonzero
