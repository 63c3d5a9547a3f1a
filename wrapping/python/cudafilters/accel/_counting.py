"""NumPy's `bincount`, `unique` and `isin` of large label images, slab by slab on all cores.

An attempt returns None to leave the call to NumPy.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._slabs import for_each_slab, is_large

# With more, each slab's table would take longer than its pixels.
_MOST_VALUES = 1 << 16


class _NoLabelsError(Exception):
    """The slabs' results would be too long to join, or would not join to NumPy's."""


def _bincount(bincount: Callable[..., Any], *args: Any, minlength: Any = 0, **kwargs: Any) -> Any:
    if kwargs or len(args) != 1 or not is_large(labels := args[0]) or labels.ndim != 1:
        return None
    if type(minlength) is not int or not 0 <= minlength <= _MOST_VALUES or not np.can_cast(labels.dtype, np.intp):
        return None

    def count(part: NDArray[Any]) -> Any:
        if not 0 <= part.min() <= part.max() < _MOST_VALUES:
            raise _NoLabelsError
        return bincount(part, minlength=minlength)

    try:
        parts = for_each_slab(labels, lambda slab: count(labels[slab]))
    except _NoLabelsError:
        return None
    total = np.zeros_like(max(parts, key=len))
    for part in parts:
        total[: len(part)] += part
    return total


def _unique(unique: Callable[..., Any], *args: Any, return_counts: Any = False, **kwargs: Any) -> Any:
    if kwargs or len(args) != 1 or not is_large(labels := args[0]):
        return None

    def find(part: NDArray[Any]) -> Any:
        values, counts = unique(part.ravel("K"), return_counts=True)
        # Which NaN or which zero NumPy keeps depends on its sort.
        is_odd = part.dtype.kind == "f" and (np.isnan(values[-1]) or np.signbit(part).any(where=part == 0))
        if is_odd or len(values) > part.size // 16:
            raise _NoLabelsError
        return values, counts

    try:
        parts = for_each_slab(labels, lambda slab: find(labels[slab]))
    except _NoLabelsError:
        return None
    values, counts = map(np.concatenate, zip(*parts, strict=True))
    values, places = unique(values, return_inverse=True)
    total = np.zeros(len(values), counts.dtype)
    np.add.at(total, places, counts)
    return (values, total) if return_counts else values


def _are_few_integers(values: NDArray[Any], labels: NDArray[Any]) -> bool:
    """For others, NumPy chooses by the array's size between methods that may disagree."""
    is_exact = {values.dtype.kind, labels.dtype.kind} <= set("iu") and np.promote_types(
        values.dtype, labels.dtype
    ).kind in "iu"
    return is_exact and 0 < values.size <= _MOST_VALUES and int(values.max()) - int(values.min()) < _MOST_VALUES


def _isin(isin: Callable[..., Any], *args: Any, invert: Any = False, **kwargs: Any) -> Any:
    if kwargs or len(args) != 2 or not is_large(labels := args[0]):
        return None
    if type(args[1]) not in (int, list, tuple, range, np.ndarray):
        return None  # It may have an `isin` of its own.
    if not _are_few_integers(values := np.asarray(args[1]), labels):
        return None
    result = np.empty(labels.size, bool).reshape(labels.shape)  # A view like NumPy's, which no operator reuses.
    for_each_slab(labels, lambda slab: np.copyto(result[slab], isin(labels[slab], values, invert=invert)), result)
    return result


def attempts() -> Iterator[tuple[Any, Callable[..., Any]]]:
    """Each with the function that it stands before."""
    yield from ((np.bincount, _bincount), (np.unique, _unique), (np.isin, _isin))
